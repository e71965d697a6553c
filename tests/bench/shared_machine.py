"""A script to time, and a neighbour to disturb it."""

import os
import random
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

SCRIPT_S = 0.2
SCRIPT = """import sys
counts = {}
for i in range(int(sys.argv[1])):
    counts[i % 1009] = counts.get(i % 1009, 0) + i * i % 7
"""


def write_script(folder: Path) -> list[str]:
    """Its command, which lacks the number of steps."""
    (folder / "work.py").write_text(SCRIPT)
    return [os.path.realpath(sys.executable), "-S", "work.py"]


def script_steps(folder: Path, percents: Sequence[int]) -> dict[int, int]:
    """As many as make it take each percentage more than SCRIPT_S, starting Python included."""

    def best_s(steps: int) -> float:
        times = []
        for _ in range(15):
            start = time.perf_counter()
            subprocess.run([*write_script(folder), str(steps)], cwd=folder, check=True)
            times.append(time.perf_counter() - start)
        return min(times)

    start_s = best_s(0)
    step_s = (best_s(10**6) - start_s) / 10**6
    return {more: round((SCRIPT_S * (1 + more / 100) - start_s) / step_s) for more in percents}


def keep_to_one_core() -> None:
    """This process and all that it starts."""
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def work_in_bursts(parent: int) -> None:
    memory = bytearray(4 << 20)
    chance = random.Random()
    while os.getppid() == parent:
        until = time.monotonic() + chance.uniform(0.1, 1)
        while time.monotonic() < until:
            memory.reverse()
        time.sleep(chance.uniform(0.1, 1))


@contextmanager
def neighbour(present: bool = True) -> Iterator[None]:
    """It works through 4 MiB for 0.1 to 1 s, rests as long, and so on."""
    parent = os.getpid()
    child = os.fork() if present else None
    if child == 0:
        work_in_bursts(parent)
        os._exit(0)
    try:
        yield
    finally:
        if child:
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
