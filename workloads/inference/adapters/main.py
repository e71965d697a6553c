"""What boardbench-runner starts."""

import os
import time

from adapters.protocol import Ending, Request, send
from adapters.round import run_round


def main(request_line: str) -> None:
    started_at_s = time.monotonic()
    try:
        request = Request(os.fsencode(request_line))
        report = run_round(request, started_at_s)
    except Ending as ending:
        report = {"outcome": ending.outcome, "reason": str(ending)}
    except OSError as error:
        report = {"outcome": "FAILED", "reason": f"the adapter cannot use its files: {error}"}
    send({**report, "started_at_s": started_at_s})
