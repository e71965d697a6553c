"""Turns trtexec's timestamps into samples that hold what the other back ends' do.

Its `latencyMs` adds up three intervals on the GPU, and leaves out the gaps between them and the
host's waking up. The step from one inference's start to the next has it all, but coarsely: a
timestamp is a float32, printed to six digits.

A step across a pause also has the host's waking from that, which no other back end counts, and no
timestamp tells the two apart. So a paused run's usual step is given the `gap` that a run without
pauses had, and a step that is longer than usual keeps its excess.
"""

import json
import math
import statistics
from typing import List, NamedTuple, Optional

# Of an inference's time: the most that the timestamps' rounding may move a sample.
FINEST = 0.005


class Inference(NamedTuple):
    """In seconds. The latency has the copies both ways."""

    start: float
    latency: float
    compute: float


class Samples(NamedTuple):
    # Each is the mean of so many inferences.
    batch: int
    periods: List[float]
    computes: List[float]


def read(path: str) -> List[Inference]:
    with open(path, encoding="ascii") as times:
        rows = json.load(times)
    return [
        Inference(row["startComputeMs"] / 1e3, row["latencyMs"] / 1e3, row["computeMs"] / 1e3)
        for row in rows
    ]


def _gaps(rows: List[Inference]) -> List[float]:
    """What the latency leaves out, for all but the last."""
    return [b.start - a.start - a.latency for a, b in zip(rows, rows[1:])]


def _with_gaps(rows: List[Inference], gaps: List[float], gap: Optional[float]) -> List[float]:
    pause = 0.0 if gap is None else statistics.median_low(gaps) - gap
    return [row.latency + max(each - pause, 0) for row, each in zip(rows, gaps)]


def usual_gap(rows: List[Inference]) -> float:
    """Of a run without pauses."""
    return max(0.0, statistics.median(_gaps(rows)))


def mean_step(rows: List[Inference]) -> float:
    return (rows[-1].start - rows[0].start) / (len(rows) - 1)


def periods(rows: List[Inference], gap: Optional[float] = None) -> List[float]:
    """Of all but the last, as printed."""
    return _with_gaps(rows, _gaps(rows), gap)


def _evened(gaps: List[float], tick: float) -> List[float]:
    """Those that differ only by rounding get their mean, in which it cancels. A stall stays."""
    usual = statistics.median_low(gaps)
    alike = [gap for gap in gaps if abs(gap - usual) <= 2 * tick]
    mean = sum(alike) / len(alike)
    return [mean if abs(gap - usual) <= 2 * tick else gap for gap in gaps]


def _means(values: List[float], batch: int) -> List[float]:
    return [sum(values[at : at + batch]) / batch for at in range(0, len(values) - batch + 1, batch)]


def _allowed(rows: List[Inference], gap: Optional[float]) -> float:
    usual = mean_step(rows) if gap is None else statistics.mean(row.latency for row in rows) + gap
    return FINEST * max(usual, 1e-6)


def _batch(rows: List[Inference], gap: Optional[float]) -> int:
    """The intervals are worked out before printing, so only float32 limits them."""
    float_tick = 2.0 ** (math.floor(math.log2(max(1e3 * rows[-1].start, 1))) - 23) / 1e3
    return math.ceil(float_tick / _allowed(rows, gap))


def _evened_periods(rows: List[Inference], gap: Optional[float]) -> List[float]:
    count, gaps = len(rows) - 1, _gaps(rows)
    printed_tick = 10.0 ** (math.floor(math.log10(max(1e3 * rows[-1].start, 1))) - 5) / 1e3
    runs = max(1, count // math.ceil(printed_tick / _allowed(rows, gap)))
    for run in range(runs):
        part = slice(run * count // runs, (run + 1) * count // runs)
        gaps[part] = _evened(gaps[part], printed_tick)
    return _with_gaps(rows, gaps, gap)


def as_samples(rows: List[Inference], least: int, most: int) -> Samples:
    """Of a run without pauses. The last row only ends the one before it."""
    count = len(rows) - 1
    batch = max(min(_batch(rows, None), count // least), math.ceil(count / most))
    return Samples(
        batch,
        _means(_evened_periods(rows, None), batch),
        _means([row.compute for row in rows[:-1]], batch),
    )


def one_by_one(rows: List[Inference], gap: Optional[float]) -> Samples:
    """Where float32 is too coarse for one inference, those that are alike get their mean."""
    found = _evened_periods(rows, gap), [row.compute for row in rows[:-1]]
    batch = _batch(rows, gap)
    tick = batch * _allowed(rows, gap)
    for values in found if batch > 1 else ():
        for at in range(0, len(values), batch):
            values[at : at + batch] = _evened(values[at : at + batch], 2 * tick)
    return Samples(1, *found)
