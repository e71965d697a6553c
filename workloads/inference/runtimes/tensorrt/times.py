"""Turns trtexec's timestamps into samples that hold what the other back ends' do.

Its `latencyMs` adds up three intervals on the GPU, and leaves out the gaps between them and the
host's waking up. The step from one inference's start to the next has it all, but coarsely: a
timestamp is a float32, printed to six digits.

A step across a pause also has the host's waking from that, which no other back end counts, and no
timestamp tells the two apart. So a paused run is given the `gap` that a run without pauses had.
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


def _gaps(rows: List[Inference], gap: Optional[float]) -> List[float]:
    """What the latency leaves out, for all but the last."""
    return [b.start - a.start - a.latency if gap is None else gap for a, b in zip(rows, rows[1:])]


def usual_gap(rows: List[Inference]) -> float:
    """Of a run without pauses."""
    return max(0.0, statistics.median(_gaps(rows, None)))


def periods(rows: List[Inference], gap: Optional[float] = None) -> List[float]:
    """Of all but the last, as printed."""
    return [row.latency + max(each, 0) for row, each in zip(rows, _gaps(rows, gap))]


def _evened(gaps: List[float], tick: float) -> List[float]:
    """Those that differ only by rounding get their mean, in which it cancels. A stall stays."""
    usual = statistics.median_low(gaps)
    alike = [gap for gap in gaps if abs(gap - usual) <= 2 * tick]
    mean = sum(alike) / len(alike)
    return [mean if abs(gap - usual) <= 2 * tick else gap for gap in gaps]


def _means(values: List[float], batch: int) -> List[float]:
    return [sum(values[at : at + batch]) / batch for at in range(0, len(values) - batch + 1, batch)]


def as_samples(rows: List[Inference], gap: Optional[float], least: int, most: int) -> Samples:
    """The last row only ends the one before it."""
    count, last_ms = len(rows) - 1, max(1e3 * rows[-1].start, 1)
    allowed = FINEST * max(sum(periods(rows, gap)) / count, 1e-6)
    printed_tick = 10.0 ** (math.floor(math.log10(last_ms)) - 5) / 1e3
    float_tick = 2.0 ** (math.floor(math.log2(last_ms)) - 23) / 1e3

    gaps = _gaps(rows, gap)
    runs = max(1, count // math.ceil(printed_tick / allowed))
    for run in range(runs):
        part = slice(run * count // runs, (run + 1) * count // runs)
        gaps[part] = _evened(gaps[part], printed_tick)
    # The intervals are worked out before printing, so only float32 limits them.
    batch = max(min(math.ceil(float_tick / allowed), count // least), math.ceil(count / most))
    return Samples(
        batch,
        _means([row.latency + max(each, 0) for row, each in zip(rows, gaps)], batch),
        _means([row.compute for row in rows[:-1]], batch),
    )
