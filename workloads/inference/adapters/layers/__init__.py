"""Times a model's layers once for each case, in processes of their own.

runtimes/NAME/profile.py lists its PROFILERS, the best first. Each takes the request and
returns a Trace. proto/profile.proto describes the result.
"""

import importlib
import signal
import time
from typing import Any, Callable, List, Optional

from adapters.cache import once
from adapters.isolation import isolated, one_line
from adapters.protocol import Ending, Json, Observations, Request, Unsupported

# Of the round's timeout: what is left to it after the profile.
SPARE_SHARE = 0.1
# A profiler may take this long, and so many times the model's loading and first inference.
PATIENCE_S, PATIENCE_STARTS = 60, 30

Profiler = Callable[[Request], Any]


def _profilers(backend: str) -> List[Profiler]:
    name = f"runtimes.{backend}.profile"
    try:
        return list(importlib.import_module(name).PROFILERS)
    except ModuleNotFoundError as error:
        if not name.startswith(error.name or ""):
            raise
        return []


def _within(end_at_s: float, profiler: Profiler, request: Request) -> Json:
    def work() -> Json:
        from adapters.layers.message import as_message

        signal.setitimer(signal.ITIMER_REAL, left_s)
        return as_message(profiler(request))

    left_s = end_at_s - time.monotonic()
    if left_s <= 0:
        raise Unsupported("the round had no time left for a profile; raise `timeout`")
    return isolated(work, "the profiler", request.cache_dir)


def _take(request: Request, seen: Observations, started_at_s: float) -> Json:
    # Only now, since starting counts in the cold time.
    from adapters.layers.roofline import probe_limits

    end_at_s = min(
        started_at_s + (1 - SPARE_SHARE) * request.plan["timeout_s"],
        time.monotonic() + PATIENCE_S + PATIENCE_STARTS * sum(seen.phases_s.values()),
    )
    missing = f"{request.backend} has no profiler"
    for profiler in _profilers(request.backend):
        try:
            found = _within(end_at_s, profiler, request)
        except Ending as ending:
            missing = str(ending)
        else:
            return {**found, **probe_limits(found, request, end_at_s)}
    return {"missing": missing}


def profile(request: Request, seen: Observations, started_at_s: float) -> Optional[Json]:
    """None in a case's later rounds."""
    taken = []

    def take() -> None:
        try:
            taken.append(_take(request, seen, started_at_s))
        except Exception as error:
            taken.append({"missing": f"the profiler failed: {one_line(repr(error))}"})

    if request.params.get("profile", True):
        once("profiled", take, request, seen)
    return taken[0] if taken else None
