"""A classifier's classes, and how many of them are right."""

import math
import time
from array import array
from typing import List, Optional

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
