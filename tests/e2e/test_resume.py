"""Runs that outlive their coordinator, and the ways to end them."""

import json
import os
import pty
import re
import signal
import time

import pytest
from harness import (
    BRIEF,
    ENDLESS_SUITE,
    TINY_SUITE,
    Gate,
    descendants,
    is_alive,
    wait_until,
)

SIX_ROUNDS = "max_rounds = 6\n" + TINY_SUITE


def detach(lab, suite, *arguments):
    return lab.run(suite, "--detach", *arguments).stdout.strip()


def resume(lab, *arguments, code=0):
    return json.loads(lab.call("resume", "--json", *arguments, code=code).stdout)["results"]


def stored(lab, *run):
    return json.loads(lab.call("report", *run, "--format", "json").stdout)["results"]


def blocks(result):
    return [r["block"] for r in result["rounds"]]


def state(lab):
    return json.loads(lab.call("status", "--json").stdout)["devices"][0]


def kill_with_its_agent(lab, run):
    lab.wait_for_rounds(1)
    helpers = descendants(run.process.pid)
    run.process.kill()
    wait_until(lambda: not any(map(is_alive, helpers)), "the local agent to end")


def local_socket(lab):
    return re.findall(r"unix:(\S+)", next(lab.dir.glob("local/*/agent.log")).read_text())[-1]


def test_after_the_coordinator_is_killed_resume_stores_each_round_once(lab):
    gate = Gate(lab)
    agent = lab.add_agent("a", "--runner", gate.runner)
    run = lab.start_run(SIX_ROUNDS)
    lab.wait_for_rounds(3)
    assert "another boardbench is following" in lab.call("resume", code=1).stderr
    (before,) = stored(lab)
    run.process.kill()
    gate.open()
    wait_until(lambda: state(lab)["state"] == "idle", "the agent to finish alone")

    (result,) = resume(lab)
    assert (result["status"], blocks(result), gate.rounds()) == ("ok", list(range(6)), 6)
    assert result["rounds"][:3] == before["rounds"]
    assert not any((agent.dir / "journal/jobs").iterdir())
    assert resume(lab) == [result]


def test_resume_goes_on_with_a_killed_run_on_local(lab):
    gate = Gate(lab)
    kill_with_its_agent(lab, lab.start_run(gate.suite))
    gate.open()
    (result,) = resume(lab)
    assert (result["status"], blocks(result)) == ("ok", list(range(6)))
    assert not any((lab.dir / "local").iterdir())


def test_a_detached_run_measures_alone_on_local_and_the_fleet(lab):
    lab.add_agent("a")
    run_id = detach(lab, SIX_ROUNDS, "--on", "local,a")
    folder = os.path.dirname(local_socket(lab))
    wait_until(lambda: not os.path.exists(folder), "the local agent to finish and leave")
    left_at = time.monotonic()
    assert f"Run {run_id} on local is not collected" in lab.run(TINY_SUITE).stderr

    results = {r["device"]: r for r in resume(lab)}
    assert [blocks(r) for r in results.values()] == [list(range(6))] * 2
    assert results["local"]["rounds"][-1]["sampling_at_s"] < left_at
    assert not any((lab.dir / "local").iterdir())


def test_a_detached_run_on_local_shows_in_status_and_can_be_cancelled(lab):
    lab.environment["USER"] = "night"
    detach(lab, ENDLESS_SUITE, "--deadline", "2m")
    wait_until(lambda: state(lab).get("board_holder", "").startswith("night@"), "its turn")
    socket = local_socket(lab)
    assert lab.call("cancel", "--on", "local").stdout == "local: cancelled\n"
    assert stored(lab)[0]["reason"].startswith("the run was cancelled by night@")
    assert not os.path.exists(socket) and not any((lab.dir / "local").iterdir())


def test_a_run_left_on_local_for_a_week_is_stored_and_its_folder_removed(lab):
    kill_with_its_agent(lab, lab.start_run(ENDLESS_SUITE))
    (folder,) = (lab.dir / "local").iterdir()
    (before,) = stored(lab)
    (lab.dir / "local/survey-left").mkdir()
    lab.run(TINY_SUITE)
    assert list((lab.dir / "local").iterdir()) == [folder]

    long_ago = time.time() - 8 * 24 * 3600
    os.utime(folder / "address", (long_ago, long_ago))
    assert "left for a week, and is now closed" in lab.run(TINY_SUITE).stderr
    assert not any((lab.dir / "local").iterdir())
    (after,) = stored(lab, folder.name)
    assert after["status"] == "cancelled"
    assert after["rounds"][: len(before["rounds"])] == before["rounds"]


def test_resume_reaches_a_device_that_was_down_and_refuses_a_changed_file(lab):
    lab.enroll("a", lab.reserve_port())
    table = "".join(f"{i},{2 * i}\n" for i in range(20))
    lab.write("d.csv", table)
    case = '[[case]]\nworkload = "linreg"\nbackend = "cpu"\ndata = "d.csv"\nsteps = 2\n'
    assert "tries again for 1 device" in lab.run(BRIEF + case, code=1).stderr
    lab.add_agent("a")
    lab.write("d.csv", table + "20,0\n")
    assert "d.csv has changed since it began" in resume(lab, code=1)[0]["reason"]
    lab.write("d.csv", table)
    assert resume(lab, "--out", lab.root / "elsewhere")[0]["status"] == "ok"


def test_a_deadline_ends_a_queued_job_and_a_running_one_without_its_coordinator(lab):
    lab.add_agent("a")
    first = detach(lab, ENDLESS_SUITE)
    queued = lab.run(TINY_SUITE, "--deadline", "500ms", code=1).result(status="timeout")
    assert "deadline" in queued["reason"] and not queued.get("rounds")
    lab.call("cancel", first)

    detach(lab, ENDLESS_SUITE, "--deadline", "4s")
    wait_until(lambda: state(lab)["state"] == "idle", "the deadline")
    (result,) = resume(lab, code=1)
    assert result["status"] == "timeout" and result["rounds"]


@pytest.mark.parametrize("option", ["--deadline=0s", "--deadline=5", "--reconnect-for=soon"])
def test_a_time_that_makes_no_sense_is_refused(lab, option):
    assert "needs a time with a unit" in lab.run(TINY_SUITE, option, code=2).stderr


def test_the_queue_is_shown_and_cancelled_without_a_record_of_its_runs(lab):
    lab.add_agent("a")
    ids = []
    for user in ("first", "second"):
        lab.environment["USER"] = user
        ids.append(detach(lab, ENDLESS_SUITE))
    lab.environment["USER"] = "third"
    waiting = lab.start_run(TINY_SUITE)
    waiting.wait_for("a: queued behind 2 jobs; now running for first@")
    queue = [(job["place"], job["owner"].split("@")[0]) for job in state(lab)["queue"]]
    assert queue == [(0, "first"), (1, "second"), (2, "third")]
    assert f"a: place 1 in the queue: run {ids[1]} of second@" in lab.call("status").stdout

    elsewhere = lab.root / "elsewhere"
    (elsewhere / "keys").mkdir(parents=True)
    for name in ("fleet.toml", *(f"keys/{key.name}" for key in lab.dir.glob("keys/*.*"))):
        (elsewhere / name).write_bytes((lab.dir / name).read_bytes())
    lab.call("cancel", ids[0], "--on", "a", "--lab", elsewhere)
    waiting.wait_for("a: queued behind 1 job; now running for second@")
    said = lab.call("cancel", "--on", "a", "--lab", elsewhere).stdout
    assert said.count("cancelled run") == 2
    assert "cancelled by third@" in waiting.finish(code=1).result(status="cancelled")["reason"]
    wait_until(lambda: state(lab)["state"] == "idle", "the board to be free")


def test_runs_on_local_show_their_places_and_go_in_order_of_arrival(lab):
    users = ["first", "second", "third", "fourth", "fifth"]
    lab.environment["USER"] = users[0]
    runs = [lab.start_run(ENDLESS_SUITE)]
    lab.wait_for_rounds(1)
    for user in users[1:]:
        lab.environment["USER"] = user
        runs.append(lab.start_run(SIX_ROUNDS))
        ahead = "1 job" if len(runs) == 2 else f"{len(runs) - 1} jobs"
        runs[-1].wait_for(f"local: queued behind {ahead}; now running for first@")
    queue = state(lab)["queue"]
    assert [(job["place"], job["owner"].split("@")[0]) for job in queue] == list(enumerate(users))
    said = lab.call("status").stdout
    assert f"local: now: run {queue[0]['run_id']} of first@" in said
    assert f"local: place 2 in the queue: run {queue[2]['run_id']} of third@" in said

    runs.pop(1).process.kill()
    runs[-1].wait_for("local: queued behind 3 jobs")
    lab.call("cancel", queue[0]["run_id"])
    began = [run.finish().results[0]["rounds"][0]["sampling_at_s"] for run in runs[1:]]
    assert began == sorted(began)
    assert state(lab)["queue"] == []


def test_cancelling_a_run_that_no_device_knows_fails(lab):
    for name in "ab":
        lab.add_agent(name)
    run_id = detach(lab, ENDLESS_SUITE, "--on", "a")
    for devices in ("a", "local", "a,b"):
        assert "Nothing was cancelled" in lab.call("cancel", "typo", "--on", devices, code=1).stderr
    # Without the lab's record of it, one device that knows it is enough.
    for path in lab.dir.glob("results.db*"):
        path.unlink()
    said = lab.call("cancel", run_id, "--on", "a,b").stdout
    assert "a: cancelled" in said and "b: the agent has no such job" in said


def test_cancelling_a_job_that_has_finished_collects_it_and_says_so(lab):
    lab.add_agent("board")
    detach(lab, TINY_SUITE)
    wait_until(lambda: state(lab)["state"] == "idle", "the job to end")
    assert lab.call("cancel").stdout == "board: nothing was left to cancel\n"
    assert stored(lab)[0]["status"] == "ok"


def test_cancel_ends_a_run_that_another_coordinator_follows(lab):
    run = lab.start_run(ENDLESS_SUITE)
    lab.wait_for_rounds(1)
    assert lab.call("cancel").stdout == "local: cancelled\n"
    assert run.finish(code=1).result(status="cancelled")["rounds"]


def test_a_run_outlives_its_terminal(lab):
    gate = Gate(lab)
    lab.add_agent("a", "--runner", gate.runner)
    run = lab.start_run(SIX_ROUNDS)
    lab.wait_for_rounds(3)
    run.process.send_signal(signal.SIGHUP)
    assert "another boardbench is following" in lab.call("resume", code=1).stderr
    gate.open()
    assert blocks(run.finish().result(status="ok")) == list(range(6))


@pytest.mark.parametrize("ends", [pty.openpty, os.pipe])
def test_a_run_succeeds_though_the_reader_of_its_output_has_gone(lab, ends):
    gate = Gate(lab)
    lab.add_agent("a", "--runner", gate.runner)
    reader, writer = ends()
    run = lab.start_run(SIX_ROUNDS, stdout=writer, stderr=writer)
    os.close(writer)
    lab.wait_for_rounds(3)
    os.close(reader)
    gate.open()
    assert blocks(run.finish().result(status="ok")) == list(range(6))


def test_a_run_fails_when_its_output_has_no_room(lab):
    with open("/dev/full", "w") as full:
        assert "stdout" in lab.run(TINY_SUITE, stdout=full, code=1).stderr


def test_cancel_fails_where_the_job_may_go_on(lab):
    lab.enroll("late", lab.reserve_port())
    run = lab.start_run(TINY_SUITE, "--reconnect-for", "1m")
    run.wait_for("trying again")
    lab.add_agent("late")
    assert "may yet give the job" in lab.call("cancel", "latest", "--on", "late", code=1).stderr
    lab.call("cancel")

    detach(lab, ENDLESS_SUITE)
    (lab.dir / "fleet.toml").write_text("")
    assert "no longer in the fleet" in lab.call("cancel", code=1).stderr


def test_what_cancel_collects_reaches_the_history_and_resume_then_moves_on(lab):
    lab.add_agent("b")
    earlier = detach(lab, SIX_ROUNDS)
    gate = Gate(lab)
    agent = lab.add_agent("a", "--runner", gate.runner)
    lab.enroll("dead", lab.reserve_port())
    run = lab.start_run(SIX_ROUNDS, "--on", "a,dead", "--reconnect-for", "1s")
    lab.wait_for_rounds(3)
    agent.process.kill()
    run.finish(code=1)
    gate.open()
    agent.start()
    wait_until(lambda: gate.rounds() == 7, "the agent to go on alone")
    lab.call("cancel", code=1)
    status = stored(lab)[0]["status"]
    assert status in ("ok", "cancelled")
    assert "unreachable" not in lab.call("history", "--on", "a", "--json").stdout
    assert json.loads(lab.call("resume", "--json").stdout)["run_id"] == earlier
