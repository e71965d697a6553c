"""The runner protocol, and the plan that the coordinator sends with a case."""

import json
import os
import re
import time
from contextlib import contextmanager
from typing import Any, Callable, Dict, Iterator, List

Json = Dict[str, Any]

CHANNEL = 3


class Ending(Exception):
    """Ends a case without a number. Its text gives the cause and the remedy."""

    outcome = "FAILED"


class Failed(Ending):
    pass


class Unsupported(Ending):
    outcome = "UNSUPPORTED"


class Wrong(Ending):
    outcome = "WRONG"


def send(report: Json, descriptor: int = CHANNEL) -> None:
    with os.fdopen(descriptor, "w", closefd=False) as channel:
        channel.write(json.dumps(report, allow_nan=False) + "\n")


def as_path(text: str) -> str:
    # Python 3.6 takes file names for ASCII where no locale is set.
    return os.fsdecode(text.encode("utf-8"))


def _check_form(form: Json) -> None:
    """These reach paths and trtexec's options, where a job may not name what it likes."""
    if not (
        form["precision"] in ("fp32", "fp16", "int8")
        and re.fullmatch("[0-9a-f]{64}", form["sha256"])
        and re.fullmatch("[a-z0-9_]+", form["format"])
        and not any(os.path.isabs(name) or ".." in name.split("/") for name in form["weight_files"])
    ):
        raise Failed("the case's plan is malformed; use one release of boardbench everywhere")


class Request:
    """A RoundRequest. coordinator/plan/forms/manifest.h describes its `plan`."""

    def __init__(self, line: bytes) -> None:
        fields = json.loads(line.decode("utf-8"))
        self.backend: str = fields["backend"]
        self.params: Json = fields["params"]
        self.sampling: Json = fields["sampling"]
        self.as_load: bool = fields.get("as_load", False)
        self.files = {name: as_path(path) for name, path in fields["files"].items()}
        self.cache_dir = as_path(fields["cache_dir"])
        self.build_cache_dir = as_path(fields.get("build_cache_dir") or fields["cache_dir"])
        with open(self.files["plan"], encoding="utf-8") as plan:
            self.plan: Json = json.load(plan)
        for role in {"model", "reference"} & self.plan.keys():
            _check_form(self.plan[role])


class Observations:
    """The parts of a RoundReport that a back end fills in."""

    def __init__(self) -> None:
        self.phases_s: Dict[str, float] = {}
        self.samples_s: List[float] = []
        self.streams: List[Json] = []
        self.metrics: Dict[str, float] = {}
        self.counters: Dict[str, float] = {}
        self.details: Dict[str, str] = {}
        self.caveats: Dict[str, str] = {}
        self.batch = 1
        self.sampling_at_s = 0.0
        self.cpu_s = 0.0
        self.preemptions = 0.0
        self.peak_memory_bytes = 0
        self.inputs_s = 0.0
        self.reference_s = 0.0

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        start = time.monotonic()
        yield
        self.phases_s[name] = self.phases_s.get(name, 0.0) + time.monotonic() - start

    @contextmanager
    def outside_budget(self) -> Iterator[None]:
        start, before = time.monotonic(), self.reference_s
        try:
            yield
        finally:
            self.reference_s = before + time.monotonic() - start

    def as_report(self) -> Json:
        return {name: value for name, value in vars(self).items() if value}


def serve(run_round: Callable[[Request, float], Json], request_line: str) -> None:
    """`run_round` is also told when the adapter started."""
    started_at_s = time.monotonic()
    try:
        report = run_round(Request(os.fsencode(request_line)), started_at_s)
    except Ending as ending:
        report = {"outcome": ending.outcome, "reason": str(ending)}
    except OSError as error:
        report = {"outcome": "FAILED", "reason": f"the adapter cannot use its files: {error}"}
    send({**report, "started_at_s": started_at_s})
