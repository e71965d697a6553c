"""The boards and the coordinators' desk, and what keeps their programs running."""

import os
import re
import signal
import subprocess
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path

import offspring
from fault_plan import RunPlan
from faulty_disk import Disk
from faulty_links import Link
from witness_record import WitnessedRound, read_record


@dataclass(frozen=True)
class Kit:
    # The programs, with the witness as their runner.
    programs: Path
    shim: Path | None
    faketime: Path | None


@dataclass
class Harm:
    """What the harness did to a machine, and so what may have come of it."""

    agent_falls: int = 0
    killed_rounds: set[int] = field(default_factory=set)
    disk_was_full: bool = False


class Machine:
    def __init__(self, name: str, folder: Path, kit: Kit, round_s: float) -> None:
        self.name = name
        self.folder = folder
        self.kit = kit
        self.disk = Disk(folder, kit.shim)
        self.harm = Harm()
        # Nothing is started on it before then.
        self.down_until = 0.0
        self.record = folder / "record"
        self.record.touch()
        os.mkfifo(folder / "record.pause")
        self.mark = f"WITNESS_RECORD={self.record}"
        self.set_clock(0)
        kept = {k: v for k, v in os.environ.items() if k == "PATH" or k.endswith("SAN_OPTIONS")}
        self.environment = kept | self.disk.environment
        self.environment |= {
            "BOARDBENCH_BOARD_LOCK": str(folder / "board.lock"),
            "TMPDIR": str(folder.parent),
            "WITNESS_RECORD": str(self.record),
            "WITNESS_ROUND_S": f"{round_s:.3f}",
            "WITNESS_HARNESS": str(os.getpid()),
            "LD_PRELOAD": " ".join(str(path) for path in (kit.shim, kit.faketime) if path),
            "FAKETIME_TIMESTAMP_FILE": str(folder / "clock"),
            "FAKETIME_CACHE_DURATION": "0",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "NO_FAKE_STAT": "1",
        }
        self._logs = 0

    def set_clock(self, offset_s: int) -> None:
        (self.folder / "clock.new").write_text(f"{offset_s:+}\n")
        (self.folder / "clock.new").rename(self.folder / "clock")

    def start(self, command: list[str], stem: str) -> tuple["subprocess.Popen[bytes]", Path]:
        self._logs += 1
        path = self.folder / f"{self._logs:02}-{stem}.log"
        with path.open("wb") as log:
            process = subprocess.Popen(
                command, env=self.environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        return process, path

    def processes(self, name: str) -> list[int]:
        """The kernel keeps 15 letters of a name."""
        found = offspring.descendants(self.mark)
        named = {pid for pid in found if found[pid] == name[:15]}
        # A child has its parent's name until it starts its own program.
        return sorted(pid for pid in named if offspring.parent_of(pid) not in named)

    def running_round(self) -> WitnessedRound | None:
        last = read_record(self.record)[-1:]
        running = last and not last[0].ended and offspring.is_descendant(last[0].pid)
        return last[0] if running else None

    def reboot(self) -> None:
        pass


def check_exit(process: "subprocess.Popen[bytes]", log: Path, allowed: set[int]) -> None:
    if process.returncode not in allowed | {0, -signal.SIGKILL, -signal.SIGTERM}:
        raise ChildProcessError(
            f"exit {process.returncode} in {log.name}: {log.read_text()[-600:]}"
        )


class Board(Machine):
    def __init__(self, name: str, folder: Path, kit: Kit, round_s: float, link: Link) -> None:
        super().__init__(name, folder, kit, round_s)
        self.link = link
        self.listening = False
        self._agent: tuple[subprocess.Popen[bytes], Path] | None = None
        self._boot_id = folder / "root/proc/sys/kernel/random/boot_id"
        self._boot_id.parent.mkdir(parents=True)
        self.reboot()

    def reboot(self) -> None:
        self._boot_id.write_text(f"{uuid.uuid4()}\n")

    def tend(self) -> None:
        """As a service manager would."""
        if self._agent is None:
            if time.monotonic() >= self.down_until:
                serve = [str(self.kit.programs / "boardbench-agent"), "serve"]
                places = [f"--dir={self.disk.root}/agent", f"--root={self.folder}/root"]
                command = [*self.link.prefix, *serve, *places, f"--listen={self.link.listen}"]
                self._agent = self.start(command, "agent")
            return
        process, log = self._agent
        if process.poll() is not None:
            self._agent, self.listening = None, False
            self.link.lead_to(None)
            self.down_until = max(self.down_until, time.monotonic() + 0.05)
            check_exit(process, log, {1} if "No space left" in log.read_text() else set())
        elif not self.listening and (said := re.search(r"listening on (\S+)\n", log.read_text())):
            self.listening = True
            self.link.lead_to(said[1])


class Coordinator:
    """One user's run, and the `resume` that they type whenever it is left incomplete."""

    def __init__(self, plan: RunPlan, suite: Path, desk: Machine) -> None:
        self.plan = plan
        self.run_id: str | None = None
        self.results: Path | None = None
        self.last_words = ""
        self._suite = suite
        self._desk = desk
        self.attempts = 0
        self._next_attempt = 0.0
        self._attempt: tuple[subprocess.Popen[bytes], Path] | None = None

    def tend(self) -> None:
        if self.results:
            return
        if self._attempt is None:
            if time.monotonic() >= max(self._desk.down_until, self._next_attempt):
                self._begin()
            return
        process, log = self._attempt
        ended = process.poll() is not None
        self.last_words = log.read_text()
        if not ended:
            return
        self._attempt = None
        self._next_attempt = time.monotonic() + 0.3
        check_exit(process, log, {1})
        on_full_disk = re.search("disk is full|No space left", self.last_words)
        if on_full_disk and self._desk.harm.disk_was_full:
            # It takes its private agent along, whose last round may have found no room.
            self._desk.harm.agent_falls += 1
        if named := re.search(r"^Run (\S+): ", self.last_words, re.MULTILINE):
            self.run_id = named[1]
        results = self._out() / "results.json"
        if process.returncode < 0 or "`boardbench resume" in self.last_words:
            return
        if results.exists():
            self.results = results
        elif not on_full_disk:
            raise ChildProcessError(f"no results and no cause in {log.name}: {self.last_words}")

    def _out(self) -> Path:
        return self._desk.folder / f"{self._suite.stem}-out-{self.attempts}"

    def _begin(self) -> None:
        self.attempts += 1
        if self.run_id:
            words = ["resume", self.run_id]
        else:
            words = ["run", str(self._suite), "--on", ",".join(self.plan.devices)]
            words += ["--detach"] if self.plan.detach else []
        words += [f"--out={self._out()}", f"--reconnect-for={self.plan.reconnect_for}"]
        program = [str(self._desk.kit.programs / "boardbench"), f"--lab={self._desk.disk.root}/lab"]
        self._attempt = self._desk.start(program + words, f"{self._suite.stem}-{words[0]}")
