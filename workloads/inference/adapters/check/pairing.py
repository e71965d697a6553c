"""Sets each of a back end's outputs beside the reference's, value for value."""

import math
from typing import List, NamedTuple, Sequence

from adapters.check.distances import are_probabilities, euclid, hellinger, length, moved
from adapters.protocol import Ending, Json
from adapters.tensors import Output

# A model's outputs for one input.
Answer = List[Output]


class NoCheck(Ending):
    """Says why the outputs cannot be checked."""


class NoKernel(NoCheck):
    """The reference lacks an operator."""


class Series(NamedTuple):
    """One output, for each of the inputs. The timed one comes first."""

    spec: Json
    ours: List[Output]
    theirs: List[Output]
    # The reference's, with the inputs' rounding changed. Often not needed, and then empty.
    jittered: List[Output]

    @property
    def title(self) -> str:
        return f'the output "{self.spec["name"]}"'

    @property
    def is_discrete(self) -> bool:
        return self.ours[0].is_discrete or self.theirs[0].is_discrete

    @property
    def step(self) -> float:
        return max(self.ours[0].scale, self.theirs[0].scale)


def is_finite(output: Output) -> bool:
    return not output.type.startswith("float") or all(map(math.isfinite, output.stored()))


def _places(ours: Answer, theirs: Answer) -> List[int]:
    names = [output.name for output in theirs]
    if ours and all(output.name in names for output in ours):
        return [names.index(output.name) for output in ours]
    if not ours or len(ours) != len(theirs):
        raise NoCheck(f"{len(ours)} outputs could be read, and the reference has {len(theirs)}")
    return list(range(len(ours)))


def _without_background(output: Output, classes: int, batch: int) -> Output:
    if len(output.stored()) != (classes + 1) * batch:
        return output
    row = len(output.data) // batch
    starts = range(0, len(output.data), row)
    data = b"".join(output.data[at + row // (classes + 1) : at + row] for at in starts)
    return output._replace(shape=[batch, classes], data=data)


def _aligned(series: Series, batch: int) -> Series:
    ours, theirs = series.ours[0], series.theirs[0]
    lists: Sequence[List[Output]] = series[1:]
    fewer, more = sorted(len(output.stored()) for output in (ours, theirs))
    shapes = [[size for size in output.shape if size != 1] for output in (ours, theirs)]
    if series.spec["selected_by"] and ours.shape != theirs.shape and fewer != more:
        return series
    if more - fewer == batch and fewer > batch:
        lists = [[_without_background(a, fewer // batch, batch) for a in each] for each in lists]
    elif fewer != more or (len(shapes[0]) == len(shapes[1]) and shapes[0] != shapes[1]):
        raise NoCheck(f"the output has the shape {ours.shape}, and the reference {theirs.shape}")
    elif ours.shape != theirs.shape:
        lists = [[a._replace(shape=ours.shape) for a in each] for each in lists]
    return Series(series.spec, *lists)


def pair_outputs(
    ours: List[Answer], theirs: List[Answer], jittered: List[Answer], plan: Json
) -> List[Series]:
    specs = {spec["name"]: spec for spec in plan["model"]["outputs"]}
    return [
        _aligned(
            Series(
                specs[ours[0][own].name],
                [answer[own] for answer in ours],
                [answer[other] for answer in theirs],
                [answer[other] for answer in jittered],
            ),
            plan["batch"],
        )
        for own, other in enumerate(_places(ours[0], theirs[0]))
    ]


def relative_error(series: Series, batch: int) -> float:
    """Of the timed input's answer. NaN if the reference's gives it no scale."""
    ours, theirs = series.ours[0].values(), series.theirs[0].values()
    if series.spec["unordered"] or not any(theirs) or not is_finite(series.theirs[0]):
        return math.nan
    if series.is_discrete:
        return moved(ours, theirs)
    if are_probabilities(theirs, series.step, batch):
        return hellinger(ours, theirs, series.step)
    return euclid(ours, theirs, series.step) / length(theirs)
