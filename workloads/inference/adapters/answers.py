"""What a model says of one input. coordinator/plan/forms/head.h describes a `head`."""

import math
from typing import List, NamedTuple, Optional, Sequence

from adapters.arrays import digest
from adapters.protocol import Failed, Json
from adapters.tensors import Output


class Misread(Failed):
    """The outputs are not what the model's file made them seem."""


class Found(NamedTuple):
    """A box, in fractions of the model's input."""

    score: float
    kind: int
    left: float
    top: float
    right: float
    bottom: float


class Mask(NamedTuple):
    height: int
    width: int
    # A byte for each pixel, by row.
    classes: bytes


def items_of(outputs: List[Output], name: str, batch: int) -> List[Output]:
    """That output's part for each input of the batch."""
    whole = next((each for each in outputs if each.name == name), None)
    if whole is None:
        raise Misread(f"the model did not give its output {name}")
    if batch == 1:
        return [whole]
    if whole.shape[:1] != [batch]:
        raise Misread(f"the model's output {name} is not one for each input; leave `batch` out")
    size = len(whole.data) // batch
    return [
        whole._replace(shape=[1, *whole.shape[1:]], data=whole.data[at * size : (at + 1) * size])
        for at in range(batch)
    ]


def _chosen_classes(head: Json, choices: Sequence[float]) -> List[int]:
    known = head.get("numbers") or [str(digest(name)) for name in head["names"]]
    places = {each: place for place, each in enumerate(known)}
    if not all(str(each) in places for each in choices):
        raise Misread(f"the model's output {head['output']} is not among the classes that it lists")
    return [places[str(each)] for each in choices]


def names_its_class(head: Json) -> bool:
    return "names" in head or "numbers" in head


def top_classes(head: Json, outputs: List[Output], batch: int) -> Optional[List[int]]:
    """One for each input of the batch; None if the scores are missing or not numbers."""
    classes = head["classes"]
    scores = next((each.stored() for each in outputs if each.name == head["output"]), None)
    if scores is None or any(map(math.isnan, scores)):
        return None
    if names_its_class(head) and len(scores) == batch:
        return _chosen_classes(head, scores)
    if len(scores) != classes * batch:
        raise Misread(
            f"the model gave {len(scores)} scores for {batch} inputs of {classes} classes; "
            + ("it does not take this `batch`" if batch > 1 else "leave `labels` out")
        )
    rows = (list(scores[at : at + classes]) for at in range(0, len(scores), classes))
    return [row.index(max(row)) for row in rows]


def real(stored: float, output: Output) -> float:
    return (stored - output.zero_point) * output.scale if output.scale else stored


def are_probabilities(stored: Sequence[float], output: Output) -> bool:
    """Whether they are shares of 1, but for rounding."""
    values = [real(each, output) for each in stored]
    slack = 0.01 + len(values) * output.scale / 2
    return min(values) >= 0 and max(values) <= 1.01 and abs(sum(values) - 1) <= slack
