"""What the harness adds to a round, and to a whole run of one case that costs almost nothing.

Overhead is the wall time of `boardbench run`, from its start to its exit with the reports written,
less the time in the samples. It so includes starting runners, making inputs and checking outputs.
"""

import json
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from agents import RunningAgent
from comparison import BenchError, Comparison, Pairs, as_milliseconds

MOST_PER_ROUND_S = 0.005
MOST_PER_RUN_S = 0.1
# The fewest that give an interval, and enough more to show their cost.
FEW_ROUNDS, MANY_ROUNDS = 6, 106
TRIES = 11

CASES = {
    "vector_add": 'workload = "vector_add"\nbackend = "cpu"\nn = 1000\nthreads = 1\n',
    "`true`": 'workload = "command"\ncommand = ["true"]\nruns = 1\n',
}


def suite_of(cases: list[str], rounds: int) -> str:
    head = f'budget = "10ms"\nmin_rounds = {rounds}\nmax_rounds = {rounds}\n'
    return head + "".join(f"[[case]]\n{case}" for case in cases)


def overhead_seconds(agent: RunningAgent, device: str, case: str, count: int) -> float:
    suite = agent.folder / "suite.toml"
    suite.write_text(suite_of([case], count))
    start = time.monotonic()
    agent.run(suite, "--on", device)
    wall = time.monotonic() - start
    (result,) = json.loads((agent.folder / "results.json").read_text())["results"]
    rounds = result.get("rounds", [])
    if len(rounds) != count:
        raise BenchError(f"{len(rounds)} rounds of {count}: {result.get('reason')}")
    return wall - float(sum(r["batch"] * sum(r["warmup_s"] + r["samples_s"]) for r in rounds))


def against_limit(case: str, seconds: list[float], limit: float) -> Comparison:
    pairs = Pairs(seconds, [limit] * len(seconds))
    return Comparison(case, "the limit", pairs, as_milliseconds, least=1)


def compare(build: Path) -> Iterator[Comparison]:
    program = build / "bin/boardbench-agent"
    with (
        tempfile.TemporaryDirectory(dir=build) as folder,
        RunningAgent(build, program, Path(folder), ["--allow-commands"]) as agent,
    ):
        for device in (agent.name, "local"):
            for name, case in CASES.items():
                runs, rounds = [], []
                for _ in range(TRIES):
                    few = overhead_seconds(agent, device, case, FEW_ROUNDS)
                    many = overhead_seconds(agent, device, case, MANY_ROUNDS)
                    runs.append(few)
                    rounds.append((many - few) / (MANY_ROUNDS - FEW_ROUNDS))
                yield against_limit(f"round, {name}, {device}", rounds, MOST_PER_ROUND_S)
                yield against_limit(f"run, {name}, {device}", runs, MOST_PER_RUN_S)
