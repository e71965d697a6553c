"""Saves what the built programs store, for later versions to open: make_fixtures.py NAME."""

import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from harness import BRIEF, SOURCE, TINY_CASE, Lab, wait_until

FIXTURES = SOURCE / "tests/fixtures"

FINISHED_SUITE = (
    BRIEF
    + TINY_CASE
    + '[[case]]\nworkload = "matmul"\nn = 33\n'
    + '[[case]]\nname = "fit"\nworkload = "linreg"\nbackend = "cpu"\nsteps = 20000\n'
)
UNFINISHED_SUITE = "min_rounds = 6\nmax_rounds = 6\n" + TINY_CASE
ROUNDS_IN_STORE = 2
ROUNDS_IN_JOURNAL = 4


def counting_runner(lab, first_s, pauses=()):
    """Its rounds claim `first_s` seconds, then one more each. Those in `pauses` wait for a file."""
    waits = "".join(
        f'while [ $round = {n} ] && [ ! -e "$0.go-{n}" ]; do touch "$0.at-{n}"; sleep 0.05; done\n'
        for n in pauses
    )
    report = f'{{\\"outcome\\": \\"UNVERIFIED\\", \\"samples_s\\": [$((round - 1 + {first_s}))]}}'
    return lab.runner_with(f'read -r _ <&3\n{waits}echo "{report}" >&3\nexit')


def leave_a_run_unfinished(lab):
    """The coordinator dies, the agent measures on, and then it dies too."""
    first, second = ROUNDS_IN_STORE + 1, ROUNDS_IN_JOURNAL + 1
    runner = counting_runner(lab, 1, pauses=(first, second))
    agent = lab.add_agent("interrupted", "--runner", runner)
    earlier = lab.call("runs", "--json").stdout
    run = lab.start_run(UNFINISHED_SUITE, "--on", "interrupted")
    wait_until(lambda: lab.call("runs", "--json").stdout != earlier, "the run")
    lab.wait_for_rounds(ROUNDS_IN_STORE)
    run.process.kill()
    run.process.wait()
    runner.with_suffix(f".go-{first}").touch()
    wait_until(runner.with_suffix(f".at-{second}").exists, "the agent to measure on")
    agent.process.kill()
    agent.process.wait()
    return agent


def save_store(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


def save_protocol(source, target):
    files = sorted(path.relative_to(source) for path in (source / "proto").glob("*.proto"))
    subprocess.run(
        ["protoc", "--include_imports", f"--descriptor_set_out={target}", *files],
        cwd=source,
        check=True,
    )


def main(name, source=SOURCE):
    folder = FIXTURES / name
    folder.mkdir()
    with tempfile.TemporaryDirectory() as root, Lab(Path(root)) as lab:
        lab.add_agent("one", tags=["x86"])
        lab.add_agent("two")
        lab.enroll("down", lab.reserve_port())
        shutil.copy(lab.run(FINISHED_SUITE, code=1).out / "results.json", folder)
        agent = leave_a_run_unfinished(lab)
        shutil.copytree(agent.dir / "journal", folder / "journal")
        shutil.copy(lab.dir / "fleet.toml", folder)
        save_store(lab.dir / "results.db", folder / "results.db")
    save_protocol(Path(source), folder / "protocol.binpb")


if __name__ == "__main__":
    main(*sys.argv[1:])
