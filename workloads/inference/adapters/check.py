"""Compares outputs with a reference's."""

import math
from typing import List, Optional, Sequence, Tuple

from adapters.protocol import Json, Wrong
from adapters.tensors import Output


class NoCheck(Exception):
    """Says why the outputs cannot be checked."""


def _is_finite(values: Sequence[float]) -> bool:
    return all(map(math.isfinite, values))


def _pairs(ours: List[Output], theirs: List[Output]) -> List[Tuple[Output, Output]]:
    by_name = {output.name: output for output in theirs}
    if ours and all(output.name in by_name for output in ours):
        return [(output, by_name[output.name]) for output in ours]
    if not ours or len(ours) != len(theirs):
        raise NoCheck(f"{len(ours)} outputs could be read, and the reference has {len(theirs)}")
    return list(zip(ours, theirs))


def _aligned(ours: Output, theirs: Output, batch: int) -> Tuple[Sequence[float], Sequence[float]]:
    """Without the background class that only one of them has."""
    got, expected = ours.values(), theirs.values()
    if abs(len(got) - len(expected)) == batch and min(len(got), len(expected)) > batch:
        classes = max(len(got), len(expected)) // batch
        longer = [
            v for i, v in enumerate(got if len(got) > len(expected) else expected) if i % classes
        ]
        return (longer, expected) if len(got) > len(expected) else (got, longer)
    shapes = [[size for size in output.shape if size != 1] for output in (ours, theirs)]
    if len(got) != len(expected) or (len(shapes[0]) == len(shapes[1]) and shapes[0] != shapes[1]):
        raise NoCheck(f"the output has the shape {ours.shape}, and the reference {theirs.shape}")
    return got, expected


def _error(got: Sequence[float], expected: Sequence[float], step: float) -> float:
    """The distance over the reference's length. One step of quantisation is no error."""
    excess = (abs(a - b) - step for a, b in zip(got, expected) if a != b)
    distance = math.sqrt(sum(each * each for each in excess if each > 0))
    return distance / math.sqrt(sum(b * b for b in expected))


def _are_probabilities(values: Sequence[float], step: float, batch: int) -> bool:
    rounding = min(0.5, step * len(values) / batch / 2)
    return min(values) >= 0 and abs(sum(values) / batch - 1) <= 0.01 + rounding


def _hellinger(got: Sequence[float], expected: Sequence[float], step: float) -> float:
    """From 0 to 1. Between close classes a softmax magnifies rounding, and this does not."""
    total = 0.0
    for a, b in zip(got, expected):
        if abs(a - b) > step:
            nearer = a - math.copysign(step, a - b)
            total += (math.copysign(math.sqrt(abs(nearer)), nearer) - math.sqrt(b)) ** 2
    return math.sqrt(total / (2 * sum(expected)))


def _compare(ours: Output, theirs: Output, plan: Json) -> Optional[float]:
    """None if the reference proves nothing."""
    got, expected = _aligned(ours, theirs, plan["batch"])
    if not expected or not _is_finite(expected):
        return None
    subject = f'the output "{ours.name}"'
    if not _is_finite(got):
        raise Wrong(f"{subject} has NaN or infinite values, and the reference has none")
    if not any(expected):
        return None
    if not any(got) or (ours.scale and not any(ours.data) and any(theirs.data)):
        raise Wrong(f"{subject} is all zeros, and the reference is not")
    step = max(ours.scale, theirs.scale)
    if ours.is_discrete or theirs.is_discrete:
        error = sum(a != b for a, b in zip(got, expected)) / len(got)
    elif _are_probabilities(expected, step, plan["batch"]):
        error = _hellinger(got, expected, step)
    else:
        error = _error(got, expected, step)
    if error > plan["tolerance"]:
        raise Wrong(
            f"{subject} differs from the reference by {100 * error:.3g}%, where "
            f"{100 * plan['tolerance']:.3g}% is allowed; check `normalize` and the model's "
            "conversion, or set `tolerance`"
        )
    return error


def largest_error(ours: List[Output], theirs: List[Output], plan: Json) -> float:
    """Raises Wrong if it is beyond the plan's tolerance."""
    unordered = {spec["name"] for spec in plan["model"]["outputs"] if spec["unordered"]}
    errors = [_compare(a, b, plan) for a, b in _pairs(ours, theirs) if a.name not in unordered]
    known = [error for error in errors if error is not None]
    if not known:
        raise NoCheck("the reference's own output is all zeros or not finite; give a real `input`")
    return max(known)
