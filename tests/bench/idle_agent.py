"""What the bundled agent costs a board while it waits, before its first job and after some."""

import os
import platform
import random
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from agents import RunningAgent
from comparison import Comparison, Pairs, output_of

MOST_RESIDENT_MB = 20
MOST_PERCENT_OF_A_CORE = 0.1
SETTLE_SECONDS = 2
# One full period of gRPC's timers.
WATCH_SECONDS = 10


def resident_mb(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 1e6


def watch(state: str, agent: RunningAgent) -> Iterator[Comparison]:
    time.sleep(SETTLE_SECONDS)
    start, used = time.monotonic(), agent.cpu_seconds()
    resident = 0.0
    for _ in range(WATCH_SECONDS):
        time.sleep(1)
        resident = max(resident, resident_mb(agent.process.pid))
    percent = 100 * (agent.cpu_seconds() - used) / (time.monotonic() - start)
    memory = Pairs([resident], [MOST_RESIDENT_MB])
    yield Comparison(state, "the limit on resident memory", memory, "{:.1f} MB".format, least=1)
    load = Pairs([percent], [MOST_PERCENT_OF_A_CORE])
    yield Comparison(state, "the limit on its share of a core", load, "{:.3f}%".format, least=1)


def write_table_suite(folder: Path) -> Path:
    """A suite that uploads 70 MB."""
    rows = [",".join(f"{random.random():.7f}" for _ in range(7)) + "\n" for _ in range(1000)]
    (folder / "table.csv").write_text("".join(rows) * 1000)
    suite = folder / "table.toml"
    suite.write_text(
        'min_rounds = 1\nmax_rounds = 1\n[[case]]\nworkload = "linreg"\nbackend = "cpu"\n'
        'steps = 1\ndata = "table.csv"\n'
    )
    return suite


def compare(build: Path) -> Iterator[Comparison]:
    name = f"boardbench-agent-{platform.machine()}"
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        output_of(["tar", "-C", folder, "-xf", build.parent / f"dist/{name}.tar.gz"])
        with RunningAgent(build, folder / name / "bin/boardbench-agent", folder) as agent:
            yield from watch("idle, just started", agent)
            agent.run("quick")
            yield from watch("idle after `quick`", agent)
            agent.run(write_table_suite(folder))
            yield from watch("idle after 70 MB came", agent)
