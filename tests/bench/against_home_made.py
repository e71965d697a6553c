"""The same short commands on ten hosts: by boardbench, by Ansible, and by parallel-ssh.

Both peers time the commands with hyperfine and bring its figures home. Ansible has a task for each
command, with pipelining and kept connections; parallel-ssh logs in once for all of them. Overhead
is the wall time less what the commands take one after another with no harness. They sleep, so that
hosts that share this machine's cores can run them at the same time, as real ones would.
"""

import json
import os
import shlex
import shutil
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from comparison import BenchError, Comparison, alternate, output_of
from deploy_time import Hosts, fresh_hosts
from overhead import suite_of

COMMANDS = [f"sleep {ms / 1000}" for ms in range(1, 21)]
REPETITIONS = 6
HYPERFINE = ["hyperfine", "-N", f"--runs={REPETITIONS}", "--style=none", "--export-json=times"]


def timing_script(commands: list[str]) -> str:
    return shlex.join([*HYPERFINE, *commands]) + " 2>/dev/null && cat times"


def times_in(report: str) -> list[float]:
    return [seconds for result in json.loads(report)["results"] for seconds in result["times"]]


def bare_seconds(folder: Path) -> float:
    script = f"cd {shlex.quote(str(folder))} && {timing_script(COMMANDS)}"
    return statistics.median(sum(times_in(output_of(["sh", "-c", script]))) for _ in range(3))


# Each of these returns how many timings came home.


def by_boardbench(hosts: Hosts) -> int:
    cases = [
        f'name = "{command}"\nworkload = "command"\nruns = 1\n'
        f"command = {json.dumps(command.split())}\n"
        for command in COMMANDS
    ]
    suite = hosts.folder / "suite.toml"
    suite.write_text(suite_of(cases, REPETITIONS))
    hosts.call("run", suite, "--out", hosts.folder)
    results = json.loads((hosts.folder / "results.json").read_text())["results"]
    return sum(len(r["samples_s"]) for result in results for r in result.get("rounds", []))


def by_parallel_ssh(hosts: Hosts) -> int:
    out = hosts.folder / "parallel-ssh"
    shutil.rmtree(out, ignore_errors=True)
    where = ["-H", " ".join(hosts.names), "-X", f"-F{hosts.ssh_config}"]
    output_of(["parallel-ssh", *where, "-o", out, timing_script(COMMANDS)])
    return sum(len(times_in((out / name).read_text())) for name in hosts.names)


def by_ansible(hosts: Hosts) -> int:
    tasks = [{"shell": timing_script([command])} for command in COMMANDS]
    playbook = hosts.folder / "playbook.yml"
    playbook.write_text(json.dumps([{"hosts": "all", "gather_facts": False, "tasks": tasks}]))
    settings = {
        "ANSIBLE_HOME": str(hosts.folder / "ansible"),
        "ANSIBLE_FORKS": str(len(hosts.names)),
        "ANSIBLE_STRATEGY": "free",
        "ANSIBLE_PIPELINING": "1",
        "ANSIBLE_PYTHON_INTERPRETER": "/usr/bin/python3",
        "ANSIBLE_SSH_ARGS": f"-F {hosts.ssh_config} -o ControlMaster=auto -o ControlPersist=60s",
        "LC_ALL": "C.UTF-8",
    }
    command: list[str | Path] = ["ansible-playbook", "-v", "-i", ",".join(hosts.names), playbook]
    lines = output_of(command, env=os.environ | settings).splitlines()
    replies = [line.partition(" => ")[2] for line in lines if line.startswith("changed: ")]
    return sum(len(times_in(json.loads(reply)["stdout"])) for reply in replies)


def overhead_seconds(way: Callable[[Hosts], int], hosts: Hosts, bare_s: float) -> float:
    start = time.monotonic()
    timings = way(hosts)
    wall = time.monotonic() - start
    if timings != len(hosts.names) * len(COMMANDS) * REPETITIONS:
        raise BenchError(f"{way.__name__} brought only {timings} timings")
    return wall - bare_s


def compare(build: Path) -> Iterator[Comparison]:
    with fresh_hosts(build) as hosts:
        hosts.deploy("--allow-commands")
        bare_s = bare_seconds(hosts.folder)
        ours = partial(overhead_seconds, by_boardbench, hosts, bare_s)
        case = f"overhead, {len(hosts.names)} hosts"
        for peer, way, least, count in (
            ("parallel-ssh with hyperfine", by_parallel_ssh, 1, 15),
            ("Ansible with hyperfine", by_ansible, 10, 6),
        ):
            pairs = alternate(ours, partial(overhead_seconds, way, hosts, bare_s), count)
            yield Comparison(case, peer, pairs, "{:.2f} s".format, least=least)
