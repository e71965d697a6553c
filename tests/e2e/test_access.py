"""Reserving a board, and granting and revoking a coordinator's credentials."""

import json
import shutil
import signal
import subprocess

import pytest
from harness import BIN, ENDLESS_SUITE, TINY_SUITE, wait_until


def device(lab, *arguments, code=0):
    return json.loads(lab.call("status", "--json", *arguments, code=code).stdout)["devices"][0]


def as_user(lab, name):
    return {"env": lab.environment | {"USER": name}}


def grant(lab, name):
    """Returns the option that selects the new lab."""
    folder = lab.new_path(name)
    lab.call("grant", name, "--out", folder)
    assert not list(folder.rglob("ca.key"))
    return f"--lab={folder}"


def restart(agent):
    agent.process.kill()
    agent.process.wait()
    agent.start()


def test_a_reservation_holds_jobs_off_across_a_restart_until_it_is_released(lab):
    agent = lab.add_agent("a")
    ann, bob = as_user(lab, "ann"), as_user(lab, "bob")
    assert "a: yours for 1 h" in lab.call("reserve", "a", "--for", "1h", **ann).stdout
    restart(agent)
    run = lab.start_run(TINY_SUITE)
    run.wait_for("ann@")
    held = device(lab)
    assert held["state"] == "reserved" and 3400 < held["queue"][0]["reserved_for_s"] <= 3600
    assert "--force" in lab.call("reserve", "a", "--release", code=1, **bob).stdout
    assert run.process.poll() is None
    lab.call("reserve", "a", "--release", "--force", **bob)
    assert run.finish().results[0]["status"] == "ok"
    assert "not reserved" in lab.call("reserve", "a", "--release", **ann).stdout


def test_a_reservation_can_be_shortened_and_expires(lab):
    lab.add_agent("a")
    lab.call("reserve", "a", "--for", "1h")
    lab.call("reserve", "a", "--for", "300ms", code=(0, 1))
    wait_until(lambda: device(lab)["state"] == "idle", "the reservation to expire")


def test_a_reservation_waits_its_turn_and_ctrl_c_withdraws_it(lab):
    lab.add_agent("a")
    lab.call("reserve", "a", "--for", "1h", **as_user(lab, "ann"))
    queued = lab.call("reserve", "a", "--for", "1h", "--no-wait", **as_user(lab, "bob"))
    assert "waiting behind 1 job; the board is with ann@" in queued.stdout
    command = [BIN / "boardbench", "reserve", "a", "--for", "5m"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    bob = lab.spawn(command, **as_user(lab, "bob"), **pipes)
    assert "behind 1 job" in bob.stderr.readline()
    eve = lab.spawn(command, **as_user(lab, "eve"), **pipes)
    assert "behind 2 jobs" in eve.stderr.readline()
    eve.send_signal(signal.SIGINT)
    lab.call("reserve", "a", "--release", **as_user(lab, "ann"))
    assert "yours for 5 min" in bob.communicate(timeout=60)[0]
    assert "withdrawn" in eve.communicate(timeout=60)[0]
    assert (bob.returncode, eve.returncode, len(device(lab)["queue"])) == (0, 1, 1)


def test_this_machine_can_be_reserved(lab):
    lab.call("reserve", "local", "--for", "2m", **as_user(lab, "ann"))
    lab.callback(lab.call, "reserve", "local", "--release", "--force")
    assert device(lab)["board_holder"].startswith("ann@")
    run = lab.start_run(TINY_SUITE)
    run.wait_for("ann@")
    lab.call("reserve", "local", "--release", **as_user(lab, "ann"))
    run.finish()


@pytest.mark.parametrize("words", [[], ["--for", "5"], ["--for", "200h"], ["--force"]])
def test_a_reservation_needs_a_sensible_time(lab, words):
    assert "--" in lab.call("reserve", "local", *words, code=2).stderr


def test_revoking_ends_a_coordinators_job_and_shuts_it_out_for_good(lab):
    agent = lab.add_agent("a")
    ci, friend = grant(lab, "ci"), grant(lab, "friend")
    run = lab.start_run(ENDLESS_SUITE, ci)
    run.wait_for("a: measuring")
    assert device(lab)["queue"][0]["coordinator"] == "ci"
    assert 'did you mean "friend"' in lab.call("revoke", "freind", code=2).stderr
    assert "a: refuses them" in lab.call("revoke", "CI").stdout
    assert "were revoked" in run.finish(code=1).results[0]["reason"]
    wait_until(lambda: device(lab)["state"] == "idle", "the job to end")

    restart(agent)
    assert device(lab, ci, code=1)["state"] == "refused"
    assert device(lab, friend)["state"] == "idle"
    assert device(lab, grant(lab, "ci"))["state"] == "idle"
    assert device(lab, ci, code=1)["state"] == "refused"


def test_a_device_that_was_away_hears_of_a_revocation_at_the_next_contact(lab):
    agent = lab.add_agent("a")
    ci = grant(lab, "ci")
    lab.enroll("a", "127.0.0.1:1")
    assert "a: may still accept them" in lab.call("revoke", "ci", code=1).stdout
    assert device(lab, ci)["state"] == "idle"
    fleet = lab.dir / "fleet.toml"
    fleet.write_text(fleet.read_text().replace('"127.0.0.1:1"', f'"{agent.address}"'))
    device(lab)
    assert device(lab, ci, code=1)["state"] == "refused"


def test_revoking_main_replaces_the_labs_own_credentials(lab):
    lab.add_agent("a")
    copy = shutil.copytree(lab.dir, lab.root / "copy", ignore=shutil.ignore_patterns("ca.key"))
    lab.call("revoke", "main")
    assert device(lab)["state"] == "idle"
    assert device(lab, f"--lab={copy}", code=1)["state"] == "refused"


def test_a_granted_lab_can_neither_grant_nor_revoke(lab):
    lab.add_agent("a")
    ci = grant(lab, "ci")
    for words in (["grant", "more", "--out", "more"], ["revoke", "main"]):
        assert "no keys/ca.key" in lab.call(ci, *words, code=1).stderr
