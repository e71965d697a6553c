"""Cuts an output into the parts that are each judged on their own scale."""

import functools
import math
import operator
from typing import Callable, List, NamedTuple, Optional

from adapters.check.distances import (
    Values,
    are_probabilities,
    city_block,
    euclid,
    hellinger,
    length,
    moved,
)
from adapters.check.pairing import Series
from adapters.protocol import Json
from adapters.tensors import Output

# Of a larger output, evenly spread rows stand for all, since this runs without NumPy.
MOST_VALUES = 1 << 17
MOST_COLUMNS = 256
# A list this short may be a box and its score.
MOST_IN_A_ROW = 16
# Scores that share a coarser step with coordinates are lost, not rounded.
COARSEST_SCORE = 0.02
# Libraries approximate exp and its like to this much of an output's largest value.
APPROXIMATION = 1e-6


class Part(NamedTuple):
    title: str
    # It follows a choice, in which a near tie may go either way.
    chosen: bool
    distance: Callable[[Values, Values], float]
    # The distance that rounding an answer by some share of its size makes.
    rounding: Callable[[Values, float], float]
    # The least and the most in the reference's whole output.
    extent: Values
    # As in Series.
    ours: List[Values]
    theirs: List[Values]
    jittered: List[Values]


def _column_axis(shapes: List[List[int]], chosen: bool, plan: Json) -> Optional[int]:
    shape = shapes[0]
    if any(each != shape for each in shapes):
        # Rows come and go, as after non-maximum suppression.
        alike = all(len(each) > 1 and each[-1] == shape[-1] for each in shapes)
        return len(shape) - 1 if alike and shape[-1] <= MOST_COLUMNS else None
    axes = [axis for axis, size in enumerate(shape) if size > 1 and (axis or size != plan["batch"])]
    if not axes or (len(axes) == 1 and (chosen or shape[axes[0]] > MOST_IN_A_ROW)):
        return None
    if len(axes) == 2:
        axis = min(reversed(axes), key=shape.__getitem__)
    else:
        axis = axes[0] if len(axes) == 3 and plan["model"]["inputs"][0]["planar"] else axes[-1]
    return axis if shape[axis] <= MOST_COLUMNS else None


def _cut(output: Output, axis: Optional[int], columns: int) -> List[Values]:
    stored = output.stored()
    run = 1 if axis is None else functools.reduce(operator.mul, output.shape[axis + 1 :], 1)
    stride = len(stored) // MOST_VALUES + 1
    while math.gcd(stride, len(stored)) > 1:
        stride += 1
    found: List[Values] = []
    for column in range(columns):
        if run <= 1:
            values = list(stored[column :: columns * stride])
        else:
            starts = range(column * run, len(stored), columns * run)
            values = [each for at in starts for each in stored[at : at + run : stride]]
        if output.scale:
            values = [(each - output.zero_point) * output.scale for each in values]
        elif not math.isfinite(sum(values)):
            values = [each if math.isfinite(each) else 0 for each in values]
        found.append(values)
    return found


def _extent(answers: List[Values]) -> Values:
    filled = [values for values in answers if values] or [[0]]
    return min(map(min, filled)), max(map(max, filled))


def split(series: Series, plan: Json, requantised: bool, spare_step: bool = True) -> List[Part]:
    chosen = series.is_discrete or bool(series.spec["selected_by"])
    probabilities = not chosen and all(
        are_probabilities(each.values(), series.step, plan["batch"]) for each in series.theirs
    )
    shapes = [each.shape for outputs in series[1:] for each in outputs if each.data]
    axis = _column_axis(shapes, chosen, plan) if shapes and not probabilities else None
    columns = 1 if axis is None else shapes[0][axis]
    ours, theirs, jittered = ([_cut(a, axis, columns) for a in each] for each in series[1:])
    lowest, highest = _extent([each for cut in theirs for each in cut])
    least = APPROXIMATION * max(-lowest, highest)

    def rounding(values: Values, share: float) -> float:
        if series.is_discrete or probabilities:
            return 0 if series.is_discrete else share
        if chosen:
            return share * sum(map(abs, values)) + least * len(values)
        return share * length(values) + least * math.sqrt(len(values))

    parts = []
    for column in range(columns):
        answers = [[cut[column] for cut in each] for each in (ours, theirs, jittered)]
        low, high = _extent(answers[1])
        # An output that was turned back into floats does not declare its step.
        step = series.step or requantised * (highest - lowest) / 255
        if low >= 0 and high <= 1:
            step = min(step, max(series.theirs[0].scale, COARSEST_SCORE))
        measure = city_block if chosen else hellinger if probabilities else euclid
        distance = (
            moved if series.is_discrete else functools.partial(measure, step=step * spare_step)
        )
        title = series.title if axis is None else f"column {column} of {series.title}"
        parts.append(Part(title, chosen, distance, rounding, (lowest, highest), *answers))
    return parts
