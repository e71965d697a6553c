"""What the bundled agent costs a board while it waits, before its first job and after some.

Exits with 1 if it misses a target. `./dev dist` makes the bundle.
"""

import argparse
import ctypes
import os
import platform
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from comparison import BenchError, output_of

MOST_RESIDENT_MB = 20
MOST_PERCENT_OF_A_CORE = 0.1
SETTLE_SECONDS = 2
ROW = "{:<24} {:>12} {:>16}  {}"


def cpu_seconds(pid: int) -> float:
    """Of all its threads, to the nanosecond; /proc/PID/stat counts only whole ticks."""
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
        raise BenchError("the agent has ended")
    return time.clock_gettime(clock.value)


def resident_mb(pid: int) -> float:
    pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 1e6


def watch(state: str, pid: int, seconds: int) -> bool:
    """Prints a row, and returns whether both targets are met."""
    time.sleep(SETTLE_SECONDS)
    start, used = time.monotonic(), cpu_seconds(pid)
    resident = 0.0
    for _ in range(seconds):
        time.sleep(1)
        resident = max(resident, resident_mb(pid))
    percent = 100 * (cpu_seconds(pid) - used) / (time.monotonic() - start)
    met = resident <= MOST_RESIDENT_MB and percent < MOST_PERCENT_OF_A_CORE
    verdict = "met" if met else "MISSED"
    print(ROW.format(state, f"{resident:.1f} MB", f"{percent:.4f}%", verdict), flush=True)
    return met


def wait_for_address(agent: subprocess.Popen[bytes], log: Path) -> str:
    while not (found := re.search(r"listening on (\S+)\n", log.read_text())):
        if agent.poll() is not None:
            raise BenchError(f"the agent did not start: {log.read_text()}")
        time.sleep(0.05)
    return found[1]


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


def measure(build: Path, folder: Path, seconds: int) -> bool:
    def boardbench(*arguments: str | Path) -> None:
        output_of([build / "bin/boardbench", *arguments, "--lab", folder / "lab"])

    name = f"boardbench-agent-{platform.machine()}"
    output_of(["tar", "-C", folder, "-xf", build.parent / f"dist/{name}.tar.gz"])
    state, log = folder / "agent", folder / "agent.log"
    boardbench("enroll", "idle", "--address", "127.0.0.1:1", "--out", state)
    program = folder / name / "bin/boardbench-agent"
    command = [str(program), "serve", f"--dir={state}", "--listen=127.0.0.1:0"]
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors) as agent:
        try:
            boardbench("enroll", "idle", "--address", wait_for_address(agent, log), "--out", state)
            met = watch("just started", agent.pid, seconds)
            boardbench("run", "quick", "--out", folder)
            met &= watch("after the quick suite", agent.pid, seconds)
            boardbench("run", write_table_suite(folder), "--out", folder)
            return watch("after a 70 MB upload", agent.pid, seconds) and met
        finally:
            agent.terminate()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="the checkout's build folder")
    parser.add_argument("--seconds", type=int, default=10, help="how long to watch each state")
    arguments = parser.parse_args()

    print(ROW.format("Idle agent", "Resident", "Share of a core", "Verdict"))
    print(ROW.format("target", f"<= {MOST_RESIDENT_MB} MB", f"< {MOST_PERCENT_OF_A_CORE}%", ""))
    with tempfile.TemporaryDirectory() as folder:
        try:
            return int(not measure(arguments.build.resolve(), Path(folder), arguments.seconds))
        except BenchError as error:
            print(f"not measured: {error}")
            return 1


if __name__ == "__main__":
    sys.exit(main())
