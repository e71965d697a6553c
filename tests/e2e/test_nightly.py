"""`nightly` and its systemd units, on commands that report the times which the test dictates."""

import hashlib
import json
import re
import shutil
import signal
import subprocess

import pytest
from harness import BIN, PATIENCE_S, SANITIZED, SOURCE, Gate, descendants, is_alive, wait_until
from hosts import Site, run, why_no_hosts, why_no_namespaces
from serving import serve

UNITS = SOURCE / "deploy/systemd"
TOP = "min_rounds = 6\nmax_rounds = 6\n"


def case(name, script, more=""):
    command = json.dumps(["sh", "-c", script])
    return (
        f'[[case]]\nname = "{name}"\nworkload = "command"\ncommand = {command}\nruns = 1\n'
        f"time = 'took'\nmetrics.took = 'took (\\d+)'\n{more}"
    )


class Nights:
    """A case named `fit_pi` runs on the board `pi`; one with no such end, on `local`."""

    def __init__(self, lab, *arguments):
        self.lab = lab
        self.arguments = arguments
        self.ids = []

    def run(self, code, *arguments, **seconds):
        """A list of times is taken in turn."""
        suite = TOP
        for name, times in seconds.items():
            turns = times * 9 if isinstance(times, list) else [times] * 9
            path = self.lab.write(f"times/{name}", "".join(f"took {one}\n" for one in turns))
            on = name.partition("_")[2] or "local"
            suite += case(name, f"head -n 1 {path}; sed -i 1d {path}", f'on = "{on}"\n')
        self.lab.write("suite.toml", suite)
        done = self.lab.call("nightly", "suite.toml", *self.arguments, *arguments, code=code)
        self.ids.append(re.search(r"^Night (\S+): \w+\.\n\Z", done.stdout, re.M)[1])
        return done.stdout

    def accept(self, said):
        """As the night's own message has it."""
        self.lab.call(*re.search(r"`boardbench (nightly --accept \S+)`", said)[1].split())


def stored(lab):
    return {one["run_id"] for one in json.loads(lab.call("runs", "--json").stdout)["runs"]}


def remembered(lab):
    (path,) = lab.dir.glob("nights/*.json")
    return json.loads(path.read_text())


def outcomes(lab):
    return [night["outcome"] for night in remembered(lab)["nights"]]


def results(lab, name):
    return json.loads(lab.call("report", name, "--format", "json").stdout)["results"]


def test_a_regression_fails_until_it_is_mended_or_accepted(lab):
    mine = lab.write("report.html", "my own")
    nights = Nights(lab)
    assert "Not gated: no earlier night" in nights.run(0, fit=100)
    assert "Passed: no case is worse by more than 5.0%" in nights.run(0, fit=100)
    for _ in range(2):
        assert f"old  {nights.ids[1]}" in nights.run(3, fit=200)
    nights.run(0, fit=100)
    nights.accept(nights.run(3, fit=200))
    nights.run(0, fit=200)
    expected = "ungated passed regressed regressed passed regressed passed"
    assert outcomes(lab) == expected.split()
    assert remembered(lab)["version"] == 1
    assert mine.read_text() == "my own"
    assert [*lab.root.rglob("*.html"), *lab.root.rglob("results*.json")] == [mine]


def test_the_page_and_the_metrics_tell_of_a_regression_until_it_is_accepted(lab):
    nights = Nights(lab)
    for _ in range(4):
        nights.run(0, fit=100, calm=100)
    nights.run(3, fit=200, calm=100)
    nights.run(3, fit=200, calm=100)
    good, bad = nights.ids[3], nights.ids[5]
    with serve(lab) as page:
        for path in ("/", f"/runs/{bad}"):
            text = page.get(path).text
            assert re.search(r"Past the limit: fit on local \([^)]+\)\. <a", text)
            assert f"/compare?old={good}&amp;new={bad}" in text
        assert "The last night of “nightly” did not pass." in page.get("/").text
        listed = re.findall(">(ungated|passed|regressed)<", page.get("/runs").text)
        assert listed == ["regressed"] * 2 + ["passed"] * 3 + ["ungated"]
        assert "\nboardbench_regression_ratio{" in page.get("/metrics").text
        lab.call("nightly", "--accept", nights.ids[4])
        assert "\nboardbench_regression_ratio{" not in page.get("/metrics").text
        nights.run(0, fit=200, calm=100)
        assert "did not pass" not in page.get("/").text


def test_a_case_that_broke_is_named_with_its_status(lab):
    nights = Nights(lab)
    nights.run(0, fit=100)
    nights.run(1, fit="long")
    first, _ = remembered(lab)["nights"][1]["remarks"]
    assert first["text"] == "No longer ok: fit on local (failed)."


def test_a_night_without_a_result_fails(lab):
    lab.add_agent("pi")
    assert "no result is ok" in Nights(lab).run(1, fit_pi=100)
    assert outcomes(lab) == ["failed"]


def test_a_changed_case_is_told_from_its_namesake_and_the_commit_is_the_suites(lab):
    def commit_in(folder):
        git = ["git", "-C", folder, "-c", "user.name=t", "-c", "user.email=t@example.invalid"]
        for step in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", folder.name]):
            subprocess.run([*git, *step], check=True)
        return subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()

    suite = lab.write("project/suite.toml", "")
    commit_in(lab.root)
    commit = commit_in(suite.parent)
    ids = []
    for script in ("echo took 1", "echo took 3"):
        suite.write_text(TOP + case("fit", script))
        lab.call("nightly", suite)
        ids.append(results(lab, commit)[0]["case_id"])
    shown = re.findall(r"^fit \((\w+), last ", lab.call("history").stdout, re.M)
    assert sorted(shown) == sorted(ids)


def test_a_noisy_case_and_a_changed_suite_leave_the_rest_gated(lab):
    nights = Nights(lab)
    # With one fast round, it is undecided whichever rounds the reference kernel finds calm.
    noisy = [130, 130, 60, 130, 130, 130]
    nights.run(0, fit=200, noisy=noisy, gone=100)
    said = nights.run(4, fit=100, noisy=noisy, added=100)
    assert re.search("Not judged: 1 result of the night before.*: gone on local", said)
    nights.run(0, "--allow-undecided", fit=100, noisy=noisy)
    said = nights.run(3, fit=150, noisy=noisy, added=150, gone=150)
    assert "Failed: 3 cases slower" in said
    assert set(re.findall(r"^(?:old |The old run is) (\S+)", said, re.M)) == set(nights.ids[:3])
    assert outcomes(lab) == ["ungated", "undecided", "undecided", "regressed"]


def test_a_case_that_leaves_is_mentioned_even_if_its_reference_was_deleted(lab):
    nights = Nights(lab)
    nights.run(0, gone=100)
    (gone,) = results(lab, "nightly")
    lab.call("prune", nights.ids[0])
    assert re.search(f"Not judged: .*: {gone['case_id']} on local", nights.run(0, fit=100))


def test_small_steps_add_up_from_the_fastest_level(lab):
    nights = Nights(lab)
    for seconds in (2000, 1000, 1015, 1030, 1045, 1060, 1075):
        nights.run(0, fit=seconds)
    said = nights.run(3, fit=1090)
    assert f"have added up:\n\nold  {nights.ids[1]}" in said
    nights.accept(nights.run(3, fit=1090))
    nights.run(0, fit=1090)


def test_a_board_that_is_down_keeps_its_reference_and_blinds_no_other(lab):
    board = lab.add_agent("pi", "--allow-commands")
    nights = Nights(lab, "--on", "local,pi", "--keep", "1", "--reconnect-for", "0")
    nights.run(0, fit=200, fit_pi=100)
    board.process.terminate()
    board.process.wait(PATIENCE_S)
    nights.run(1, fit=100, fit_pi=100)
    nights.run(0, "--allow-unreachable", "1", fit=100, fit_pi=100)
    nights.accept(nights.run(3, fit=150, fit_pi=100))
    board.start()
    said = nights.run(3, fit=150, fit_pi=150)
    assert re.search(r"^fit_pi +pi .*FAILS$", said, re.M)
    assert "Failed: 1 case slower" in said
    assert stored(lab) == {nights.ids[0], *nights.ids[-2:]}


def test_pruning_spares_references_and_the_runs_of_others(lab):
    lab.write("other.toml", TOP + case("other", "echo took 1"))
    lab.call("run", "other.toml", "--label", "nightly")
    (persons,) = stored(lab)
    weekly = Nights(lab, "--label", "weekly")
    weekly.run(0, fit=1)
    nights = Nights(lab, "--keep", "1")
    for code, seconds in [(0, 100), (0, 100), (3, 200), (3, 200)]:
        nights.run(code, fit=seconds)
    references = {*weekly.ids, *nights.ids[:2]}
    assert stored(lab) == {persons, nights.ids[3], *references}
    assert "not one that" in lab.call("nightly", "--accept", persons, code=2).stderr

    assert "Spared 3 runs that `nightly`" in lab.call("prune", "--keep=0", "--labelled").stdout
    assert stored(lab) == references
    lab.call("prune", nights.ids[1])
    assert f"old  {nights.ids[0]}" in nights.run(3, fit=200)
    lab.call("prune", nights.ids[0])
    nights.run(4, fit=200)
    said = nights.run(4, fit=200)
    assert "the reference has been deleted for fit on local" in said
    nights.accept(said)
    nights.run(0, fit=200)


def start_held(lab, gate, *arguments):
    lab.write("held.toml", gate.suite)
    process = lab.spawn([BIN / "boardbench", "nightly", "held.toml", *arguments])
    lab.wait_for_rounds(3)
    return process


@pytest.mark.parametrize("on", ["pi", "local"])
def test_a_killed_night_is_collected_by_the_next_and_two_never_overlap(lab, on):
    board = lab.add_agent("pi", "--allow-commands")
    process = start_held(lab, Gate(lab), "--on", on)
    assert "is still running" in lab.call("nightly", "held.toml", code=1).stderr
    orphans = descendants(process.pid)
    with serve(lab) as page:
        assert "\nboardbench_nightly_outcome{" not in page.get("/metrics").text
        process.kill()
        process.wait()
        assert 'outcome="failed"} 1' in page.get("/metrics").text
        assert "It was killed" in page.get("/").text
    # An agent that is just leaving may miss the cancel, which then waits another night.
    wait_until(lambda: not any(map(is_alive, orphans)), "its local agent to leave")
    (killed,) = stored(lab)
    assert f"resume {killed}` first" in lab.call("nightly", "--accept", killed, code=2).stderr

    nights = Nights(lab, "--on", "local")
    if on == "pi":
        board.process.kill()
        board.process.wait()
        nights.run(0, "--keep", "1", fit=100)
        board.start()
    nights.run(0, fit=100)
    assert outcomes(lab)[0] == "failed"
    (result,) = results(lab, killed)
    assert (result["status"], len(result["rounds"])) == ("cancelled", 3)
    (device,) = json.loads(lab.call("status", "--json").stdout)["devices"]
    assert not device.get("queue")
    assert not list(lab.dir.glob("local/2*"))


def test_a_stopped_night_is_no_reference_even_where_it_finished(lab):
    lab.add_agent("pi", "--allow-commands")
    gate = Gate(lab)
    gate.suite += 'on = "local"\n' + case("fit", "echo took 1", 'on = "pi"\n')
    process = start_held(lab, gate, "--on", "local,pi")
    wait_until(lambda: results(lab, "nightly")[-1]["status"] == "ok", "the other board")
    process.send_signal(signal.SIGTERM)
    assert process.wait(PATIENCE_S) == 1
    assert (outcomes(lab), remembered(lab)["references"]) == (["failed"], [])


def test_a_night_ends_at_its_deadline(lab):
    lab.write("held.toml", Gate(lab).suite)
    lab.call("nightly", "held.toml", "--deadline", "0.5s", code=1)
    assert results(lab, "nightly")[0]["status"] == "timeout"
    assert (outcomes(lab), remembered(lab)["references"]) == (["failed"], [])


def test_a_memory_of_version_1_is_read_whole(lab):
    lab.write("time", "took 100")
    lab.write("suite.toml", TOP + case("fit", f"cat {lab.root}/time"))
    case_id = lab.run("suite.toml").results[0]["case_id"]
    (old,) = stored(lab)
    night = {"run": old, "started_unix_s": 1, "ended_unix_s": 2, "outcome": "undecided"}
    night |= {"accepted": True, "settled": True, "remarks": [{"text": "Why.", "reference": "r"}]}
    kept = {"device": "local", "case_id": case_id, "last_good": old, "anchor": old}
    absent = kept | {"device": "pi", "nights_left_out": 29}
    expired = kept | {"device": "sold", "nights_left_out": 30}
    memory = {"version": 1, "label": "nightly", "nights": [night]}
    name = hashlib.sha256(b"nightly").hexdigest()[:16]
    lab.write(
        f"lab/nights/{name}.json", json.dumps(memory | {"references": [kept, absent, expired]})
    )
    lab.write("time", "took 200")
    lab.call("nightly", "suite.toml", code=3)
    assert remembered(lab)["nights"][0] == night
    assert remembered(lab)["references"] == [kept, absent | {"nights_left_out": 30}]


def test_bad_settings_and_an_unreadable_memory_start_no_night(lab):
    for option in ["--keep=0", "--fail-above=5", "--deadline=soon", "--label=latest", "no.toml"]:
        lab.call("nightly", option, code=2)
    for option in ["--fail-above", "--deadline", "--label", "--accept"]:
        lab.call("nightly", option, "", code=2)
    assert not list(lab.dir.glob("nights/*.json"))
    Nights(lab).run(0, fit=1)
    (path,) = lab.dir.glob("nights/*.json")
    for text, complaint in [('{"version": 2}', "newer boardbench"), ('{"version": 1', "damaged")]:
        path.write_text(text)
        assert complaint in lab.call("nightly", "suite.toml", code=1).stderr
        assert path.read_text() == text
    assert len(stored(lab)) == 1


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_systemd_finds_no_fault_in_the_units(tmp_path):
    done = subprocess.run(
        ["systemd-analyze", "--user", "verify", *UNITS.glob("boardbench-*")],
        env={"XDG_RUNTIME_DIR": tmp_path, "HOME": tmp_path},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")


@pytest.fixture
def host(tmp_path):
    """Where `me` has a lingering systemd, and the programs as from the tarball."""
    if SANITIZED:
        pytest.skip("it exercises the units, not the C++")
    if reason := why_no_hosts() or why_no_namespaces():
        pytest.skip(reason)
    with Site(tmp_path / "site") as site:
        (made,) = site.add("desk")
        prefix = f"/proc/{made.pid}/root/opt/unpacked"
        run("mkdir", "-p", f"{prefix}/share/systemd")
        run("cp", "-rL", BIN, f"{prefix}/bin")
        run("cp", "-r", UNITS, f"{prefix}/share/systemd/user")
        # As user@.service, which needs logind.
        made.sh(
            "chmod -R a+rX /opt/unpacked; install -d -o me /run/me\n"
            "until systemd-run --quiet --uid=me -p Type=notify -p Delegate=yes"
            " -E XDG_RUNTIME_DIR=/run/me /usr/lib/systemd/systemd --user; do sleep 0.1; done"
        )
        yield made


def test_the_units_run_a_night_and_the_page_as_the_labs_owner(host):
    def as_me(script):
        return host.ssh(f"set -e; export XDG_RUNTIME_DIR=/run/me\n{script}")

    def ask(unit, key):
        return as_me(f"systemctl --user show --value -p {key} boardbench-{unit}").strip()

    def page(path):
        fetch = (
            f"import urllib.request as u; print(u.urlopen('http://127.0.0.1:7481{path}').read())"
        )
        return as_me(f'/usr/bin/python3 -c "{fetch}" || true')

    # It tells how it is scheduled and confined, and stays while `hold` does.
    script = (
        "cd /home/me; (nice; id -un; grep -E '^(NoNewPrivs|Seccomp):' /proc/self/status) >seen.new;"
        " mv seen.new seen; while [ -e hold ]; do touch held; sleep 0.1; done; cat time"
    )
    settings = (UNITS / "units.env").read_text()
    for name, value in {
        "BOARDBENCH_PROGRAM": "/opt/unpacked/bin/boardbench",
        "BOARDBENCH_LAB": "/home/me/my lab",
        "NIGHTLY_SUITE": "my suite.toml",
        "NIGHTLY_LABEL": "each night",
        "SERVE_LISTEN": "127.0.0.1:7481",
    }.items():
        settings, found = re.subn(f"#{name}=.*", f"{name}={value}", settings)
        assert found == 1
    as_me(
        "mkdir -p .config/boardbench; echo took 100 >time\n"
        f"cat >.config/boardbench/units.env <<'END'\n{settings}END\n"
        f"cat >'my suite.toml' <<'END'\n{TOP}{case('fit', script)}END\n"
        "systemctl --user link /opt/unpacked/share/systemd/user/boardbench-*\n"
    )
    assert [ask(unit, "ActiveState") for unit in ("nightly.timer", "serve")] == ["inactive"] * 2
    as_me("systemctl --user enable --now boardbench-nightly.timer boardbench-serve.service")
    assert "01:00:00" in ask("nightly.timer", "NextElapseUSecRealtime")

    as_me("systemctl --user start boardbench-nightly")
    shell = as_me("nice; id -un; grep -E '^(NoNewPrivs|Seccomp):' /proc/self/status")
    assert as_me("cat seen") == shell
    as_me("echo took 200 >time; systemctl --user start boardbench-nightly || true")
    assert (ask("nightly", "ActiveState"), ask("nightly", "ExecMainStatus")) == ("failed", "3")

    as_me("touch hold; systemctl --user start --no-block boardbench-nightly")
    wait_until(lambda: "held" in as_me("ls").split(), "the third night")
    wait_until(lambda: 'label="each night"' in page("/metrics"), "the page")
    as_me("systemctl --user stop boardbench-nightly")
    nights = json.loads(as_me("cat 'my lab'/nights/*.json"))["nights"]
    assert [night["outcome"] for night in nights] == ["ungated", "regressed", "failed"]
    assert "ended_unix_s" in nights[-1]
    assert as_me("find 'my lab/local' -mindepth 1") == ""
    as_me("systemctl --user stop boardbench-serve")
    assert (ask("serve", "Result"), ask("serve", "NRestarts")) == ("success", "0")
