"""Alternating runs of boardbench and a peer, and the ratio between them."""

from __future__ import annotations

import math
import os
import statistics
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ALL_THREADS = len(os.sched_getaffinity(0))
THREAD_COUNTS = sorted({1, ALL_THREADS})


class BenchError(Exception):
    """One side could not be measured, or gave a wrong result."""


@dataclass(frozen=True)
class Pairs:
    """Seconds for the same work, measured next to each other."""

    ours: list[float]
    peer: list[float]

    def ratios(self) -> list[float]:
        """Our speed over the peer's, in ascending order."""
        return sorted(p / o for o, p in zip(self.ours, self.peer, strict=True))

    def ratio(self) -> float:
        return statistics.median(self.ratios())

    def interval(self) -> tuple[float, float]:
        """The sign test's 95% interval for the median ratio; needs six pairs."""
        ratios = self.ratios()
        count = len(ratios)
        dropped = 0
        while sum(math.comb(count, k) for k in range(dropped + 2)) <= 0.025 * 2**count:
            dropped += 1
        return ratios[dropped], ratios[-1 - dropped]


@dataclass(frozen=True)
class Comparison:
    case: str
    peer: str
    pairs: Pairs
    describe: Callable[[float], str]
    least: float
    most: float = math.inf

    def met(self) -> bool:
        return self.least <= self.pairs.ratio() <= self.most

    def settled(self) -> bool:
        """Whether the whole interval agrees with met()."""
        low, high = self.pairs.interval()
        inside = self.least <= low and high <= self.most
        return inside or high < self.least or low > self.most


def alternate(ours: Callable[[], float], peer: Callable[[], float], count: int) -> Pairs:
    """Takes turns at going first, so that drift favours neither side."""
    pairs = Pairs([], [])
    sides = [(ours, pairs.ours), (peer, pairs.peer)]
    for _ in range(count):
        for measure, times in sides:
            times.append(measure())
        sides.reverse()
    return pairs


def as_rate(amount: float, unit: str) -> Callable[[float], str]:
    return lambda seconds: f"{amount / seconds / 1e9:.1f} {unit}"


def as_milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.4g} ms"


def output_of(command: Sequence[str | Path], env: Mapping[str, str] | None = None) -> str:
    try:
        done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    except OSError as error:
        raise BenchError(f"{error}; `./dev bench` installs and builds it") from error
    if done.returncode != 0:
        raise BenchError(f"{command[0]} ended with {done.returncode}: {done.stderr[-500:]}")
    return done.stdout


def fastest(candidates: Sequence[str], measure: Callable[[str], float], tries: int) -> str:
    """The candidate with the least time, of those that work."""
    best: dict[str, float] = {}
    failures = []
    for candidate in list(candidates) * tries:
        try:
            best[candidate] = min(measure(candidate), best.get(candidate, math.inf))
        except BenchError as error:
            failures.append(str(error))
    if not best:
        raise BenchError(failures[0])
    return min(best, key=best.__getitem__)
