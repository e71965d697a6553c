"""One run on 1,000 real agents, beside one on 100 of them.

The agents listen on loopback, with mutual TLS, and share this machine's cores. So the coordinator's
CPU time, memory and threads mean something, and the run's wall time does not.
"""

import json
import os
import re
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from agents import RunningAgent
from comparison import ALL_THREADS, BenchError, Comparison, Pairs, alternate, as_milliseconds
from overhead import CASES, FEW_ROUNDS, suite_of

FEW, MANY = 100, 1000
MOST_GROWTH = 1.5
MOST_RESIDENT_MB = 500
MOST_THREADS = 64
# The hard limit too, so that the coordinator cannot raise it.
OPEN_FILES = 1024
PAIRS = 6


@dataclass(frozen=True)
class Cost:
    cpu_s_per_device: float
    resident_mb: float
    threads: int


def start_agents(build: Path, folder: Path, stack: ExitStack, count: int) -> list[RunningAgent]:
    """Each has a loopback address of its own, with a port that is known to be free."""
    holder = stack.enter_context(socket.socket())
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    program = build / "bin/boardbench-agent"

    def start(i: int) -> RunningAgent:
        address = f"127.1.{i // 250}.{i % 250 + 1}:{port}"
        agent = RunningAgent(build, program, folder, ["--share-board"], f"board-{i:04}", address)
        return stack.enter_context(agent)

    with ThreadPoolExecutor(2 * ALL_THREADS) as pool:
        agents = list(pool.map(start, range(count)))
    # All at once, rather than each when the one before has ended.
    for agent in agents:
        stack.callback(agent.process.terminate)
    return agents


def run_on(agents: list[RunningAgent]) -> Cost:
    build, folder = agents[0].build, agents[0].folder
    fleet = (f'[[device]]\nname = "{a.name}"\naddress = "{a.address}"\n' for a in agents)
    (folder / "lab/fleet.toml").write_text("".join(fleet))
    suite, log = folder / "suite.toml", folder / "run.log"
    suite.write_text(suite_of([CASES["vector_add"]], FEW_ROUNDS))
    command: list[str | Path] = ["prlimit", f"--nofile={OPEN_FILES}", build / "bin/boardbench"]
    command += ["run", suite, "--lab", folder / "lab", "--out", folder]
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    threads = 0
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        status = Path(f"/proc/{process.pid}/status").read_text()
        threads = max(threads, int(re.findall(r"Threads:\s*(\d+)", status)[0]))
        time.sleep(0.01)
    _, process.returncode, usage = ended
    if process.returncode != 0:
        raise BenchError(f"the run on {len(agents)} agents failed: {log.read_text()[-500:]}")
    results = json.loads((folder / "results.json").read_text())["results"]
    if [len(result["rounds"]) for result in results] != [FEW_ROUNDS] * len(agents):
        raise BenchError(f"the run on {len(agents)} agents lacks rounds")
    cpu_s = usage.ru_utime + usage.ru_stime
    # An upper bound, since a child starts with the peak memory of its parent.
    return Cost(cpu_s / len(agents), usage.ru_maxrss * 1024 / 1e6, threads)


def compare(build: Path) -> Iterator[Comparison]:
    costs = []
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=build)))
        agents = start_agents(build, folder, stack, MANY)

        def run_on_all() -> float:
            costs.append(run_on(agents))
            return costs[-1].cpu_s_per_device

        cpu = alternate(run_on_all, lambda: run_on(agents[:FEW]).cpu_s_per_device, PAIRS)

    case = f"{MANY:,} agents"
    yield Comparison(case, f"CPU a device with {FEW}", cpu, as_milliseconds, least=1 / MOST_GROWTH)
    memory = Pairs([cost.resident_mb for cost in costs], [MOST_RESIDENT_MB] * PAIRS)
    yield Comparison(case, "the limit on peak memory", memory, "{:.0f} MB".format, least=1)
    threads = Pairs([cost.threads for cost in costs], [MOST_THREADS] * PAIRS)
    yield Comparison(case, "the limit on threads", threads, "{:.0f}".format, least=1)
