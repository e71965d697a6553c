"""What earlier versions stored, in tests/fixtures, opens whole."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from make_fixtures import FIXTURES, ROUNDS_IN_JOURNAL, ROUNDS_IN_STORE, counting_runner

# A better estimator or a clearer sentence may change the rest, but not its keys or types.
RECORDED = {"device", "name", "case_id", "workload", "backend", "params", "status", "input_digest"}


@pytest.fixture(params=sorted(FIXTURES.iterdir()), ids=lambda path: path.name)
def saved(request):
    return request.param


@pytest.fixture
def old_lab(lab, saved):
    lab.dir.mkdir()
    for name in "results.db", "fleet.toml":
        shutil.copy(saved / name, lab.dir)
    return lab


def shapes(value, path=""):
    """Each key's path, with the kind of its value."""
    if isinstance(value, dict):
        return {shape for key in value for shape in shapes(value[key], f"{path}.{key}")}
    if isinstance(value, list):
        return {shape for item in value for shape in shapes(item, f"{path}[]")}
    return {(path, "number" if type(value) in (int, float) else type(value).__name__)}


def recorded(document):
    return [
        {key: result.get(key) for key in RECORDED}
        | {"samples": [each["samples_s"] for each in result.get("rounds", [])]}
        for result in document["results"]
    ]


def report(lab, run):
    return json.loads(lab.call("report", run, "--format", "json").stdout)


def assert_whole(new, old):
    assert any(result["samples"] for result in recorded(old))
    assert (new["run_id"], recorded(new)) == (old["run_id"], recorded(old))
    assert shapes(old) - shapes(new) == set()


def seconds_of_rounds(document):
    (result,) = document["results"]
    return [each["samples_s"][0] for each in result["rounds"]]


def test_the_store_gives_all_that_was_exported_from_it(old_lab, saved):
    old = json.loads((saved / "results.json").read_text())
    assert_whole(report(old_lab, old["run_id"]), old)
    assert len(json.loads(old_lab.call("runs", "--json").stdout)["runs"]) == 2


def test_the_export_is_imported_whole_and_compared(lab, saved):
    old = json.loads((saved / "results.json").read_text())
    lab.call("import", saved / "results.json")
    assert_whole(report(lab, "latest"), old)
    done = lab.call("compare", saved / "results.json", "latest", "--json", code=(0, 1))
    ratios = [change["ratio"] for change in json.loads(done.stdout)["changes"] if "ratio" in change]
    assert [ratio for ratio in ratios if ratio is not None] == [1] * 6


def test_an_unfinished_run_goes_on_from_the_store_and_the_journal(old_lab, saved):
    assert seconds_of_rounds(report(old_lab, "latest")) == [*range(1, ROUNDS_IN_STORE + 1)]
    shutil.copytree(saved / "journal", old_lab.root / "agents/interrupted/journal")
    old_lab.add_agent("interrupted", "--runner", counting_runner(old_lab, 101))
    old_lab.call("resume")
    expected = [*range(1, ROUNDS_IN_JOURNAL + 1), 101, 102]
    assert seconds_of_rounds(report(old_lab, "latest")) == expected


def test_a_store_from_a_newer_version_is_refused_untouched(old_lab):
    store = old_lab.dir / "results.db"
    with closing(sqlite3.connect(store)) as database:
        database.execute("PRAGMA user_version = 1000")
    before = store.read_bytes()
    for command in "runs", "report", "resume":
        assert "newer" in old_lab.call(command, code=(1, 2)).stderr
    assert store.read_bytes() == before
