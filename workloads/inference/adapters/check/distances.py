"""How far apart two answers are. One `step` of quantisation is no distance."""

import itertools
import math
import operator
from typing import Sequence

Values = Sequence[float]


def length(values: Values) -> float:
    return math.sqrt(sum(map(operator.mul, values, values)))


def euclid(ours: Values, theirs: Values, step: float) -> float:
    if len(ours) != len(theirs):
        return math.hypot(length(ours), length(theirs))
    gaps = list(map(operator.sub, ours, theirs))
    return length([abs(gap) - step for gap in gaps if abs(gap) > step] if step else gaps)


def are_probabilities(values: Values, step: float, batch: int) -> bool:
    rounding = min(0.5, step * len(values) / batch / 2)
    return bool(values) and min(values) >= 0 and abs(sum(values) / batch - 1) <= 0.01 + rounding


def hellinger(ours: Values, theirs: Values, step: float) -> float:
    """From 0 to 1. Between close classes a softmax magnifies rounding, and this does not."""
    total = 0.0
    for a, b in zip(ours, theirs):
        if abs(a - b) > step:
            nearer = a - math.copysign(step, a - b)
            total += (math.copysign(math.sqrt(abs(nearer)), nearer) - math.sqrt(abs(b))) ** 2
    return math.sqrt(total / (2 * sum(map(abs, theirs)) or 1))


def city_block(ours: Values, theirs: Values, step: float) -> float:
    """A few values that jump weigh less in this than in a sum of squares."""
    gaps = (abs(a - b) for a, b in itertools.zip_longest(ours, theirs, fillvalue=0))
    return sum(gap - step for gap in gaps if gap > step)


def moved(ours: Values, theirs: Values) -> float:
    """The share that differ, or that only one has."""
    pairs = itertools.zip_longest(ours, theirs, fillvalue=math.nan)
    return sum(a != b for a, b in pairs) / max(len(ours), len(theirs), 1)
