"""No command loses what the user made or measured."""

import importlib
import json
import re
import resource
import shutil
import zlib

import pytest
from harness import BRIEF, ENDLESS_SUITE, SANITIZED, SOURCE, TINY_SUITE, wait_until

FORMATS = ["text", "md", "html", "csv", "csv-samples", "csv-layers", "json", "junit", "gbench"]
FORMATS += ["prometheus"]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def run_ids(lab):
    return [run["run_id"] for run in json.loads(lab.call("runs", "--json").stdout)["runs"]]


def test_run_writes_beside_the_users_files_and_over_its_own(lab):
    suite = lab.write("s.toml", TINY_SUITE)
    data = lab.write("out/results.json", '{"schema": 1, "results": []}')
    lab.write("out/results-boardbench.json", "mine too")
    lab.write("out/report.html", "<!DOCTYPE html>\n<title>boardbench: my notes</title>")
    mine = contents(data.parent)
    for _ in range(2):
        said = lab.call("run", suite, "--out", "out").stderr
        assert "out/results.json is not boardbench's, so it stays" in said
        assert "Wrote out/report-boardbench.html and out/results-boardbench-2.json" in said
    assert mine.items() <= contents(data.parent).items()
    assert len(contents(data.parent)) == 5
    written = json.loads((data.parent / "results-boardbench-2.json").read_text())
    assert written["run_id"] == run_ids(lab)[0]
    assert json.loads(lab.call("report", "out", "--format", "json").stdout) == written
    onto = "--out", "out/results-boardbench-2.json"
    assert "which the report is made from" in lab.call("report", "out", *onto, code=2).stderr

    page = data.parent / "report-boardbench.html"
    page.write_text(page.read_text().replace("<main>", "<main><p>My conclusions</p>"))
    assert "report-boardbench-2.html" in lab.call("run", suite, "--out", "out").stderr
    assert "My conclusions" in page.read_text()


def test_report_replaces_a_report_of_any_format_and_nothing_else(lab):
    first = lab.run(TINY_SUITE)
    for name in FORMATS:
        for runs in ["latest"], [SOURCE / "tests/e2e/first_release_results.json", "latest"], []:
            lab.call("report", *runs, "--format", name, "--out", f"{name}.out")
        mine = lab.write(f"mine.{name}", "My notes\n" + (lab.root / f"{name}.out").read_text())
        before = mine.read_bytes()
        refusal = lab.call("report", "--format", name, "--out", mine, code=2).stderr
        assert "is not as boardbench wrote it" in refusal
        assert mine.read_bytes() == before
        lines = (lab.root / f"{name}.out").read_text().splitlines(keepends=True)
        for place in len(lines) // 2, len(lines):
            mine.write_text("".join([*lines[:place], "My notes\n", *lines[place:]]))
            lab.call("report", "--format", name, "--out", mine, code=2)
    assert not (lab.dir / "replaced").exists()
    lab.call("report", "--out", first.out / "report.html")

    for _ in range(2):
        lab.call("report", "--format", "svg", "--out", "charts")
    *others, last = sorted((lab.root / "charts").iterdir())
    last.write_text("<svg/>")
    for other in others:
        other.unlink()
    lab.call("report", "--format", "svg", "--out", "charts", code=2)
    assert contents(lab.root / "charts") == {last: b"<svg/>"}


def test_a_report_from_elsewhere_is_replaced_and_a_copy_kept(lab, other_lab):
    released = (SOURCE / "tests/e2e/first_release_results.json").read_text()
    edited = released.replace('  "results": [', '  "my notes": "keep",\n  "results": [')
    data = lab.write("out/results.json", edited)
    suite = lab.write("s.toml", TINY_SUITE)
    said = lab.call("run", suite, "--out", "out").stderr
    assert (lab.root / re.search("keeps a copy: (.*)", said)[1]).read_text() == edited != released
    for writer in other_lab, lab, lab:
        said = writer.call("run", suite, "--out", data.parent).stderr
        assert json.loads(data.read_text())["run_id"] == run_ids(writer)[0]
    assert "copy" not in said

    data.write_text(data.read_text().replace('  "results": [', '  "mine": 1,\n  "results": ['))
    assert "results-boardbench.json" in lab.call("run", suite, "--out", "out").stderr
    assert json.loads(data.read_text())["mine"] == 1


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (["grant", "ann"], "fleet.toml"),
        (["grant", "ann"], "keys/coordinator.key"),
        (["enroll", "pi", "--address", "127.0.0.1:1"], "ca.pem"),
        (["enroll", "pi", "--address", "127.0.0.1:1"], "agent.key"),
        (["models", "fetch", "--models", "."], "cat.bmp"),
    ],
)
def test_the_other_commands_refuse_before_they_do_anything(lab, command, name):
    lab.enroll("nano", "127.0.0.1:1")
    mine = lab.write(f"out/{name}", "# mine\n")
    before = contents(lab.dir)
    assert name in lab.call(*command, "--out", "out", code=2).stderr
    assert contents(lab.root / "out") == {mine: b"# mine\n"}
    assert contents(lab.dir) == before


def test_grant_renews_its_own_fleet_file_until_its_holder_edits_it(lab):
    lab.call("grant", "ann", "--out", "ann")
    fleet = lab.root / "ann/fleet.toml"
    for name in "nano", "pi":
        lab.enroll(name, "127.0.0.1:1")
        lab.call("grant", "ann", "--out", "ann")
        assert name in fleet.read_text()
    fleet.write_text(fleet.read_text() + "# edited\n")
    lab.call("grant", "ann", "--out", "ann", code=2)
    assert fleet.read_text().endswith("# edited\n")


def test_prune_takes_no_short_prefix(lab):
    run_id = lab.run(TINY_SUITE).json["run_id"]
    for number in "2", "5", run_id[:8]:
        assert f"did you mean `--keep {number}`?" in lab.call("prune", number, code=2).stderr
    assert run_ids(lab) == [run_id]
    lab.call("prune", run_id[:15])
    assert run_ids(lab) == []


def test_import_never_leaves_less_than_was_stored(lab, other_lab):
    whole = lab.run(TINY_SUITE).json

    def take(rounds, finished, code=0):
        document = json.loads(json.dumps(whole))
        del document["results"][0]["rounds"][rounds:]
        if not finished:
            del document["finished_unix_s"]
        other_lab.call("import", other_lab.write("r.json", json.dumps(document)), code=code)
        stored = json.loads(other_lab.call("report", "--format", "json").stdout)
        return len(stored["results"][0]["rounds"])

    assert take(4, finished=False) == 4
    assert take(2, finished=False) == 4
    assert take(3, finished=True, code=2) == 4
    assert take(5, finished=True) == 5
    assert take(1, finished=True) == 5


def test_a_full_journal_refuses_a_job_and_names_the_way_out(lab):
    lab.add_agent("board", "--max-journal", "64KiB")
    suite = lab.write("s.toml", TINY_SUITE.replace(BRIEF, "min_rounds = 1\nmax_rounds = 1\n"))
    accepted = []
    while (done := lab.call("run", suite, "--detach", code=(0, 1))).returncode == 0:
        accepted.append(done.stdout.strip())
        assert len(accepted) < 200
        wait_until(lambda: " idle " in lab.call("status").stdout, "the job to end")
    assert f"`boardbench resume {accepted[0]}`" in done.stderr
    discard = re.search(r"`boardbench (cancel [^`]*)`", done.stderr)[1].replace("DEVICE", "board")
    for run_id in accepted[1:]:
        lab.call("resume", run_id)
    lab.call(*discard.split())
    assert "discarded" in lab.call("resume", accepted[0], code=1).stdout
    lab.call("run", suite)


def test_the_unfinished_cases_of_a_live_run_are_running_or_queued(lab):
    lab.add_agent("board")
    running = lab.start_run(ENDLESS_SUITE)
    lab.wait_for_rounds(1)
    lab.run(TINY_SUITE, "--detach")
    for run, status in ("latest~1", "running"), ("latest", "queued"):
        for name in FORMATS:
            text = lab.call("report", run, "--format", name).stdout
            assert "cancelled" not in text.lower(), name
            is_empty = name == "csv-layers" or (name, status) == ("csv-samples", "queued")
            assert status in text or is_empty, name
        assert 'failures="0" errors="0" skipped="1"' in (
            lab.call("report", run, "--format", "junit").stdout
        )
    assert "Not collected" in lab.call("report", "latest").stdout
    lab.call("cancel", "latest~1")
    assert running.finish(code=1).results[0]["status"] == "cancelled"


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
    if not SANITIZED:
        resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))


@pytest.mark.parametrize(
    "text",
    [
        "a" + ".a" * 60_000 + " = 1",
        "[a" + ' . "a"' * 60_000 + "]",
        "[[case]]\nx = " + ("{a" + ".a" * 20 + " = ") * 200 + "1" + "}" * 200,
    ],
    ids=["key", "header", "both"],
)
def test_a_toml_key_without_end_is_refused(lab, text):
    refusal = lab.call("run", lab.write("s.toml", text), code=2, preexec_fn=capped).stderr
    assert "the limit of 32 levels" in refusal


def test_a_gzip_file_that_unpacks_to_gigabytes_is_refused_in_little_memory(lab):
    packer = zlib.compressobj(wbits=31)
    start = packer.compress(b"\0\0\x08\x01\xff\xff\xff\xff") + packer.flush(zlib.Z_FULL_FLUSH)
    mebibyte = packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    lab.write("inputs.gz", start + mebibyte * 4096)
    shutil.copy(SOURCE / "tests/coordinator/models/unet_int8.tflite", lab.root)
    arguments = "run", "unet_int8.tflite", "--set", "input=inputs.gz"
    refusal = lab.call(*arguments, code=2, preexec_fn=capped).stderr
    assert "unpacks to more than the limit of 256 MiB" in refusal


def test_models_replaces_only_the_files_that_it_wrote(lab, monkeypatch):
    monkeypatch.syspath_prepend(SOURCE / "coordinator/models/python")
    output_in = importlib.import_module("models_output").output_in
    folder = lab.root / "forms"

    def write(**files):
        with output_in(str(folder)) as output:
            for name, text in files.items():
                (output.staging / name).write_text(text)

    write(a="1", b="1")
    write(a="2")
    write(b="2")
    (folder / "a").write_text("edited")
    before = contents(folder)
    with pytest.raises(Exception, match="a is not as boardbench wrote it"):
        write(a="3", b="3")
    assert contents(folder) == before
    assert (folder / "b").read_text() == "2"
