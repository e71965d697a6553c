"""What each round reports of how good the model's answers are."""

import os
from typing import Dict, List, NamedTuple, Optional

from adapters.answers import Misread, are_probabilities, items_of, names_its_class, top_classes
from adapters.cache import once
from adapters.protocol import Json, Observations, Request
from adapters.session import Session
from adapters.tensors import Output


class Evaluation(NamedTuple):
    metrics: Dict[str, float]
    details: Dict[str, str]
    caveats: Dict[str, str]
    # The report's own, which only one round carries.
    fields: Json


def _note_top_class(outputs: List[Output], request: Request, seen: Observations) -> bool:
    """Whether there is one."""
    plan, head, labelled = request.plan, request.plan["head"], "labels" in request.files
    try:
        classes = top_classes(head, outputs, plan["batch"])
    except Misread:
        if labelled or request.params.get("batch", 1) > 1:
            raise
        return False
    if classes is None:
        return False
    seen.metrics["top1"] = classes[0]
    if 0 <= classes[0] - head["background"] < len(plan["class_names"]):
        seen.details["top1"] = plan["class_names"][classes[0] - head["background"]]
    if labelled or plan["class_names"] or names_its_class(head):
        return True
    (scores,) = items_of(outputs, head["output"], 1)
    if not are_probabilities(scores.stored()[: head["classes"]], scores):
        seen.details["no_classes"] = "it has no labels, and gives no probabilities"
    return True


def evaluate(session: Session, outputs: List[Output]) -> Optional[Evaluation]:
    """In the process that measured, where `outputs` are the first batch's."""
    request, seen = session.request, session.seen
    head = request.plan.get("head")
    if head is None or "timing_only" in seen.caveats:
        return None
    if head["kind"] == "classes" and not _note_top_class(outputs, request, seen):
        return None

    def compute() -> Optional[Evaluation]:
        # Imports at the top would count in every round's cold time.
        from adapters.scoring import score

        return score(session, outputs)

    return once("evaluation", compute, request, seen)


def conclude(evaluation: Optional[Evaluation], request: Request, seen: Observations) -> Json:
    """Adds to `seen`, and returns the report's own fields."""
    if evaluation is None:
        return {}

    def compute() -> Evaluation:
        from adapters.scoring import agreement

        return agreement(request)

    parts = [evaluation]
    if "reference_head" in request.plan:
        parts.append(once("agreement", compute, request, seen))
    fields: Json = {}
    for part in parts:
        seen.metrics.update(part.metrics)
        seen.details.update(part.details)
        seen.caveats.update(part.caveats)
        fields.update(part.fields)
    sent = os.path.join(request.cache_dir, "predictions-sent")
    if os.path.exists(sent):
        return {}
    open(sent, "wb").close()
    return fields
