"""One round: measure in a child process, then check what it computed."""

import time
from typing import List, NamedTuple, Optional, Type

from adapters.accuracy import Evaluation, conclude, evaluate
from adapters.check import check
from adapters.isolation import isolated
from adapters.layers import profile
from adapters.protocol import Json, Observations, Request
from adapters.session import Session, session_kind
from adapters.tensors import Output, read_batch


class Measured(NamedTuple):
    seen: Observations
    outputs: List[Output]
    evaluation: Optional[Evaluation]


def _measure(kind: Type[Session], request: Request, seen: Observations) -> Measured:
    plan = request.plan
    session = kind(request, plan["model"], seen)
    start = time.monotonic()
    inputs = read_batch(plan["model"], request.files)
    seen.inputs_s = time.monotonic() - start
    outputs = session.measure(inputs)
    evaluation = evaluate(session, outputs)
    session.close()
    return Measured(seen, outputs, evaluation)


def run_round(request: Request, started_at_s: float) -> Json:
    seen = Observations()
    kind = session_kind(request.backend)
    kind.prepare(request, seen)
    seen, outputs, evaluation = isolated(
        lambda: _measure(kind, request, seen), kind.title, request.cache_dir, kind.crash_advice
    )
    verified = check(outputs, request, seen)
    report = conclude(evaluation, request, seen)
    report["profile"] = profile(request, seen, started_at_s)
    report.update(seen.as_report())
    report["outcome"] = "VERIFIED" if verified else "UNVERIFIED"
    report["input_digest"] = request.plan["input_digest"]
    return report
