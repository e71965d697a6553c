"""What a case's files cost the agent, against a tenth as many."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from agents import RunningAgent
from comparison import Comparison, alternate, as_milliseconds

FEW, MANY = 200, 2000
MOST_TIMES_THE_CPU = 11
PAIRS = 20
SUITE = """max_rounds = 1
[[case]]
workload = "command"
command = ["true"]
files = ["data"]
runs = 1
"""


def cpu_for(build: Path, count: int, cache_is_full: bool) -> float:
    """A new agent each time, whose cache is empty or must give way file by file."""
    options = ["--allow-commands", "--share-board"]
    if cache_is_full:
        options.append(f"--max-file-cache={count * 4}KiB")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "suite.toml").write_text(SUITE)
        with RunningAgent(build, build / "bin/boardbench-agent", folder, options) as agent:
            for _ in range(1 + cache_is_full):
                shutil.rmtree(folder / "data", ignore_errors=True)
                (folder / "data").mkdir()
                for number in range(count):
                    (folder / f"data/{number}").write_bytes(os.urandom(4096))
                before = agent.cpu_seconds()
                agent.run(folder / "suite.toml")
            return agent.cpu_seconds() - before


def compare_on(build: Path, cache_is_full: bool) -> Comparison:
    pairs = alternate(
        lambda: cpu_for(build, MANY, cache_is_full),
        lambda: MOST_TIMES_THE_CPU * cpu_for(build, FEW, cache_is_full),
        PAIRS,
    )
    case = f"{MANY} files, {'full' if cache_is_full else 'empty'} cache"
    peer = f"{MOST_TIMES_THE_CPU} times the agent's CPU for {FEW}"
    return Comparison(case, peer, pairs, as_milliseconds, least=1)


def compare(build: Path) -> Iterator[Comparison]:
    yield compare_on(build, cache_is_full=False)
    yield compare_on(build, cache_is_full=True)
