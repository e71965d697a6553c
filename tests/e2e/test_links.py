"""Agents that fall silent, come late, are cut off or talk nonsense."""

import contextlib
import math
import os
import resource
import signal
import time
from pathlib import Path

import pytest
from harness import BRIEF, ENDLESS_SUITE, SANITIZED, TINY_SUITE, Gate, wait_until
from relay import CutOffError, Relay

CHUNK_BYTES = 256 << 10


def table_suite(lab):
    """Its file takes four chunks."""
    lab.write("big.csv", "".join(f"{i},{2 * i + i % 7}\n" for i in range(50000)))
    case = '[[case]]\nworkload = "linreg"\nbackend = "cpu"\ndata = "big.csv"\nsteps = 2\n'
    return "min_rounds = 1\nmax_rounds = 1\n" + BRIEF + case


def cutter(offsets):
    """Cuts the first upload off at its third chunk, and notes where each begins."""
    chunks = []

    def alter(message):
        if message.DESCRIPTOR.name == "FileChunk":
            offsets.extend([message.offset] * message.HasField("file"))
            chunks.append(message)
            if len(chunks) == 3:
                raise CutOffError

    return alter


@pytest.mark.skipif(SANITIZED, reason="it waits for 20 s")
def test_a_silent_agent_is_noticed_within_30_s_and_one_at_full_load_is_not(lab):
    gate = Gate(lab)
    agent = lab.add_agent("silent", "--runner", gate.runner)
    spin = f"until [ -e {gate.path} ]; do :; done"
    load = f"for i in 1 2 3 4 5 6 7 8; do {spin} & done; touch {lab.root}/loaded; wait"
    busy = lab.add_agent("busy", "--runner", lab.runner_with(load))
    # The agent and its eight spinners share one core.
    for thread in Path(f"/proc/{busy.process.pid}/task").iterdir():
        with contextlib.suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread.name), {max(os.sched_getaffinity(0))})
    run = lab.start_run("max_rounds = 6\n" + TINY_SUITE)
    run.wait_for("busy: measuring")
    run.wait_for("silent: measuring")
    wait_until((lab.root / "loaded").exists, "the load")
    agent.process.send_signal(signal.SIGSTOP)
    stopped_at = time.monotonic()
    run.wait_for("silent: lost the link; trying again for 1 min")
    assert time.monotonic() - stopped_at < 30
    # The load must outlast the 20 s that a silent agent is given.
    time.sleep(max(0, stopped_at + 21 - time.monotonic()))
    agent.process.send_signal(signal.SIGCONT)
    gate.open()
    for result in run.finish().results:
        assert [r["block"] for r in result["rounds"]] == list(range(6))
    assert "silent: is back" in run.stderr and "busy: lost" not in run.stderr


def test_a_device_that_comes_back_joins_the_run(lab):
    gate = Gate(lab)
    lab.add_agent("slow", "--runner", gate.runner)
    late = lab.add_agent("late")
    late.process.terminate()
    late.process.wait()
    run = lab.start_run(TINY_SUITE)
    run.wait_for("late: no answer; trying again while other devices measure")
    late.start()
    run.wait_for("late: finished")
    gate.open()
    assert [r["status"] for r in run.finish().results] == ["ok", "ok"]


def test_a_stream_that_keeps_breaking_loses_and_doubles_nothing(lab):
    seen = set()

    def cut_at_each_new_event(message):
        for event in getattr(message, "events", []):
            if event.sequence % 3 == 0 and event.sequence not in seen:
                seen.add(event.sequence)
                raise CutOffError

    Relay(lab, lab.add_agent("a"), cut_at_each_new_event)
    rounds = lab.run("max_rounds = 6\n" + TINY_SUITE).result(status="ok")["rounds"]
    assert seen == {3, 6, 9}
    assert [r["block"] for r in rounds] == list(range(6))


def test_an_upload_goes_on_where_it_was_cut_off(lab):
    offsets = []
    Relay(lab, lab.add_agent("a"), cutter(offsets))
    assert "sending the last" in lab.run(table_suite(lab)).stderr
    assert offsets == [0, 2 * CHUNK_BYTES]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (Path.unlink, "input.bin: No such file"),
        (lambda path: path.write_bytes(bytes(CHUNK_BYTES + 1)), "input.bin changed during the run"),
        (lambda path: path.write_bytes(b"x" * 3 * CHUNK_BYTES), "input.bin has changed since"),
    ],
)
def test_a_file_that_changes_under_an_upload_is_named(lab, change, complaint):
    path = lab.write("input.bin", bytes(3 * CHUNK_BYTES))

    def change_once_it_is_planned(message):
        if message.DESCRIPTOR.name == "DescribeRequest":
            change(path)

    Relay(lab, lab.add_agent("a", "--allow-commands"), change_once_it_is_planned)
    suite = '[[case]]\nworkload = "command"\ncommand = ["true"]\nfiles = ["input.bin"]\n'
    assert complaint in lab.run(suite, code=1).result(status="failed")["reason"]


def test_agents_that_send_nonsense_fail_alone(lab):
    faults = {
        "nan for samples_s": lambda event: event.round.samples_s.append(math.nan),
        "-1 for samples_s": lambda event: event.round.samples_s.append(-1),
        "another job": lambda event: setattr(event, "job_id", "other"),
    }
    lab.add_agent("sound")
    for number, fault in enumerate(faults.values()):

        def spoil_third_round(message, fault=fault):
            for event in getattr(message, "events", []):
                if event.round.block == 2:
                    fault(event)

        Relay(lab, lab.add_agent(f"odd-{number}"), spoil_third_round)
    run = lab.run(TINY_SUITE, code=1)
    assert run.result(status="ok")["device"] == "sound"
    for number, complaint in enumerate(faults):
        result = run.result(device=f"odd-{number}", status="failed")
        assert complaint in result["reason"] and len(result["rounds"]) == 2


def test_an_agent_that_sent_nonsense_stops_measuring(lab):
    def spoil(message):
        for event in getattr(message, "events", []):
            event.job_id = "other"

    Relay(lab, lab.add_agent("odd"), spoil)
    assert "nonsense" in lab.run(ENDLESS_SUITE, code=1).result(status="failed")["reason"]
    wait_until(lambda: " idle " in lab.call("status").stdout, "the board to be free")


def test_the_tests_own_grpc_starts_no_thread_in_a_child(lab):
    def print_threads():
        os.write(1, b"%d " % len(os.listdir("/proc/self/task")))

    Relay(lab, lab.add_agent("a"), alter=None)
    assert lab.call("--version", preexec_fn=print_threads).stdout.split()[0] == "1"


def test_more_devices_than_open_files_take_turns(lab):
    names = [lab.add_agent(f"a{number}").name for number in range(3)]

    def allow_two_devices():
        resource.setrlimit(resource.RLIMIT_NOFILE, (50, 50))

    run = lab.run(TINY_SUITE, preexec_fn=allow_two_devices)
    assert "allows 2 devices at a time" in run.stderr
    assert [(r["device"], r["status"]) for r in run.results] == [(n, "ok") for n in names]
    assert lab.call("status", preexec_fn=allow_two_devices).stdout.count(" idle ") == 3
