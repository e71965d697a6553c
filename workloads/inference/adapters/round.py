"""One round: measure in a child process, then check what it computed."""

import hashlib
import time
from typing import List, NamedTuple, Optional, Type

from adapters.accuracy import Evaluation, conclude, evaluate
from adapters.cache import once
from adapters.check import NoCheck, largest_error
from adapters.isolation import isolated
from adapters.protocol import Json, Observations, Request
from adapters.reference import make_reference
from adapters.session import Session, session_kind
from adapters.tensors import Output, read_batch

TOLERANCES = {"fp32": 1e-3, "fp16": 0.05, "int8": 0.25}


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


def _check(outputs: List[Output], request: Request, seen: Observations) -> bool:
    """Whether there was something to check against."""
    if "timing_only" in seen.caveats:
        return False

    def compare() -> Json:
        reference = once("reference", lambda: make_reference(request), request, seen)
        if not reference.outputs:
            return {"unverified": reference.origin}
        given = request.plan.get("expected")
        forms = [request.plan[role] for role in ("model", "reference") if role in request.plan]
        allowed = request.params.get(
            "tolerance", max(TOLERANCES[form["precision"]] for form in forms)
        )
        ours = [each for each in outputs if not given or each.name == given["output"]]
        try:
            error = largest_error(ours, reference.outputs, {**request.plan, "tolerance": allowed})
        except NoCheck as reason:
            return {"unverified": str(reason)}
        return {"reference": reference.origin, "error": error}

    # Most runtimes give the same bytes every round, which need comparing once.
    digest = hashlib.sha256()
    for output in outputs:
        digest.update(output.data)
    verdict = once("verdict-" + digest.hexdigest(), compare, request, seen)
    if "error" in verdict:
        seen.metrics["output_error"] = verdict.pop("error")
    seen.details.update(verdict)
    return "reference" in verdict


def run_round(request: Request) -> Json:
    seen = Observations()
    kind = session_kind(request.backend)
    kind.prepare(request, seen)
    seen, outputs, evaluation = isolated(
        lambda: _measure(kind, request, seen), kind.title, request.cache_dir, kind.crash_advice
    )
    verified = _check(outputs, request, seen)
    report = conclude(evaluation, request, seen)
    report.update(seen.as_report())
    report["outcome"] = "VERIFIED" if verified else "UNVERIFIED"
    report["input_digest"] = request.plan["input_digest"]
    return report
