"""One round of boardbench-runner, driven as the agent drives it."""

import json
import socket
import statistics
import subprocess
from pathlib import Path
from typing import Any

from comparison import BenchError

# How long each side samples in one run.
SAMPLING_SECONDS = 0.2


class UnsupportedError(BenchError):
    """This machine cannot run the case."""


def run_round(
    build: Path, workload: str, backend: str = "cpu", /, **params: float | str
) -> dict[str, Any]:
    request = {
        "workload": workload,
        "backend": backend,
        "params": params,
        "sampling": {
            "target_s": SAMPLING_SECONDS,
            "max_s": 60,
            "min_samples": 3,
            "max_samples": 10_000,
            "batch_s": 0.001,
        },
    }
    channel, far_end = socket.socketpair()
    command = ["sh", "-c", 'exec "$0" 3<&0', str(build / "bin/boardbench-runner")]
    with channel, far_end, subprocess.Popen(command, stdin=far_end.fileno()):
        far_end.close()
        try:
            channel.sendall(json.dumps(request).encode() + b"\n")
            report: dict[str, Any] = json.loads(channel.makefile().readline())
        except (OSError, ValueError) as error:
            raise BenchError(f"the runner gave no report: {error}") from error
    if report["outcome"] == "UNSUPPORTED":
        raise UnsupportedError(report["reason"])
    if report["outcome"] != "VERIFIED":
        raise BenchError(f"{workload} is {report['outcome']}: {report['reason']}")
    return report


def median_seconds(build: Path, workload: str, **params: float) -> float:
    return float(statistics.median(run_round(build, workload, **params)["samples_s"]))
