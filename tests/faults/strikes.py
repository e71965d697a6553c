"""The faults. Each is a generator, which yields how long to wait before its next step."""

import random
import signal
import time
from collections.abc import Callable, Iterator

import offspring
from fault_plan import Fault, clock_offset
from machines import Board, Machine

Steps = Iterator[float]
MOMENT_S = 0.01
# For a runner to go once its agent has.
RUNNER_PATIENCE_S = 15


class Strikes:
    def __init__(self) -> None:
        # The kinds of those that found something to strike.
        self.landed: list[str] = []
        self._on_links: list[Fault] = []
        self._on_disks: list[Fault] = []
        self._trapped: set[str] = set()

    def strike(self, fault: Fault, machine: Machine) -> Steps:
        ways: dict[str, Callable[[Fault, Machine, random.Random], Steps]] = {
            "kill-agent": self._kill,
            "kill-coordinator": self._kill,
            "restart-agent": self._restart,
            "stop-agent": self._stop,
            "stop-coordinator": self._stop,
            "kill-runner": self._hit_runner,
            "stop-runner": self._hit_runner,
            "clock-jump": self._jump_clock,
            "full-disk": self._fill_disk,
            "power-cut": self._cut_power,
        }
        return ways.get(fault.kind, self._break_link)(fault, machine, random.Random(fault.seed))

    def _signal(self, fault: Fault, machine: Machine, number: signal.Signals) -> int | None:
        name = "boardbench-agent" if fault.kind.endswith("agent") else "boardbench"
        found = machine.processes(name)
        if not found or not offspring.send(pid := found[fault.seed % len(found)], number):
            return None
        self.landed.append(fault.kind)
        return pid

    def _await_sync(self, machine: Machine, dice: random.Random) -> Steps:
        """Mostly waits until a program is just before or after a sync, where most can go wrong."""
        trap = dice.choice([None, "trap-before", "trap-before", "trap-after"])
        if trap is None or machine.kit.shim is None or machine.name in self._trapped:
            return
        self._trapped.add(machine.name)
        machine.disk.switch(trap, True)
        deadline = time.monotonic() + 0.5
        while not machine.disk.is_on("sprung") and time.monotonic() < deadline:
            yield MOMENT_S
        yield 3 * MOMENT_S
        self._trapped.remove(machine.name)

    def _kill(self, fault: Fault, machine: Machine, dice: random.Random) -> Steps:
        yield from self._await_sync(machine, dice)
        victim = self._signal(fault, machine, signal.SIGSTOP)
        runner = machine.running_round()
        if victim and runner and runner.agent_pid == victim:
            # Stopped, it cannot end by itself.
            offspring.send(runner.pid, signal.SIGSTOP)
        else:
            runner = None
        if victim:
            offspring.send(victim, signal.SIGKILL)
            # A coordinator takes its private agent along.
            machine.harm.agent_falls += 1
            machine.down_until = time.monotonic() + fault.lasts_s
        machine.disk.disarm()
        deadline = time.monotonic() + RUNNER_PATIENCE_S
        while runner and offspring.is_descendant(runner.pid):
            if time.monotonic() > deadline:
                raise ChildProcessError(f"a runner outlived its agent on {machine.name}")
            yield MOMENT_S

    def _restart(self, fault: Fault, machine: Machine, _: random.Random) -> Steps:
        if self._signal(fault, machine, signal.SIGTERM):
            machine.harm.agent_falls += 1
        yield 0

    def _stop(self, fault: Fault, machine: Machine, _: random.Random) -> Steps:
        if victim := self._signal(fault, machine, signal.SIGSTOP):
            yield fault.lasts_s
            offspring.send(victim, signal.SIGCONT)

    def _hit_runner(self, fault: Fault, machine: Machine, _: random.Random) -> Steps:
        deadline = time.monotonic() + 2
        while not (runner := machine.running_round()):
            if time.monotonic() > deadline:
                return
            yield MOMENT_S
        kills = fault.kind == "kill-runner"
        if not offspring.send(runner.pid, signal.SIGKILL if kills else signal.SIGSTOP):
            return
        self.landed.append(fault.kind)
        if kills:
            machine.harm.killed_rounds.add(runner.token)
        else:
            yield fault.lasts_s
            offspring.send(runner.pid, signal.SIGCONT)

    def _jump_clock(self, fault: Fault, machine: Machine, dice: random.Random) -> Steps:
        if machine.kit.faketime:
            self.landed.append(fault.kind)
            machine.set_clock(clock_offset(dice))
        yield 0

    def _fill_disk(self, fault: Fault, machine: Machine, _: random.Random) -> Steps:
        self.landed.append(fault.kind)
        self._on_disks.append(fault)
        machine.harm.disk_was_full = True
        machine.disk.switch("full", True)
        yield fault.lasts_s
        self._on_disks.remove(fault)
        machine.disk.switch("full", any(f.machine == machine.name for f in self._on_disks))

    def _cut_power(self, fault: Fault, machine: Machine, dice: random.Random) -> Steps:
        yield from self._await_sync(machine, dice)
        self.landed.append(fault.kind)
        offspring.kill_all(machine.mark)
        machine.disk.lose_power(dice if dice.random() < 0.6 else None)
        machine.reboot()
        machine.harm.agent_falls += 1
        machine.down_until = time.monotonic() + fault.lasts_s

    def _break_link(self, fault: Fault, board: Machine, _: random.Random) -> Steps:
        assert isinstance(board, Board)
        self.landed.append(fault.kind)
        for change in (self._on_links.append, self._on_links.remove):
            change(fault)
            board.link.set_faults(
                [(f.kind, f.seed) for f in self._on_links if f.machine == board.name]
            )
            yield fault.lasts_s if fault in self._on_links else 0
