"""One round: measure in a child process, then check what it computed."""

import os
from typing import Type

from adapters.accuracy import conclude
from adapters.check import check
from adapters.isolation import isolated
from adapters.layers import profile
from adapters.measuring import Measured, measure
from adapters.protocol import CHANNEL, Json, Observations, Request, Wrong
from adapters.sampling import take_samples
from adapters.session import Session, session_kind


def _measure(kind: Type[Session], request: Request, seen: Observations, at_s: float) -> Measured:
    # A load reports from within, where the channel is shut.
    channel = os.dup(CHANNEL) if request.as_load else None

    def work() -> Measured:
        if channel is None and not {"interval", "streams"} & request.params.keys():
            return measure(kind, request, seen, lambda infer: take_samples(infer, request, seen))
        from adapters.streams import measure_streams

        return measure_streams(kind.team(request, seen), request, at_s, channel)

    return isolated(work, kind.title, request.cache_dir, kind.crash_advice)


def _check_each(measured: Measured, request: Request) -> bool:
    """The first instance's verdict is the one that is described, unless another's is worse."""
    first, *others = measured.outputs
    verified = check(first, request, measured.seen)
    for number, outputs in enumerate(others, 2):
        seen = Observations()
        seen.details.update(measured.seen.details)
        seen.details.pop("reference", None)
        seen.caveats.update(measured.seen.caveats)
        try:
            if not check(outputs, request, seen) and verified:
                verified, measured.seen.details = False, seen.details
        except Wrong as wrong:
            raise Wrong(f"in stream {number}, {wrong}") from None
        measured.seen.reference_s += seen.reference_s
    return verified


def run_round(request: Request, started_at_s: float) -> Json:
    seen = Observations()
    kind = session_kind(request.backend)
    kind.prepare(request, seen)
    measured = _measure(kind, request, seen, started_at_s)
    seen = measured.seen
    verified = _check_each(measured, request)
    report = conclude(measured.evaluation, request, seen)
    report["profile"] = profile(request, seen, started_at_s)
    report.update(seen.as_report())
    report["outcome"] = "VERIFIED" if verified else "UNVERIFIED"
    report["input_digest"] = request.plan["input_digest"]
    return report
