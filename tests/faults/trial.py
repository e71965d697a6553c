"""One seed, in a process of its own: trial.py SETTINGS_AS_JSON. It writes verdict.json."""

import dataclasses
import fcntl
import json
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import offspring
from audit import audit, tamper
from fault_plan import DESK, Fault, Plan, RunPlan, make_plan
from faulty_links import Link, NamespaceLink, RelayLink
from machines import Board, Coordinator, Kit, Machine
from strikes import Steps, Strikes
from witness_record import read_record

# For the lab to come up, and for the runs to end once the last fault has.
PATIENCE_S = 90
# Of a command, once the lab is sound again.
MOST_ATTEMPTS = 8
TICK_S = 0.02


def write_suite(path: Path, run: RunPlan) -> Path:
    table = path.with_suffix(".csv")
    table.write_text("x,y\n" + "".join(f"{i},{i * run.rounds % 97}\n" for i in range(500)))
    sizes = [1000 + case for case in range(run.cases - 1)]
    path.write_text(
        f'budget = "1h"\nmin_rounds = {run.rounds}\nmax_rounds = {run.rounds}\n'
        f'[[case]]\nworkload = "vector_add"\nbackend = "cpu"\nn = {sizes}\n'
        f'[[case]]\nworkload = "linreg"\nbackend = "cpu"\ndata = "{table.name}"\n'
    )
    return path


class Trial:
    def __init__(self, plan: Plan, folder: Path, kit: Kit, namespaces: bool) -> None:
        self.plan = plan
        self.strikes = Strikes()
        self.desk = Machine(DESK, folder / DESK, kit, plan.round_s)
        self.store = self.desk.disk.root / "lab/results.db"
        self.boards = []
        for number, name in enumerate(plan.boards):
            link: Link = NamespaceLink(number) if namespaces else RelayLink()
            board = Board(name, folder / name, kit, plan.round_s, link)
            self._call("enroll", name, "--address", link.address, f"--out={board.disk.root}/agent")
            self.boards.append(board)
        self.machines: dict[str, Machine] = {m.name: m for m in (self.desk, *self.boards)}
        for machine in self.machines.values():
            machine.disk.settle()
        self.runs = [
            Coordinator(run, write_suite(folder / f"suite{number}.toml", run), self.desk)
            for number, run in enumerate(plan.runs)
        ]

    def _call(self, *words: str) -> str:
        command = [f"{self.desk.kit.programs}/boardbench", f"--lab={self.store.parent}", *words]
        done = subprocess.run(
            command, env=self.desk.environment, capture_output=True, text=True, timeout=PATIENCE_S
        )
        if done.returncode != 0 and not done.stdout:
            raise ChildProcessError(f"{words[0]} failed: {done.stderr}")
        return done.stdout

    def _tick(self, runs: list[Coordinator]) -> None:
        for board in self.boards:
            board.tend()
        for run in runs:
            run.tend()
        time.sleep(TICK_S)

    def _wait_for(self, what: str, condition: Callable[[], bool], runs: list[Coordinator]) -> None:
        deadline = time.monotonic() + PATIENCE_S
        most_attempts = sum(run.attempts + MOST_ATTEMPTS for run in runs)
        while not condition():
            if time.monotonic() > deadline or sum(run.attempts for run in runs) > most_attempts:
                raise TimeoutError(f"waiting for {what}: {[run.last_words[-400:] for run in runs]}")
            self._tick(runs)

    def _misbehave(self) -> None:
        begin = time.monotonic()
        due: dict[Steps, float] = {}
        measuring = False

        def schedule(early: bool) -> None:
            for fault in self.plan.faults:
                if fault.early == early:
                    steps = self.strikes.strike(fault, self.machines[fault.machine])
                    due[steps] = time.monotonic() + fault.at_s

        schedule(early=True)
        while due or not measuring:
            if not measuring and (
                any(machine.record.stat().st_size for machine in self.machines.values())
                or time.monotonic() - begin > PATIENCE_S
            ):
                measuring = True
                schedule(early=False)
            for steps, moment in list(due.items()):
                if time.monotonic() < moment:
                    continue
                if (pause_s := next(steps, None)) is None:
                    del due[steps]
                else:
                    due[steps] = time.monotonic() + pause_s
            self._tick([run for run in self.runs if time.monotonic() - begin >= run.plan.at_s])

    def _boards_are_free(self) -> bool:
        for machine in self.machines.values():
            with (machine.folder / "board.lock").open("a") as lock:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except BlockingIOError:
                    return False
        devices = json.loads(self._call("status", "--json"))["devices"]
        return all(device["state"] == "idle" for device in devices)

    def _agents_listen(self) -> bool:
        return all(board.listening for board in self.boards)

    def run(self, sabotage: str | None) -> list[str]:
        self._wait_for("the agents", self._agents_listen, [])
        if sabotage == "lying-disk":
            self.desk.disk.switch("lying", True)
        self._misbehave()
        self._wait_for("the runs", lambda: all(run.results for run in self.runs), self.runs)
        self._wait_for("the agents", self._agents_listen, [])
        self._wait_for("free boards", self._boards_are_free, [])
        offspring.kill_all()
        # What the users were told must be durable.
        if self.desk.kit.shim:
            self.desk.disk.lose_power(None)
        if not self.store.exists():
            return ["lost: the whole store"]
        if sabotage in ("lose", "double"):
            tamper(self.store, sabotage)
        return list(audit(self.runs, self.machines, self.store))


def main(settings: Any) -> None:
    folder = Path(settings["folder"])
    shim, faketime = (Path(settings[k]) if settings[k] else None for k in ("shim", "faketime"))
    plan = make_plan(settings["seed"], quick=settings["quick"], preloading=shim is not None)
    if settings["sabotage"]:
        plan = dataclasses.replace(plan, round_s=0.001, faults=list[Fault]())
    (folder / "plan.json").write_text(json.dumps(dataclasses.asdict(plan), indent=1))
    offspring.adopt_orphans()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(1))
    try:
        kit = Kit(Path(settings["programs"]), shim, faketime)
        trial = Trial(plan, folder, kit, settings["namespaces"])
        try:
            findings = trial.run(settings["sabotage"])
        except TimeoutError as error:
            findings = [f"hung: {error}"]
        except ChildProcessError as error:
            findings = [f"crashed: {error}"]
    finally:
        offspring.kill_all()
    rounds = sum(one.ended for m in trial.machines.values() for one in read_record(m.record))
    verdict = {"findings": findings, "faults": trial.strikes.landed, "rounds": rounds}
    (folder / "verdict.json").write_text(json.dumps(verdict, indent=1))


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
