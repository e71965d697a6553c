"""A real agent on loopback."""

from __future__ import annotations

import ctypes
import re
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from comparison import BenchError, output_of


class RunningAgent:
    def __init__(
        self,
        build: Path,
        program: Path,
        folder: Path,
        options: Sequence[str] = (),
        name: str = "board",
        address: str | None = None,
    ):
        """Agents in one folder share a lab. Without an address, it takes a free port."""
        self.build, self.folder, self.name, self.address = build, folder, name, address
        self.command = [str(program), "serve", f"--dir={folder / name}", *options]

    def __enter__(self) -> RunningAgent:
        self.enroll(self.address or "127.0.0.1:1")
        log = self.folder / f"{self.name}.log"
        listen = f"--listen={self.address or '127.0.0.1:0'}"
        with log.open("w") as errors:
            self.process = subprocess.Popen([*self.command, listen], stderr=errors)
        while not (found := re.search(r"listening on (\S+)\n", log.read_text())):
            if self.process.poll() is not None:
                raise BenchError(f"the agent did not start: {log.read_text()}")
            time.sleep(0.05)
        if not self.address:
            self.enroll(found[1])
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def call(self, *arguments: str | Path) -> str:
        return output_of([self.build / "bin/boardbench", *arguments, "--lab", self.folder / "lab"])

    def enroll(self, address: str) -> None:
        self.call("enroll", self.name, "--address", address, "--out", self.folder / self.name)

    def run(self, suite: str | Path, *arguments: str) -> str:
        return self.call("run", suite, "--out", self.folder, *arguments)

    def cpu_seconds(self) -> float:
        """Of all its threads, to the nanosecond; /proc/PID/stat counts only whole ticks."""
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock)) != 0:
            raise BenchError("the agent has ended")
        return time.clock_gettime(clock.value)
