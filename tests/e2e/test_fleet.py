"""Several real agents over mutual TLS."""

import json
import signal

from harness import (
    BRIEF,
    ENDLESS_SUITE,
    TINY_CASE,
    TINY_SUITE,
    Gate,
    descendants,
    is_alive,
    wait_until,
)

MIXED_SUITE = BRIEF + "".join(
    f'[[case]]\nworkload = "{workload}"\nbackend = "cpu"\n{keys}\n'
    for workload, keys in {
        "vector_add": "n = 1000",
        "matmul": 'n = 33\nthreads = [1, "all"]',
        "linreg": "steps = 100",
        "mlp_kfold": "rows = 16\nwidth = 8\nepochs = 1",
    }.items()
)


def status(lab, *arguments, code=0):
    devices = json.loads(lab.call("status", "--json", *arguments, code=code).stdout)["devices"]
    return {device["name"]: device for device in devices}


def test_three_agents_give_complete_results_beside_one_that_is_down(lab):
    names = ["nano-1", "nano-2", "coral"]
    agents = [lab.add_agent(name) for name in names]
    lab.enroll("down", lab.reserve_port())
    run = lab.run(MIXED_SUITE, code=1)

    by_device = {n: [r for r in run.results if r["device"] == n] for n in [*names, "down"]}
    for name in names:
        assert [(r["status"], r["verified"]) for r in by_device[name]] == [("ok", True)] * 5
        assert all(len(r["rounds"]) >= 6 for r in by_device[name])
    digests = {tuple((r["case_id"], r["input_digest"]) for r in by_device[n]) for n in names}
    assert len(digests) == 1
    assert [r["status"] for r in by_device["down"]] == ["unreachable"] * 5
    assert "connection refused" in by_device["down"][0]["reason"]
    assert len([c for c in run.json["comparisons"] if c["kind"] == "devices"]) == 2 * 5
    for agent in agents:
        assert not any((agent.dir / "journal/jobs").iterdir()), "all is acknowledged"


def test_on_selects_by_name_glob_and_tag_and_adds_this_machine(lab):
    lab.add_agent("nano-1", tags=["jetson"])
    lab.enroll("coral", lab.reserve_port())
    for selector, devices in {
        "nano-*": {"nano-1"},
        "local,jetson": {"local", "nano-1"},
    }.items():
        assert {r["device"] for r in lab.run(TINY_SUITE, "--on", selector).results} == devices
    states = {name: device["state"] for name, device in status(lab, code=1).items()}
    assert states == {"nano-1": "idle", "coral": "unreachable"}


def test_a_device_that_never_answers_holds_up_no_other(lab):
    lab.enroll("mute", lab.reserve_port(listen=True))
    lab.add_agent("quick")
    run = lab.start_run(TINY_SUITE).finish(code=1)
    assert run.stderr.index("quick: finished") < run.stderr.index("mute: unreachable")
    assert "no answer from" in run.result(device="mute", status="unreachable")["reason"]


def test_a_file_is_sent_in_chunks_and_only_once(lab):
    agent = lab.add_agent("a")
    lab.write("big.csv", "".join(f"{i},{2 * i + i % 7}\n" for i in range(50000)))
    suite = BRIEF + '[[case]]\nworkload = "linreg"\nbackend = "cpu"\ndata = "big.csv"\nsteps = 2\n'
    assert "sending a file of 781 KiB" in lab.run(suite).stderr
    assert "sending" not in lab.run(suite).stderr
    assert len(list((agent.dir / "files").iterdir())) == 1


def test_a_crashing_runner_fails_its_case_alone(lab):
    script = lab.write(
        "crashes-on-linreg",
        "#!/bin/sh\nread -r request <&3\n"
        "case $request in *linreg*) printf 'bad \\377\\033[2J news' >&2; kill -SEGV $$;; esac\n"
        """echo '{"outcome": "UNVERIFIED", "samples_s": [1]}' >&3\n""",
    )
    script.chmod(0o755)
    lab.add_agent("a", "--runner", script)
    run = lab.run(TINY_SUITE + '[[case]]\nworkload = "linreg"\nbackend = "cpu"\n', code=1)
    reason = run.result(workload="linreg", status="failed")["reason"]
    assert "SIGSEGV" in reason and reason.endswith("news")
    assert run.result(workload="vector_add")["status"] == "ok"
    assert "\x1b" not in run.stdout + run.stderr


def test_jobs_queue_and_cancelling_frees_the_board(lab):
    lab.add_agent("a")
    first = lab.start_run(ENDLESS_SUITE)
    first.wait_for("a: measuring")
    second = lab.start_run(TINY_SUITE)
    second.wait_for("a: queued behind 1 job")
    assert (status(lab)["a"]["state"], status(lab)["a"]["queued_jobs"]) == ("busy", 1)
    first.process.send_signal(signal.SIGINT)
    assert first.finish(code=1).results[0]["status"] == "cancelled"
    assert second.finish().results[0]["status"] == "ok"


def test_agents_on_one_host_take_turns(lab):
    for name in "ab":
        lab.add_agent(name, share_board=False)
    run = lab.run('budget = "300ms"\n' + TINY_CASE)
    earlier, later = sorted(
        [r["sampling_at_s"] for r in result["rounds"]] for result in run.results
    )
    assert max(earlier) < min(later)


def test_a_killed_agent_takes_its_runner_along_and_goes_on_from_its_journal(lab):
    gate = Gate(lab)
    agent = lab.add_agent("a", "--runner", gate.runner)
    run = lab.start_run(TINY_SUITE)
    lab.wait_for_rounds(3)
    wait_until(lambda: gate.rounds() == 4, "the held round")
    helpers = descendants(agent.process.pid)
    assert helpers
    agent.process.kill()
    agent.process.wait()
    wait_until(lambda: not any(map(is_alive, helpers)), "the runner to end")
    gate.open()
    agent.start()

    result = run.finish().result(status="ok")
    assert [r["block"] for r in result["rounds"]] == list(range(len(result["rounds"])))
    assert run.json["devices"][0]["agent_restarts"] == 1


def test_an_agent_that_stays_away_is_unreachable_and_keeps_its_rounds(lab):
    agent = lab.add_agent("a")
    run = lab.start_run(ENDLESS_SUITE, "--reconnect-for", "500ms")
    lab.wait_for_rounds(1)
    agent.process.terminate()
    assert agent.process.wait(30) == 0
    assert run.finish(code=1).result(status="unreachable")["rounds"]

    assert "a: nothing is listening" in lab.call("cancel", code=1).stdout
    agent.start()
    wait_until(lambda: status(lab)["a"]["state"] == "busy", "the job to go on")
    assert lab.call("cancel").stdout == "a: cancelled\n"
    wait_until(lambda: status(lab)["a"]["state"] == "idle", "the job to end")
