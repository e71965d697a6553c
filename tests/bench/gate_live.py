"""The gate's false alarms and finds on this machine, beside hyperfine and the U test.

All time one script of 0.2 s on one core, at default settings. The peers get as much wall time as
the gate's pair took.
"""

import json
import math
import shlex
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from comparison import BenchError, output_of
from shared_machine import keep_to_one_core, neighbour, script_steps, write_script

GATE = "--fail-above", "5%"
OUTCOMES = {0: "passed", 3: "found", 4: "undecided"}


class Trial(NamedTuple):
    method: str
    percent: int
    beside_neighbour: bool


@dataclass
class Script:
    build: Path
    folder: Path
    steps: dict[int, int]

    def command(self, percent: int) -> list[str]:
        return [*write_script(self.folder), str(self.steps[percent])]

    def call(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.build / "bin/boardbench"), *arguments, "--lab", "lab"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode not in OUTCOMES:
            raise BenchError(done.stderr + done.stdout)
        return done

    def run(self, percents: dict[str, int], *flags: str) -> None:
        """The steps are in a file, so that a case keeps its id from run to run."""
        cases = []
        for name, percent in percents.items():
            *program, steps = self.command(percent)
            (self.folder / name).write_text(f"exec {shlex.join(program)} {steps}\n")
            cases.append(
                f'[[case]]\nname = "{name}"\nworkload = "command"\ncommand = ["sh", "{name}"]\n'
                f'files = ["{name}", "work.py"]\n' + ('against = "old"\n' if name == "new" else "")
            )
        (self.folder / "suite.toml").write_text("".join(cases))
        self.call("run", "suite.toml", *flags)

    def outcome(self, percent: int, *runs: str) -> str:
        done = self.call("compare", *runs, *GATE, "--json")
        (change,) = json.loads(done.stdout)["changes"]
        alarm = percent == 0 and change["verdict"] in ("slower", "faster")
        return "false alarm" if alarm else OUTCOMES[done.returncode]

    def hyperfine(self, percent: int, wall_s: float, run_s: float) -> list[list[float]]:
        export = self.folder / "hyperfine.json"
        commands = [
            shlex.join([program, flag, str(self.folder / script), steps])
            for program, flag, script, steps in map(self.command, (0, percent))
        ]
        runs = str(max(2, round(wall_s / 2 / run_s)))
        output_of(["hyperfine", "-N", "--runs", runs, "--export-json", export, *commands])
        return [result["times"] for result in json.loads(export.read_text())["results"]]


def hyperfine_summary(old: Sequence[float], new: Sequence[float]) -> int:
    """Its "1.10 ± 0.04 times faster", read as a difference if that range leaves out 1."""
    ratio = statistics.mean(new) / statistics.mean(old)
    error = math.hypot(*(statistics.stdev(side) / statistics.mean(side) for side in (old, new)))
    return 0 if max(ratio, 1 / ratio) * (1 - error) <= 1 else 1 if ratio > 1 else -1


def u_test(old: Sequence[float], new: Sequence[float]) -> int:
    """As Google Benchmark's compare.py: Mann and Whitney's, two-sided, at 5%."""
    pairs = len(old) * len(new)
    excess = sum((b > a) + (b == a) / 2 for a in old for b in new) - pairs / 2
    z = (abs(excess) - 0.5) / math.sqrt(pairs * (len(old) + len(new) + 1) / 12)
    return 0 if z <= statistics.NormalDist().inv_cdf(0.975) else 1 if excess > 0 else -1


def peer_outcome(percent: int, sign: int) -> str:
    if percent == 0:
        return "false alarm" if sign else "passed"
    return "found" if sign > 0 else "passed"


def paired(script: Script, percent: int, disturbed: bool) -> tuple[dict[Trial, str], float]:
    with neighbour(disturbed):
        start = time.monotonic()
        script.run({"old": 0, "new": percent}, *GATE)
        wall_s = time.monotonic() - start
        results = json.loads((script.folder / "results.json").read_text())["results"]
        runs = sum(len(one["samples_s"]) for result in results for one in result["rounds"])
        times = script.hyperfine(percent, wall_s, wall_s / runs)
    outcomes = {
        "paired": script.outcome(percent, "latest"),
        "hyperfine": peer_outcome(percent, hyperfine_summary(*times)),
        "U test": peer_outcome(percent, u_test(*times)),
    }
    return {Trial(name, percent, disturbed): one for name, one in outcomes.items()}, wall_s


def across_runs(script: Script) -> dict[Trial, str]:
    for percent in 0, 0, 25:
        script.run({"alone": percent})
    return {
        Trial("across runs", percent, False): script.outcome(percent, "latest~2", new)
        for percent, new in ((0, "latest~1"), (25, "latest"))
    }


def beats_peers(counts: dict[Trial, Counter[str]]) -> bool:
    """No more false alarms and no fewer finds than either; few attempts can show no more."""

    def total(method: str, outcome: str) -> int:
        return sum(seen[outcome] for trial, seen in counts.items() if trial.method == method)

    return all(
        total("paired", "false alarm") <= total(peer, "false alarm")
        and total("paired", "found") >= total(peer, "found")
        for peer in ("hyperfine", "U test")
    )


def measure(build: Path, attempts: int) -> bool:
    """Prints every attempt, then the counts. False if a peer did better."""
    counts: dict[Trial, Counter[str]] = {}
    walls_s: dict[int, list[float]] = {}
    keep_to_one_core()
    with tempfile.TemporaryDirectory() as name:
        script = Script(build, Path(name), script_steps(Path(name), (0, 10, 25, 30)))
        print(f"\nThe gate. Steps of the script, by percent more time: {script.steps}")
        for number in range(1, attempts + 1):
            outcomes = across_runs(script)
            for percent, disturbed in (0, False), (10, False), (30, True):
                more, wall_s = paired(script, percent, disturbed)
                outcomes |= more
                walls_s.setdefault(percent, []).append(wall_s)
            for trial, outcome in outcomes.items():
                counts.setdefault(trial, Counter())[outcome] += 1
            latest_s = (f"{times[-1]:.1f} s" for times in walls_s.values())
            print(f"{number:>3}", *outcomes.values(), *latest_s, sep=" | ", flush=True)
    for (method, percent, disturbed), seen in counts.items():
        cells = [f"{count} {outcome}" for outcome, count in seen.most_common()]
        if method == "paired":
            cells.append(f"in a median of {statistics.median(walls_s[percent]):.1f} s")
        print(f"{method:<12}+{percent}%{', neighbour' * disturbed}: {', '.join(cells)}")
    return beats_peers(counts)
