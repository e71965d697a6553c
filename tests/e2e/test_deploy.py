"""The life of a deployed agent, against real sshd processes."""

import os
import re
import signal

import pytest
from deploying import agent_pid, agent_that_serves_with, release_of, traces, unsanitized
from harness import BIN, ENDLESS_SUITE, TINY_SUITE, Lab, descendants, wait_until


def outcomes(table):
    return dict(
        re.findall(r"(?m)^(\S+) +(installed|upgraded|updated|restarted|unchanged|failed)\b", table)
    )


def measured_on(run):
    return sorted(result["device"] for result in run.results if result["status"] == "ok")


def test_three_boards_are_deployed_measured_upgraded_and_removed(deployer, lab):
    names = ["coral", "nano", "xavier"]
    hosts = deployer.add(*names)
    fleet = lab.write("lab/fleet.toml", "# Shelf 2, by the window.\n")

    table = deployer.install(*hosts, options=["--tag", "shelf"])
    assert outcomes(table) == dict.fromkeys(names, "installed")
    assert {name: device["address"] for name, device in deployer.fleet.items()} == {
        host.name: f"{host.address}:{host.agent_port}" for host in hosts
    }
    assert measured_on(lab.run(TINY_SUITE, "--on", "shelf")) == names

    before = fleet.read_text(), [agent_pid(host) for host in hosts]
    assert outcomes(lab.call("deploy", "--all").stdout) == dict.fromkeys(names, "unchanged")
    assert (fleet.read_text(), [agent_pid(host) for host in hosts]) == before

    upgraded = deployer.call("deploy", "--all", "--bundles", deployer.bundle({"RELEASE": "2"}))
    assert outcomes(upgraded.stdout) == dict.fromkeys(names, "upgraded")
    assert [release_of(host) for host in hosts] == ["2"] * 3
    run = lab.run(TINY_SUITE)
    assert measured_on(run) == names
    assert f"job {run.json['run_id']}: finished" in deployer.call("logs", "nano").stdout

    deployer.call("remove", "shelf")
    assert [traces(host) for host in hosts] == [""] * 3
    assert fleet.read_text().strip() == "# Shelf 2, by the window."
    assert "xavier" in lab.call("report", run.json["run_id"]).stdout


STRANGELY = '--dir "$3" --credentials "$here/keys" --listen "$9"'


def strangers_agent(lab, script=f'exec "$here/real" serve {STRANGELY}'):
    """One that starts and listens, but with the credentials of another lab."""
    with Lab(lab.new_path("other")) as other:
        other.enroll("nano", "127.0.0.1:1")
    keys = {f"bin/keys/{f.name}": f.read_bytes() for f in (other.root / "agents/nano").iterdir()}
    return agent_that_serves_with(script) | keys


FAULTY = {
    "crashes": (lambda lab: agent_that_serves_with("exit 3"), "did not start"),
    "fails_its_check": (strangers_agent, "failed its check"),
    "cannot_run": (lambda lab: {"bin/boardbench-runner": "#!/no/such/loader"}, "does not run"),
    "is_damaged": (lambda lab: {"SHA256SUMS": f"{'0' * 64}  gone\n"}, "do not match"),
}


@unsanitized
@pytest.mark.parametrize("fault", FAULTY)
def test_an_agent_that_is_faulty_leaves_the_board_as_it_was(deployer, lab, fault):
    (host,) = deployer.add("nano")
    files, cause = FAULTY[fault]
    faulty = ["nano", f"--agent-port={host.agent_port}", "--bundles"]
    faulty.append(deployer.bundle(files(lab) | {"RELEASE": "faulty"}))

    assert cause in deployer.deploy(*faulty, code=1).stderr
    assert (traces(host), deployer.fleet) == ("", {})

    deployer.install(host, options=["--bundles", deployer.bundle({"RELEASE": "sound"})])
    fleet = deployer.fleet
    assert cause in deployer.deploy(*faulty, "--env", "A=1", code=1).stderr
    assert (release_of(host), deployer.fleet) == ("sound", fleet)
    assert len(host.sh(f"ls {host.prefix}/releases").split()) == 1
    assert measured_on(lab.run(TINY_SUITE)) == ["nano"]


@unsanitized
def test_an_upgrade_waits_for_the_running_job_and_holds_back_the_next(deployer, lab):
    (host,) = deployer.add("nano")
    deployer.install(host)
    running = lab.start_run(ENDLESS_SUITE)
    wait_until(lambda: deployer.states() == {"nano": "busy"}, "the job to start")
    old = agent_pid(host)

    upgrade, progress = deployer.start("nano", "--bundles", deployer.bundle({"RELEASE": "2"}))
    wait_until(lambda: "waiting for the running job" in progress.read_text(), "the wait")
    queued = lab.start_run(TINY_SUITE)
    queued.wait_for("queued behind")
    assert agent_pid(host) == old

    running.process.send_signal(signal.SIGINT)
    assert upgrade.wait() == 0, progress.read_text()
    assert measured_on(queued.finish()) == ["nano"]
    log = deployer.call("logs", "nano").stdout
    assert log.index(f"job {queued.json['run_id']}: finished") > log.rindex("is listening")


@unsanitized
@pytest.mark.parametrize("upgrading", [False, True])
@pytest.mark.parametrize("cut", ["ctrl-c", "lost link"])
def test_a_deploy_cut_short_after_the_switch_is_undone(deployer, cut, upgrading):
    (host,) = deployer.add("nano")
    if upgrading:
        deployer.install(host, options=["--bundles", deployer.bundle({"RELEASE": "old"})])
    slow = deployer.bundle(agent_that_serves_with("sleep 2") | {"RELEASE": "new"})
    deploy, progress = deployer.start("nano", f"--agent-port={host.agent_port}", "--bundles", slow)
    wait_until(lambda: release_of(host) == "new", "the switch")

    if cut == "ctrl-c":
        deploy.send_signal(signal.SIGINT)
    else:
        (ssh,) = descendants(deploy.pid)
        os.kill(ssh, signal.SIGKILL)
    assert deploy.wait() == 1, progress.read_text()
    if upgrading:
        wait_until(lambda: len(host.sh(f"ls {host.prefix}/releases").split()) == 1, "the way back")
        assert (release_of(host), deployer.states()) == ("old", {"nano": "idle"})
    else:
        wait_until(lambda: traces(host) == "", "the installer to clean up")
        assert deployer.fleet == {}


@unsanitized
def test_ctrl_c_while_waiting_leaves_the_job_running(deployer, lab):
    (host,) = deployer.add("nano")
    deployer.install(host)
    running = lab.start_run(ENDLESS_SUITE)
    wait_until(lambda: deployer.states() == {"nano": "busy"}, "the job to start")
    old = agent_pid(host)
    upgrade, progress = deployer.start("nano", "--env", "A=1")
    wait_until(lambda: "waiting for the running job" in progress.read_text(), "the wait")

    upgrade.send_signal(signal.SIGINT)
    assert upgrade.wait() == 1
    wait_until(lambda: len(host.sh(f"ls {host.prefix}/releases").split()) == 1, "the clean-up")
    assert (agent_pid(host), running.process.poll()) == (old, None)
    running.process.send_signal(signal.SIGINT)
    assert measured_on(lab.run(TINY_SUITE)) == ["nano"]


@unsanitized
def test_a_dry_run_shows_the_steps_and_changes_nothing(deployer, lab):
    (host,) = deployer.add("nano")
    shown = lab.call("deploy", "-F", deployer.site.config, "nano", "--dry-run")
    for step in ("copy the bundle", "enrol it as nano", "start the agent", "over gRPC"):
        assert step in shown.stderr
    assert "would be installed" in shown.stdout
    assert traces(host) == ""
    assert not lab.dir.exists()


@unsanitized
def test_deploying_again_repairs_a_damaged_agent(deployer):
    (host,) = deployer.add("nano")
    deployer.install(host)
    host.sh(f"echo rot >{host.prefix}/current/bundle/bin/boardbench-runner")
    assert outcomes(deployer.deploy("nano").stdout) == {"nano": "upgraded"}
    assert measured_on(deployer.lab.run(TINY_SUITE)) == ["nano"]


@unsanitized
def test_deploying_again_follows_a_board_to_its_new_address(deployer, lab):
    deployer.need_root()
    (host,) = deployer.add("nano")
    deployer.install(host)
    fleet = lab.dir / "fleet.toml"
    fleet.write_text(fleet.read_text().replace(host.address, "10.79.0.1"))
    deployer.deploy("nano")
    assert deployer.fleet["nano"]["address"] == f"{host.address}:7070"


@unsanitized
def test_deploying_again_restarts_an_agent_that_listens_but_does_not_serve(deployer):
    (host,) = deployer.add("nano")
    once = f'mv "$3/stuck" "$3/was" && exec "$here/real" serve {STRANGELY}'
    bundles = ["--bundles", deployer.bundle(strangers_agent(deployer.lab, once))]
    deployer.install(host, options=bundles)
    state = "/var/lib/boardbench-agent" if deployer.site.isolated else host.prefix / "state"
    host.sh(f"touch {state}/stuck; kill {agent_pid(host)}")
    wait_until(lambda: deployer.call("logs", "nano").stdout.count("is listening") == 2, "it")
    assert outcomes(deployer.deploy("nano", *bundles).stdout) == {"nano": "restarted"}
    assert deployer.states() == {"nano": "idle"}


@unsanitized
def test_settings_reach_the_agent_as_text_and_are_remembered(deployer):
    (host,) = deployer.add("nano")
    awkward = "a b'c\"d $(touch x) `e` \\ %n; é"
    settings = ["--env", f"ODD={awkward}", "--env", "PLAIN=1", "--python", "/bin/sh"]
    deployer.install(host, options=[*settings, "--allow-commands"])

    def agent(part):
        return host.sh(f"cat /proc/{agent_pid(host)}/{part}").split("\0")

    deployer.call("deploy", "--all", "--bundles", deployer.bundle({"RELEASE": "2"}))
    assert {f"ODD={awkward}", "PLAIN=1", "BOARDBENCH_PYTHON=/bin/sh"} <= set(agent("environ"))
    assert "--allow-commands" in agent("cmdline")

    deployer.deploy("nano", "--env", "PLAIN", "--no-allow-commands", "--python", "")
    assert not {"PLAIN=1", "BOARDBENCH_PYTHON=/bin/sh"} & set(agent("environ"))
    assert "--allow-commands" not in agent("cmdline")
    assert deployer.fleet["nano"]["env"] == [f"ODD={awkward}"]


@unsanitized
def test_the_log_can_be_followed(deployer, lab):
    deployer.install(*deployer.add("nano"))
    shown = lab.new_path("followed")
    with shown.open("w") as out:
        logs = lab.spawn([BIN / "boardbench", "logs", "nano", "-f", *deployer.sudo], stdout=out)
    wait_until(lambda: "is listening" in shown.read_text(), "the old lines")
    run_id = lab.run(TINY_SUITE).json["run_id"]
    wait_until(lambda: run_id in shown.read_text(), "the new lines")
    logs.send_signal(signal.SIGINT)
    assert logs.wait() == 0


@unsanitized
def test_a_second_coordinator_can_measure_and_upgrade_but_not_enrol(deployer, lab):
    nano, spare = deployer.add("nano", "spare")
    deployer.install(nano)
    theirs = lab.new_path("ci")
    lab.call("grant", "ci", "--out", theirs)
    assert not (theirs / "keys/ca.key").exists()
    key = "keys/coordinator.key"
    assert (theirs / key).read_text() != (lab.dir / key).read_text()

    assert measured_on(lab.run(TINY_SUITE, "--lab", theirs)) == ["nano"]
    deployer.deploy("--all", "--lab", theirs, "--bundles", deployer.bundle({"RELEASE": "2"}))
    assert release_of(nano) == "2"
    assert "cannot issue credentials" in deployer.deploy("spare", "--lab", theirs, code=1).stderr
    assert traces(spare) == ""
    assert "a lab of its own" in lab.call("grant", "ci", "--out", lab.dir, code=2).stderr


@unsanitized
def test_the_power_service_is_installed_only_while_it_is_allowed(deployer):
    deployer.need_root()
    (host,) = deployer.add("nano")
    wants_a_mode = 'power_mode = "5W"\n' + TINY_SUITE

    deployer.install(host, options=["--allow-sensors"])
    assert "--allow-power-control" in deployer.lab.run(wants_a_mode).results[0]["reason"]
    deployer.deploy("nano", "--allow-power-control")
    assert "no nvpmodel power modes" in deployer.lab.run(wants_a_mode).results[0]["reason"]
    assert host.sh("systemctl show --value -p ActiveState -p User boardbench-power").split() == [
        "active"
    ]

    deployer.deploy("nano", "--no-allow-power-control", "--no-allow-sensors")
    assert "boardbench-power" not in traces(host)
    deployer.deploy("nano", "--allow-power-control")
    deployer.call("remove", "nano")
    assert not traces(host)
