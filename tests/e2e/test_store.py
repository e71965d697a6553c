"""The store as a file: shared, full, old and pruned."""

import contextlib
import json
import shutil
import sqlite3
import subprocess

import pytest
from harness import BIN, ENDLESS_SUITE, PATIENCE_S, SANITIZED, SOURCE, TINY_SUITE


def listed(lab):
    return json.loads(lab.call("runs", "--json").stdout)["runs"]


def query(path, text):
    with contextlib.closing(sqlite3.connect(path)) as store:
        return store.execute(text).fetchall()


def test_coordinators_share_a_lab_from_its_first_moment(lab):
    runs = [lab.start_run(TINY_SUITE, "--share-board", "--label", f"r{i}") for i in range(4)]
    while any(run.process.poll() is None for run in runs):
        lab.call("prune", "--older-than", "1d")
    for i, run in enumerate(runs):
        stored = json.loads(lab.call("report", f"r{i}", "--format", "json").stdout)
        assert stored["results"] == run.finish().results
    (history,) = json.loads(lab.call("history", "--json").stdout)["history"]
    assert len(history["runs"]) == 4
    assert query(lab.dir / "results.db", "PRAGMA integrity_check") == [("ok",)]


def test_prune_spares_what_is_labelled_or_running_and_frees_the_rest(lab):
    lab.run(TINY_SUITE, "--label", "release")
    doomed = lab.run("min_rounds = 40\n" + TINY_SUITE).json["run_id"]
    going = lab.start_run(ENDLESS_SUITE)
    going.wait_for("Run ")
    assert "Would delete 1 run" in lab.call("prune", "--keep", "0", "--dry-run").stdout
    assert len(listed(lab)) == 3

    said = lab.call("prune", "--keep", "0", "--unfinished").stdout
    assert doomed in said
    assert "Spared 1 labelled run" in said
    assert "Spared 1 run that another" in said
    assert [run.get("label") for run in listed(lab)] == [None, "release"]
    going.process.terminate()
    going.finish(1)

    store = lab.dir / "results.db"
    before = store.stat().st_size
    lab.call("prune", "latest", "release")
    assert store.stat().st_size < before
    for table in ("runs", "jobs", "events", "observations"):
        assert query(store, f"SELECT count(*) FROM {table}") == [(0,)]


def test_a_store_of_schema_1_is_migrated_and_gains_its_history(lab):
    run = lab.run(TINY_SUITE)
    store = lab.dir / "results.db"
    source = store.rename(lab.root / "source.db")
    with contextlib.closing(sqlite3.connect(store)) as old:
        old.executescript((SOURCE / "coordinator/store/schema.sql").read_text())
        old.execute("ATTACH ? AS source", [str(source)])
        for table in ("runs", "jobs", "events"):
            columns = ", ".join(row[1] for row in old.execute(f"PRAGMA main.table_info({table})"))
            old.execute(f"INSERT INTO main.{table} SELECT {columns} FROM source.{table}")
        old.commit()
        old.execute("PRAGMA main.user_version = 1")

    (history,) = json.loads(lab.call("history", "--json").stdout)["history"]
    assert [one["median_s"] for one in history["runs"]] == [run.results[0]["median_s"]]
    assert json.loads(lab.call("report", "--format", "json").stdout) == run.json
    assert query(store, "PRAGMA user_version") == [(3,)]
    assert "Deleted 1 run" in lab.call("prune", "latest").stdout


def test_no_command_touches_a_newer_store(lab):
    lab.dir.mkdir()
    store = lab.dir / "results.db"
    query(store, "PRAGMA user_version = 99")
    before = store.read_bytes()
    for command in (["history"], ["prune", "--keep", "0"], ["compare", "a", "b"], ["resume"]):
        assert "newer boardbench" in lab.call(*command, code=1).stderr
    assert store.read_bytes() == before


# The lab is a small file system of its own, which only this script sees.
FULL_DISK = """
step() { name=$1; shift; "$@" >"$name.out" 2>"$name.err"; echo $? >"$name.code"; }
mount -t tmpfs -o size=4m lab lab && cp -a kept/. lab || exit 1
head -c 4M /dev/zero >lab/filler
step listed "$0" runs --json
step reported "$0" report --format json
step refused "$0" run tiny.toml
truncate -s -200K lab/filler
step stopped "$0" run long.toml
rm lab/filler
step resumed "$0" resume --json
cp lab/results.db after.db
"""


@pytest.mark.skipif(SANITIZED, reason="slow")
def test_a_full_disk_is_a_clear_error_and_the_run_can_be_resumed(lab):
    unshare = ["unshare", "--map-root-user", "--mount"]
    if not shutil.which("unshare") or subprocess.call([*unshare, "true"]) != 0:
        pytest.skip("needs user namespaces")
    lab.add_agent("board")
    before = lab.run(TINY_SUITE).json
    lab.write("tiny.toml", TINY_SUITE)
    # These rounds outgrow the free space, however few commits they come in.
    lab.write("long.toml", "min_rounds = 600\nmax_rounds = 600\n" + TINY_SUITE)
    shutil.copytree(lab.dir, lab.root / "kept")
    script = lab.spawn([*unshare, "sh", "-c", FULL_DISK, BIN / "boardbench"])
    assert script.wait(PATIENCE_S) == 0

    def step(name, code):
        said = (lab.root / f"{name}.err").read_text()
        assert int((lab.root / f"{name}.code").read_text()) == code, said
        return said if code else json.loads((lab.root / f"{name}.out").read_text())

    assert [run["run_id"] for run in step("listed", 0)["runs"]] == [before["run_id"]]
    assert step("reported", 0)["results"] == before["results"]
    assert "the disk is full" in step("refused", 1)
    assert "the disk is full" in step("stopped", 1)
    assert "boardbench resume" in step("stopped", 1)
    assert len(step("resumed", 0)["results"][0]["rounds"]) == 600
    grown = (lab.root / "after.db").stat().st_size - (lab.root / "kept/results.db").stat().st_size
    assert grown > 200 * 1024
    assert query(lab.root / "after.db", "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.skipif(SANITIZED, reason="it needs preloading")
def test_a_used_up_quota_is_a_full_disk_too(lab):
    lab.add_agent("board")
    before = lab.run(TINY_SUITE).json
    left = lab.run(TINY_SUITE, "--detach").stdout.strip()
    lab.write("shadow/full", "")
    lab.write("shadow/quota", "")
    over_quota = lab.environment | {
        "LD_PRELOAD": str(BIN.parent / "tests/libfault_shim.so"),
        "FAULT_DISK": str(lab.dir),
        "FAULT_SHADOW": str(lab.root / "shadow"),
    }
    assert "the disk is full" in lab.call("resume", left, env=over_quota, code=1).stderr
    shown = lab.call("report", before["run_id"], "--format", "json", env=over_quota)
    assert json.loads(shown.stdout)["results"] == before["results"]
    assert json.loads(lab.call("resume", left, "--json").stdout)["results"][0]["status"] == "ok"
