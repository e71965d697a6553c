"""A classifier's classes, and how many of them are right."""

import math
import os
import time
from array import array
from typing import List, NamedTuple, Optional

from adapters.cache import once
from adapters.protocol import Failed, Json, Observations, Request
from adapters.session import Session
from adapters.tensors import Output, read_batch


def top_classes(outputs: List[Output], plan: Json) -> Optional[List[int]]:
    """One for each input of the batch; None if the scores are missing or not numbers."""
    classes = plan["classes"]
    scores = next((each.stored() for each in outputs if each.name == plan["scores"]), None)
    if scores is None or any(map(math.isnan, scores)):
        return None
    if len(scores) != classes * plan["batch"]:
        raise Failed(
            f"the model gave {len(scores)} scores for {plan['batch']} inputs of {classes} "
            "classes; it does not take this `batch`"
        )
    rows = (list(scores[at : at + classes]) for at in range(0, len(scores), classes))
    return [row.index(max(row)) for row in rows]


def classify_all(session: Session, first_batch: List[int]) -> List[int]:
    """As many of the inputs as the plan's time allows."""
    request, plan = session.request, session.request.plan
    found = list(first_batch)
    stop_at = time.monotonic() + plan["evaluation_s"]
    while len(found) < plan["evaluated"] and time.monotonic() < stop_at:
        batch = read_batch(session.form, request.files, len(found))
        classes = top_classes(session.infer(batch), plan)
        if classes is None:
            raise Failed(f"the model's scores for input {len(found) + 1} are not numbers")
        found += classes
    return [each - plan["background"] for each in found[: plan["evaluated"]]]


def note_accuracy(predictions: List[int], request: Request, seen: Observations) -> List[bool]:
    """Returns whether each is right."""
    if "labels" not in request.files:
        return []
    labels = array("i")
    with open(request.files["labels"], "rb") as file:
        labels.frombytes(file.read())
    first_label = request.params["first_label"]
    correct = [label - first_label == found for label, found in zip(labels, predictions)]
    seen.metrics.update(accuracy=sum(correct) / len(predictions), accuracy_inputs=len(predictions))
    if len(predictions) < len(labels):
        seen.caveats["partial_accuracy"] = (
            f"its accuracy is of only the first {len(predictions)} of {len(labels)} inputs; "
            "raise `timeout` for more"
        )
    return correct


class Evaluation(NamedTuple):
    predictions: List[int]
    correct: List[bool]


def evaluate(session: Session, outputs: List[Output]) -> Optional[Evaluation]:
    """In the process that measured, where `outputs` are the first batch's."""
    request, seen, plan = session.request, session.seen, session.request.plan
    meaningful = plan["classes"] and "timing_only" not in seen.caveats
    classes = top_classes(outputs, plan) if meaningful else None
    if classes is None:
        return None
    seen.metrics["top1"] = classes[0]
    if 0 <= classes[0] - plan["background"] < len(plan["class_names"]):
        seen.details["top1"] = plan["class_names"][classes[0] - plan["background"]]
    predictions = once("predictions", lambda: classify_all(session, classes), request, seen)
    return Evaluation(predictions, note_accuracy(predictions, request, seen))


def conclude(evaluation: Optional[Evaluation], request: Request, seen: Observations) -> Json:
    """Adds to `seen`, and returns the report's own fields, which only one round carries."""
    sent = os.path.join(request.cache_dir, "predictions-sent")
    if evaluation is None or os.path.exists(sent):
        return {}
    open(sent, "wb").close()
    return evaluation._asdict()
