"""A lab, its agents and its coordinator as real processes."""

import contextlib
import json
import os
import re
import socket
import subprocess
import threading
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("BOARDBENCH_BIN_DIR", SOURCE / "build/bin"))
SANITIZED = bool(os.environ.get("BOARDBENCH_SANITIZED"))
PATIENCE_S = 90
# Shell that counts its calls in $0.rounds, and has their number in $round.
COUNT_ROUND = 'echo >>"$0.rounds"\nround=$(wc -l <"$0.rounds")\n'

# Six rounds of a few milliseconds each.
BRIEF = 'budget = "10ms"\n'
TINY_CASE = '[[case]]\nworkload = "vector_add"\nbackend = "cpu"\nn = 1000\n'
TINY_SUITE = BRIEF + TINY_CASE
# Goes on until it is stopped.
ENDLESS_SUITE = 'budget = "1h"\nprecision = "0%"\nmax_rounds = 100000\n' + TINY_CASE


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def descendants(pid):
    """The living descendants of a process, as {pid: name}."""
    found = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            head, _, tail = stat.read_text().rpartition(")")
            if int(tail.split()[1]) == pid:
                child = int(stat.parent.name)
                found |= {child: head.partition("(")[2]} | descendants(child)
    return found


def reapers_in(folder):
    """The ids of the living reapers that work in a folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            is_reaper = (process / "comm").read_text().startswith("boardbench-reap")
            if is_reaper and (process / "cwd").samefile(folder):
                found.append(int(process.name))
    return found


class Agent:
    def __init__(self, lab, name, arguments, environment):
        self.lab = lab
        self.name = name
        self.dir = lab.root / "agents" / name
        self.log = lab.root / f"{name}.log"
        self.address = "127.0.0.1:0"
        self.arguments = arguments
        self.environment = lab.environment | environment

    def start(self):
        """Listens on a free port the first time, and enrolls there."""
        command = [BIN / "boardbench-agent", "serve", "--dir", self.dir]
        with self.log.open("w") as log:
            self.process = self.lab.spawn(
                [*command, "--listen", self.address, *self.arguments],
                env=self.environment,
                stderr=log,
            )

        def listening():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(r"listening on (\S+)\n", self.log.read_text())

        self.address = wait_until(listening, f"{self.name} to listen")[1]
        self.lab.enroll(self.name, self.address)


class Gate:
    """Holds a runner up in its fourth round, and counts the rounds begun."""

    def __init__(self, lab):
        self.path = lab.new_path("gate")
        hold = f'[ "$round" -lt 4 ] || until [ -e {self.path} ]; do sleep 0.05; done'
        self.runner = lab.runner_with(hold)
        # For the local agent, whose runner cannot be replaced: six rounds of a command.
        command = json.dumps(["sh", "-c", COUNT_ROUND + hold, str(self.runner)])
        self.suite = (
            'min_rounds = 6\nmax_rounds = 6\n[[case]]\nname = "held"\nworkload = "command"\n'
            f"command = {command}\nruns = 1\n"
        )

    def open(self):
        self.path.touch()

    def rounds(self):
        return self.runner.with_suffix(".rounds").read_text().count("\n")


class Run:
    """A `boardbench run` that may still be going."""

    def __init__(self, lab, suite, arguments, **options):
        self.out = lab.new_path("out")
        self.log = lab.new_path("log")
        if "\n" in suite:
            suite = lab.write(lab.new_path("suite").with_suffix(".toml").name, suite)
        with self.log.open("w") as log, self.log.with_suffix(".out").open("w") as out:
            self.process = lab.spawn(
                [BIN / "boardbench", "run", suite, "--out", self.out, *arguments],
                **({"stdout": out, "stderr": log} | options),
            )

    def wait_for(self, text):
        def shown():
            over = self.process.poll() is not None
            assert text in self.stderr or not over, self.stderr
            return text in self.stderr

        wait_until(shown, repr(text))

    def finish(self, code=0):
        assert self.process.wait(PATIENCE_S) == code, self.stderr + self.stdout
        return self

    @property
    def stderr(self):
        return self.log.read_text()

    @property
    def stdout(self):
        return self.log.with_suffix(".out").read_text()

    @property
    def json(self):
        def refuse(constant):
            raise AssertionError(f"{constant} is not JSON")

        return json.loads((self.out / "results.json").read_text(), parse_constant=refuse)

    @property
    def results(self):
        return self.json["results"]

    def result(self, **wanted):
        (found,) = [r for r in self.results if wanted.items() <= r.items()]
        return found


class Lab(contextlib.ExitStack):
    """Ends the processes that it started."""

    def __init__(self, root):
        super().__init__()
        root.mkdir(exist_ok=True)
        self.root = root
        self.dir = root / "lab"
        self.paths = 0
        self.environment = os.environ | {
            "BOARDBENCH_LAB": str(self.dir),
            "BOARDBENCH_BOARD_LOCK": str(root / "board.lock"),
        }

    def new_path(self, stem):
        self.paths += 1
        return self.root / f"{stem}-{self.paths}"

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def spawn(self, command, **options):
        defaults = {"env": self.environment, "cwd": self.root, "stdin": subprocess.DEVNULL}
        process = subprocess.Popen(command, **(defaults | options))
        self.callback(process.wait)
        self.callback(process.kill)
        return process

    def call(self, *arguments, code=0, program="boardbench", **options):
        done = subprocess.run(
            [BIN / program, *arguments],
            **({"env": self.environment, "cwd": self.root} | options),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
        )
        codes = code if isinstance(code, tuple) else (code,)
        assert done.returncode in codes, done.stderr + done.stdout
        return done

    def start_run(self, suite, *arguments, **options):
        """`suite` is a suite's text, or a name without a line break."""
        return Run(self, suite, arguments, **options)

    def run(self, suite, *arguments, code=0, **options):
        return self.start_run(suite, *arguments, **options).finish(code)

    def wait_for_rounds(self, count):
        """Until the latest run has stored that many rounds of its first result."""

        def stored():
            if not json.loads(self.call("runs", "--json").stdout)["runs"]:
                return False
            result = json.loads(self.call("report", "--format", "json").stdout)["results"][0]
            return len(result.get("rounds", [])) >= count

        wait_until(stored, f"{count} rounds")

    def enroll(self, name, address, *arguments):
        out = self.root / "agents" / name
        return self.call("enroll", name, "--address", address, "--out", out, *arguments)

    def add_agent(self, name, *arguments, tags=(), share_board=True, environment=None):
        self.enroll(name, "127.0.0.1:1", *(f"--tag={tag}" for tag in tags))
        if share_board:
            arguments = (*arguments, "--share-board")
        agent = Agent(self, name, arguments, environment or {})
        agent.start()
        return agent

    def runner_with(self, script):
        """The real runner, after a script that has the number of the round, from 1, in $round."""
        path = self.new_path("runner")
        path.write_text(f"#!/bin/sh\n{COUNT_ROUND}{script}\nexec {BIN}/boardbench-runner\n")
        path.chmod(0o755)
        return path

    def keep_doing(self, action):
        """Every 20 ms, until the test ends."""
        over = threading.Event()

        def repeat():
            while not over.wait(0.02):
                action()

        thread = threading.Thread(target=repeat)
        thread.start()
        self.callback(thread.join)
        self.callback(over.set)

    def reserve_port(self, listen=False):
        """An address that refuses connections, or that accepts them and says nothing."""
        holder = self.enter_context(socket.socket())
        holder.bind(("127.0.0.1", 0))
        if listen:
            holder.listen()
        return f"127.0.0.1:{holder.getsockname()[1]}"
