"""One machine, through its private agent."""

import contextlib
import json
import os
import pty
import re
import signal
import sqlite3
import subprocess

import pytest
from harness import (
    BIN,
    BRIEF,
    ENDLESS_SUITE,
    TINY_CASE,
    TINY_SUITE,
    Gate,
    descendants,
    is_alive,
    wait_until,
)


def case(workload, **keys):
    lines = [f"{key} = {json.dumps(value)}\n" for key, value in keys.items()]
    return f'[[case]]\nworkload = "{workload}"\nbackend = "cpu"\n' + "".join(lines)


def runner_of(run):
    def find():
        return [p for p, name in descendants(run.process.pid).items() if "boardbench-run" in name]

    return wait_until(find, "a runner")[0]


def test_default_linreg_reaches_the_published_result_and_is_reported(lab):
    run = lab.run(BRIEF + case("linreg"))
    result = run.result(device="local", workload="linreg", backend="cpu", status="ok")
    published = {"w0": 4.765114, "b": 2.123778, "r2": 0.994371, "rms": 0.119845}
    assert {k: result["metrics"][k] for k in published} == pytest.approx(published, abs=1e-4)
    assert result["verified"] is True
    assert 0 < result["ci_low_s"] <= result["median_s"] <= result["ci_high_s"]
    assert len(result["rounds"]) >= 6
    assert all(round_["samples_s"] for round_ in result["rounds"])
    assert {"start", "init", "setup", "first"} <= set(result["phases_s"])
    assert result["details"]["isa"] in {"sse2", "avx2", "avx512", "neon"}
    assert "linreg" in run.stdout and "\x1b" not in run.stdout + run.stderr
    assert "linreg" in (run.out / "report.html").read_text()
    assert not any((lab.dir / "local").iterdir())


def test_stored_runs_are_listed_and_render_as_they_did(lab):
    first = lab.run(TINY_SUITE, "--json")
    second = lab.run(TINY_SUITE)
    assert json.loads(first.stdout) == first.json
    assert first.results[0]["case_id"] == second.results[0]["case_id"]

    listed = json.loads(lab.call("runs", "--json").stdout)["runs"]
    assert [(r["run_id"], r["ok"]) for r in listed] == [
        (second.json["run_id"], 1),
        (first.json["run_id"], 1),
    ]
    for name in ("latest~1", first.json["run_id"][:-1]):
        assert json.loads(lab.call("report", name, "--format", "json").stdout) == first.json
    lab.call("report", "--out", "again.html")
    assert (lab.root / "again.html").read_text() == (second.out / "report.html").read_text()
    assert "names no run" in lab.call("report", "latest~2", code=2).stderr
    assert "several runs" in lab.call("report", "2", code=2).stderr


def test_a_store_from_a_newer_release_is_refused_untouched(lab):
    lab.run(TINY_SUITE)
    with contextlib.closing(sqlite3.connect(lab.dir / "results.db")) as store:
        assert store.execute("PRAGMA user_version").fetchone() == (3,)
        store.execute("PRAGMA user_version = 99")
    before = (lab.dir / "results.db").read_bytes()
    assert "upgrade boardbench" in lab.run(TINY_SUITE, code=1).stderr
    assert (lab.dir / "results.db").read_bytes() == before


def test_however_a_table_was_saved_it_gives_the_clean_result(lab):
    rows = [(i / 8, 3 * i / 8 - 1 + (i % 3) / 16) for i in range(24)]
    clean = "x,y\n" + "".join(f"{x},{y}\n" for x, y in rows)
    excel = "My data\r\n\r\n" + clean.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    lab.write("clean.csv", clean)
    lab.write("excel.csv", excel.encode("utf-16"))
    tables = ["clean.csv", "excel.csv"]
    run = lab.run(
        BRIEF
        + case("linreg", data=tables, learning_rate=0.01, steps=3000)
        + case("mlp_kfold", data=tables, epochs=1, width=8)
    )
    for a, b in (run.results[:2], run.results[2:]):
        assert (a["input_digest"], a["metrics"]) == (b["input_digest"], b["metrics"])
    assert run.results[0]["metrics"]["w0"] == pytest.approx(3, abs=0.02)


def test_unscaled_tables_get_advice_that_fits(lab):
    lab.write("prices.csv", "".join(f"{50 + i},{300000 + 2000 * i}\n" for i in range(40)))
    lab.write("dated.csv", "".join(f"{i},{1700000000 + 86400 * i},{i}\n" for i in range(100)))
    run = lab.run(BRIEF + case("linreg", data=["prices.csv", "dated.csv"]), code=1)
    assert "poor_fit" in [warning["kind"] for warning in run.json["warnings"]]
    assert "feature 2 are too large" in run.result(status="failed")["reason"]


def test_a_case_too_large_is_unsupported_and_fails_only_where_required(lab):
    suite = TINY_SUITE + case("matmul", n=900000)
    result = lab.run(suite).result(workload="matmul", status="unsupported")
    assert re.search(r"needs [\d.]+ TiB of memory and the device has [\d.]+ .iB", result["reason"])
    assert "median_s" not in result
    assert "--require" in lab.run(suite, "--require", "local", code=1).stderr


def test_divergence_is_reported_as_that_in_valid_json(lab):
    run = lab.run(TINY_SUITE + case("linreg", learning_rate=1e30, steps=50), code=1)
    assert "diverged" in run.result(workload="linreg", status="failed")["reason"]
    assert run.result(workload="vector_add")["status"] == "ok"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_cancels_the_job_and_reports_what_was_measured(lab, stop):
    run = lab.start_run(ENDLESS_SUITE, start_new_session=True)
    lab.wait_for_rounds(1)
    helpers = descendants(run.process.pid)
    os.killpg(run.process.pid, stop)
    result = run.finish(code=1).result(status="cancelled")
    assert result["rounds"] and result["median_s"] > 0
    assert (run.out / "report.html").exists()
    assert helpers and not any(map(is_alive, helpers))


def test_nothing_outlives_a_killed_coordinator_and_the_lab_still_works(lab):
    run = lab.start_run(ENDLESS_SUITE)
    lab.wait_for_rounds(1)
    (socket,) = re.findall(r"unix:(\S+)", next(lab.dir.glob("local/*/agent.log")).read_text())
    helpers = {runner_of(run), *descendants(run.process.pid)}
    run.process.kill()
    wait_until(lambda: not any(map(is_alive, helpers)), "the agent and runner to end")
    assert not os.path.exists(os.path.dirname(socket))
    (result,) = json.loads(lab.call("report", "--format", "json").stdout)["results"]
    assert result["status"] == "running" and result["rounds"]
    assert "`boardbench resume`" in result["reason"]
    lab.run(TINY_SUITE)


def test_a_local_agent_that_died_is_started_again_and_its_log_is_kept(lab):
    gate = Gate(lab)
    run = lab.start_run(gate.suite)
    lab.wait_for_rounds(1)
    (agent,) = [pid for pid, name in descendants(run.process.pid).items() if "-agen" in name]
    os.kill(agent, signal.SIGKILL)
    gate.open()
    assert "The local agent was killed by signal 9" in run.finish().stderr
    assert run.json["devices"][0]["agent_restarts"] == 1
    assert [path.name for path in lab.dir.glob("local/*")] == ["died.log"]


def test_a_run_needs_no_standard_descriptors(lab):
    run = lab.run(TINY_SUITE, preexec_fn=lambda: os.closerange(0, 3))
    assert run.results[0]["status"] == "ok"


def test_a_lab_that_cannot_be_written_can_be_read(lab):
    run = lab.run(TINY_SUITE)
    # Modes bind root too, once it has given up overriding them.
    confine = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    lab.dir.chmod(0o555)
    lab.callback(lab.dir.chmod, 0o755)
    command = [*confine, BIN / "boardbench", "report", "--format=json"]
    assert json.loads(subprocess.check_output(command, env=lab.environment)) == run.json


def test_a_hung_runner_fails_its_case_alone(lab):
    hung = case("linreg", steps=10**9, timeout="300ms")
    run = lab.run(TINY_SUITE + hung, code=1)
    assert "timeout of 300 ms" in run.result(workload="linreg", status="timeout")["reason"]
    assert run.result(workload="vector_add")["status"] == "ok"


def test_two_coordinators_share_a_new_lab(lab):
    runs = [lab.start_run(TINY_SUITE) for _ in range(2)]
    assert len({run.finish().json["run_id"] for run in runs}) == 2


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_live_progress_with_time_left(lab, no_color):
    master, terminal = pty.openpty()
    environment = lab.environment | {"TERM": "xterm", "NO_COLOR": no_color}
    suite = 'budget = "1500ms"\nprecision = "0%"\n' + TINY_CASE
    run = lab.start_run(suite, stdout=terminal, stderr=terminal, env=environment)
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError), open(master, "rb", buffering=0) as screen:
        while chunk := screen.read(4096):
            shown += chunk
    run.finish()
    assert re.search(rb"local +\[[#.]+\] 0/1 cases, about \d+ s left", shown)
    assert b"\x1b[1A" in shown
    assert bool(re.search(rb"\x1b\[[\d;]*m", shown)) == (not no_color)
