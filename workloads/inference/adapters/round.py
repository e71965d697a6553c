"""One round: measure in a child process, then check what it computed."""

import hashlib
import os
import time
from typing import List, NamedTuple, Optional, Type

from adapters.accuracy import classify_all, note_accuracy, top_classes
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
    predictions: Optional[List[int]]
    correct: List[bool]


def _measure(kind: Type[Session], request: Request, seen: Observations) -> Measured:
    plan = request.plan
    session = kind(request, plan["model"], seen)
    start = time.monotonic()
    inputs = read_batch(plan["model"], request.files)
    seen.inputs_s = time.monotonic() - start
    outputs = session.measure(inputs)

    predictions = None
    correct: List[bool] = []
    meaningful = plan["classes"] and "timing_only" not in seen.caveats
    classes = top_classes(outputs, plan) if meaningful else None
    if classes is not None:
        seen.metrics["top1"] = classes[0]
        if 0 <= classes[0] - plan["background"] < len(plan["class_names"]):
            seen.details["top1"] = plan["class_names"][classes[0] - plan["background"]]
        predictions = once("predictions", lambda: classify_all(session, classes), request, seen)
        correct = note_accuracy(predictions, request, seen)
    session.close()
    return Measured(seen, outputs, predictions, correct)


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
    seen, outputs, predictions, correct = isolated(
        lambda: _measure(kind, request, seen), kind.title, request.cache_dir, kind.crash_advice
    )
    verified = _check(outputs, request, seen)
    report = seen.as_report()
    report["outcome"] = "VERIFIED" if verified else "UNVERIFIED"
    report["input_digest"] = request.plan["input_digest"]
    sent = os.path.join(request.cache_dir, "predictions-sent")
    if predictions and not os.path.exists(sent):
        report.update(predictions=predictions, correct=correct)
        open(sent, "wb").close()
    return report
