"""Whether int8 outputs are near enough to the reference's to be verified without the layers.

The bars let an error pass until it is surely more than rounding. Here it must surely be no more,
with no share of the signal and no step of quantisation to spare.
"""

import itertools
import math
import statistics
from typing import Iterable, List

from adapters.check.limits import Limits
from adapters.check.pairing import Series
from adapters.check.parts import split
from adapters.protocol import Json


def _totals(by_part: Iterable[Iterable[float]]) -> List[float]:
    """For each input."""
    return [sum(each) for each in zip(*by_part)] or [0.0]


def _is_close(series: Series, plan: Json, limits: Limits) -> bool:
    # Ties may go either way, so the scores beside a choice speak for it.
    parts = [each for each in split(series, plan, False, spare_step=False) if not each.chosen]
    errors = _totals(map(each.distance, each.ours, each.theirs) for each in parts)
    noises = _totals(
        map(each.distance, each.jittered, itertools.cycle(each.theirs)) for each in parts
    )
    floors = _totals(
        map(each.rounding, each.theirs, [limits.rounding] * len(errors)) for each in parts
    )
    chance = statistics.stdev(errors) / math.sqrt(len(errors)) if len(errors) > 1 else 0
    bar = limits.sound
    return statistics.mean(errors) + bar.deviations * chance <= max(
        bar.mean_noise * statistics.mean(noises), bar.noise * statistics.mean(floors)
    )


def first_astray(outputs: List[Series], plan: Json, limits: Limits) -> str:
    """The title of an output that may be further off than rounding, if there is one."""
    return next((each.title for each in outputs if not _is_close(each, plan, limits)), "")
