"""The gate's false alarms and finds on this machine, beside Google Benchmark's U test.

Both time one kernel, a linear regression whose work is in proportion to its rows.
"""

import json
import math
import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from comparison import output_of

ROWS = 20_000
STEPS = 50
REPETITIONS = 20
# The targets for finding a change are set for this budget.
FULL_BUDGET_S = 20
MOST_FALSE_ALARMS = 0.05
LEAST_FOUND = 0.9

CASE = """
[[case]]
name = "{name}"
workload = "linreg"
backend = "cpu"
threads = 1
steps = {steps}
data = "{name}.csv"
"""

# A verdict and the new time over the old.
Finding = tuple[str, float]


def rows_with(percent: int) -> int:
    return ROWS * (100 + percent) // 100


@dataclass
class Ours:
    build: Path
    folder: Path
    budget_s: float

    def call(self, *arguments: str | Path) -> str:
        return output_of([self.build / "bin/boardbench", *arguments, "--lab", self.folder / "lab"])

    def case(self, name: str, percent: int) -> str:
        table = "".join(f"{i % 97 / 97},{i % 89 / 89}\n" for i in range(rows_with(percent)))
        (self.folder / f"{name}.csv").write_text(table)
        return CASE.format(name=name, steps=STEPS)

    def run(self, cases: str) -> None:
        suite = self.folder / "suite.toml"
        suite.write_text(f'budget = "{self.budget_s}s"\n{cases}')
        self.call("run", suite, "--out", self.folder)

    def compare(self, *arguments: str) -> Finding:
        (change,) = json.loads(self.call("compare", *arguments, "--json"))["changes"]
        return change["verdict"], change["ratio"]

    def paired(self, percent: int) -> Finding:
        self.run(self.case("old", 0) + self.case("new", percent) + 'against = "old"\n')
        return self.compare("latest")


def peer_times(build: Path, percent: int, budget_s: float) -> list[float]:
    options = [
        f"--benchmark_filter=^Linreg/{rows_with(percent)}/{STEPS}/",
        f"--benchmark_repetitions={REPETITIONS}",
        # It runs about 1.4 times its minimum.
        f"--benchmark_min_time={budget_s / REPETITIONS / 1.4:.6f}",
        "--benchmark_format=json",
    ]
    runs = json.loads(output_of([build / "bench/google_benchmark_peer", *options]))["benchmarks"]
    return [run["real_time"] for run in runs if run["run_type"] == "iteration"]


def u_test(old: Sequence[float], new: Sequence[float]) -> Finding:
    """As Google Benchmark's compare.py: Mann and Whitney's, two-sided, at 5%."""
    pairs = len(old) * len(new)
    excess = sum((b > a) + (b == a) / 2 for a in old for b in new) - pairs / 2
    z = (abs(excess) - 0.5) / math.sqrt(pairs * (len(old) + len(new) + 1) / 12)
    differs = z > statistics.NormalDist().inv_cdf(0.975)
    verdict = ("slower" if excess > 0 else "faster") if differs else "same"
    return verdict, statistics.median(new) / statistics.median(old)


def exact_interval(hits: int, tries: int) -> tuple[float, float]:
    """Clopper and Pearson's 95% interval for a share."""

    def lower(count: int) -> float:
        low, high = 0.0, 1.0
        for _ in range(40):
            p = (low + high) / 2
            terms = (math.comb(tries, k) * p**k * (1 - p) ** (tries - k) for k in range(count))
            low, high = (p, high) if 1 - sum(terms) < 0.025 else (low, p)
        return low

    return lower(hits), 1 - lower(tries - hits)


@dataclass
class Experiment:
    method: str
    percent: int
    verdicts: list[str] = field(default_factory=list)

    def title(self) -> str:
        return f"{self.method} +{self.percent}%"

    def hits(self) -> int:
        """False alarms for unchanged code, else finds."""
        wanted = ("slower",) if self.percent else ("slower", "faster")
        return sum(verdict in wanted for verdict in self.verdicts)


def attempt(ours: Ours) -> dict[tuple[str, int], Finding]:
    found = {("paired", percent): ours.paired(percent) for percent in (0, 10)}
    ours.run(ours.case("alone", 0))
    for percent in (0, 25):
        ours.run(ours.case("alone", percent))
        found["history", percent] = ours.compare("latest~1", "latest")
        found["no history", percent] = ours.compare("latest~1", "latest", "--no-history")
    times = [peer_times(ours.build, percent, ours.budget_s) for percent in (10, 0, 0, 25)]
    found["U test", 0] = u_test(times[1], times[2])
    found["U test", 10] = u_test(times[1], times[0])
    found["U test", 25] = u_test(times[2], times[3])
    return found


def summarize(experiment: Experiment, budget_s: float) -> bool:
    """Prints its counts. False if their whole interval misses the target."""
    hits, tries = experiment.hits(), len(experiment.verdicts)
    low, high = exact_interval(hits, tries)
    least, most = (LEAST_FOUND, 1.0) if experiment.percent else (0.0, MOST_FALSE_ALARMS)
    missed = False
    if experiment.method == "U test":
        verdict = "the peer"
    elif experiment.percent and budget_s < FULL_BUDGET_S:
        verdict = f"its target is for --budget {FULL_BUDGET_S}"
    else:
        missed = high < least or low > most
        verdict = "met" if least <= hits / tries <= most else "MISSED"
        verdict += "" if missed or least <= low <= high <= most else ", within noise"
    print(
        f"{experiment.title():<17}{'found' if experiment.percent else 'false alarms':<13}"
        f"{hits:>3} of {tries} ({low:.0%} to {high:.0%}), "
        f"{experiment.verdicts.count('inconclusive')} inconclusive: {verdict}"
    )
    return not missed


def measure(build: Path, attempts: int, budget_s: float) -> bool:
    """Prints every attempt, then the counts. False if a target is surely missed."""
    print(f"\nThe gate, with {budget_s:g} s for each side. Across runs it has history, or none.")
    experiments: dict[tuple[str, int], Experiment] = {}
    with tempfile.TemporaryDirectory() as name:
        ours = Ours(build, Path(name), budget_s)
        for number in range(1, attempts + 1):
            cells = []
            for key, (verdict, ratio) in sorted(attempt(ours).items()):
                experiments.setdefault(key, Experiment(*key)).verdicts.append(verdict)
                cells.append(f"{ratio:.3f} {verdict[:6]}")
            if number == 1:
                print("   ", *(f"{one.title():<15}" for one in experiments.values()))
            print(f"{number:>3}", *(f"{cell:<15}" for cell in cells), flush=True)
    met = [summarize(experiment, budget_s) for experiment in experiments.values()]
    return all(met)
