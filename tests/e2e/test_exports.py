"""Exports as other programs read them, and runs that travel between labs."""

import csv
import io
import json
import re
import subprocess
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import cmarkgfm
import jsonschema
import pytest
from cmarkgfm.cmark import Options
from harness import BIN, SANITIZED, SOURCE, TINY_SUITE
from inferring import case, run_cases
from large_runs import adopt_imported_runs
from ml_environment import needs_ml

FIRST_RELEASE = SOURCE / "tests/e2e/first_release_results.json"
SCHEMA = SOURCE / "docs/results.schema.json"
FORMATS = ["text", "md", "csv", "csv-samples", "json", "junit", "gbench"]
SCRIPT = '<script>alert("x")</script> | ]]> `a` *b* [c](d)'


def made_up(format, *shape):
    """Strict decoding fails on bytes that are not UTF-8."""
    command = [BIN.parent / "tests/make_up_run", format, *shape]
    return subprocess.run(command, capture_output=True, check=True).stdout.decode()


def hostile(format):
    text = made_up(format, "devices=4", "cases=8", "failures", "hostile")
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)
    return text


def closed(schema):
    """Readers must allow new keys, but we must describe each that we write."""
    if isinstance(schema, dict):
        schema = {key: closed(value) for key, value in schema.items()}
        if schema.get("type") == "object" and "properties" in schema:
            schema.setdefault("additionalProperties", False)
    return schema


def validate(results):
    jsonschema.validate(results, closed(json.loads(SCHEMA.read_text())))


def assert_within(part, whole, path=""):
    if isinstance(part, dict):
        for key, value in part.items():
            assert key in whole, f"{path}/{key}"
            assert_within(value, whole[key], f"{path}/{key}")
    elif isinstance(part, list):
        for own, other in zip(part, whole, strict=True):
            assert_within(own, other, path)
    elif path.endswith(("/ci_low", "/ci_low_s")):
        # Intervals are computed anew, and allow for more than they did.
        assert 0 < whole <= part, path
    elif path.endswith(("/ci_high", "/ci_high_s")):
        assert whole >= part, path
    elif path == "comparisons/verdict":
        assert whole in (part, "tie"), path
    else:
        assert (type(part), part) == (type(whole), whole), path


def report(lab, *arguments, format="json"):
    return lab.call("report", *arguments, "--format", format).stdout


def test_an_imported_run_is_stored_once_and_reports_the_same(lab, other_lab):
    run = lab.run(TINY_SUITE, "--label", "before")
    validate(run.json)
    run_id = run.json["run_id"]
    assert other_lab.call("import", run.out / "results.json").stdout == (
        f"Imported run {run_id}: 1 case on 1 device.\n"
    )
    for either in (lab, other_lab):
        assert "already stored" in either.call("import", run.out).stdout
        assert len(json.loads(either.call("runs", "--json").stdout)["runs"]) == 1
    for format in FORMATS:
        assert report(other_lab, "before", format=format) == report(lab, format=format), format


@needs_ml
@pytest.mark.skipif(SANITIZED, reason="its time goes to Python")
def test_a_real_models_figures_and_verdicts_survive_the_journey(ml_lab, other_lab):
    run = run_cases(ml_lab, case("net", {"litert": "colour.tflite", "onnxruntime": "colour.onnx"}))
    validate(run.json)
    for result in run.results:
        assert result["load_s"] == result["phases_s"]["setup"]
        assert result["throughput_per_s"] == pytest.approx(1 / result["median_s"])
    assert [pair["fairness"] for pair in run.json["tasks"][0]["pairs"]] == ["same_task"]
    other_lab.call("import", run.out)
    assert report(other_lab) == (run.out / "results.json").read_text()
    assert report(other_lab, format="text") == run.stdout


def test_language_models_and_their_need_survive_the_journey(lab):
    sent = json.loads(made_up("json", "language", "devices=4", "failures"))
    sent["need"] = {"tokens_per_s": 10, "ttft_s": 1.5}
    lab.call("import", lab.write("sent.json", json.dumps(sent)))
    back = json.loads(lab.call("report", "--format=json").stdout)
    validate(back)
    assert back.pop("decision")["recommended"]["device"] == "alpha-1"
    assert back == sent
    first = back["results"][0]["rounds"][0]
    assert (len(first["guesses"]), len(first["token_gaps_s"])) == (64, 63)
    assert back["cases"][0]["task"]["language"]["bits_per_weight"] == 4.5
    assert {finding["kind"] for finding in back["findings"]} == {"ceiling", "depth", "trap"}
    assert back["warnings"][0]["kind"] == "computes_wrongly"


def test_the_first_releases_file_keeps_every_figure_and_needs_no_store(lab):
    old = json.loads(FIRST_RELEASE.read_text())
    validate(old)
    new = json.loads(report(lab, FIRST_RELEASE))
    assert not (lab.dir / "results.db").exists()
    for key in ("run_id", "suite", "shuffle_seed", "devices", "cases", "comparisons", "results"):
        assert_within(old[key], new[key], key)
    lab.call("import", FIRST_RELEASE)
    assert json.loads(report(lab)) == new


def test_stored_runs_and_files_are_reported_together(lab, other_lab):
    lab.call("import", lab.write("a.json", made_up("json", "devices=2", "cases=2")))
    later = lab.write("b.json", made_up("json", "devices=1", "cases=3", "seed=2"))
    text = report(lab, "latest", later, "made-up-1")
    both = json.loads(text)
    validate(both)
    assert [d["run_id"] for d in both["devices"]] == ["made-up-1", "made-up-1", "made-up-2"]
    assert len({d["name"] for d in both["devices"]}) == 3
    assert len(both["results"]) == 2 * 2 + 3
    assert other_lab.call("import", lab.write("both.json", text)).stdout.count("Imported") == 2
    assert report(other_lab, "made-up-2") == later.read_text()


def test_what_cannot_be_imported_is_refused_and_nothing_is_stored(lab):
    text = FIRST_RELEASE.read_text()
    run_id = json.loads(text)["run_id"]
    for content, message in [
        (text[:9000], "the file is cut short"),
        (text.replace(run_id, "../keys"), "cannot be a run's id"),
        (text.replace('"verified":true', '"verified":1'), '"verified" must be true or false'),
        (b"\x1f\x8b\x08\x00", "unpack"),
    ]:
        assert message in lab.call("import", lab.write("bad.json", content), code=2).stderr
    assert "No such file" in lab.call("import", "absent.json", code=2).stderr
    assert "check the path" in lab.call("report", "absent.json", code=2).stderr
    assert json.loads(lab.call("runs", "--json").stdout)["runs"] == []


def test_a_report_never_replaces_the_file_that_it_is_made_from(lab):
    file = lab.write("kept/results.json", FIRST_RELEASE.read_bytes())
    for source in (file, "kept"):
        done = lab.call("report", source, "--format=gbench", "--out=kept/results.json", code=2)
        assert "would overwrite" in done.stderr
    assert file.read_bytes() == FIRST_RELEASE.read_bytes()


def test_files_are_compared_however_they_were_saved(lab):
    old = lab.write("old.json", made_up("json", "devices=3", "cases=4"))
    text = made_up("json", "devices=3", "cases=4", "seed=2", "failures")

    def compare(encoding, newline):
        new = lab.write("new.json", text.replace("\n", newline).encode(encoding))
        return json.loads(lab.call("compare", old, new, "--json", code=1).stdout)

    plain = compare("utf-8", "\n")
    assert (plain["comparisons"], plain["unreachable"]) == (7, ["gamma-1"])
    assert [c["new"]["status"] for c in plain["changes"] if c.get("fails") == "broken"] == [
        "failed"
    ]
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be"):
        assert compare(encoding, "\r\n") == plain, encoding
    assert "main is neither a results.json" in lab.call("compare", "main", old, code=2).stderr
    assert not lab.dir.exists()


# A child inherits its parent's peak, so a small process stands between.
PEAK_KIB = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@pytest.mark.skipif(SANITIZED, reason="sanitizers hold on to freed memory")
def test_the_end_of_a_large_run_takes_no_more_memory_than_its_report(lab):
    file = lab.write("large.json", made_up("json", "devices=100", "cases=4", "round_s=0.5"))
    lab.call("import", file)
    adopt_imported_runs(lab.dir)

    def peak_bytes(*arguments):
        command = [sys.executable, "-c", PEAK_KIB, BIN / "boardbench", *arguments]
        return 1024 * int(subprocess.check_output(command, env=lab.environment, cwd=lab.root))

    # Loading the run whole adds about twice the file's size.
    limit = peak_bytes("report", "--format", "json") + file.stat().st_size
    assert peak_bytes("resume", "--out", "out") < limit
    assert (lab.root / "out/results.json").read_bytes() == file.read_bytes()


def test_the_recorded_command_repeats_a_run_of_ones_own_program(lab):
    lab.write("data", "")
    flags = ["--cpu-vs-gpu", "--file", "data", "--metric", "t=took ([0-9.]+)", "--time", "t"]
    flags += ["--set", "max_rounds=1", "--", "echo", "took 0.5", ""]
    first = json.loads(lab.call("run", "--json", *flags).stdout)
    assert first["command"] == ["boardbench", "run", *flags]


def test_a_sweep_has_a_column_for_each_parameter_also_in_another_lab(lab, other_lab):
    suite = (
        'max_rounds = 1\n[[case]]\nworkload = "command"\ncommand = ["true", "{size}{fixed}"]\n'
        'runs = 1\nparams = { size = [8, 64], fixed = "x" }\nenv.LEVEL = [-1, 2]\n'
    )
    run = lab.run(suite)
    other_lab.call("import", run.out / "results.json")
    for reader in lab, other_lab:
        reader.call("report", "--out", lab.root / "sweep.csv")
        header, *rows = csv.reader(io.StringIO((lab.root / "sweep.csv").read_text()))
        swept = header[header.index("differences") + 1 :]
        assert swept == ["param_command", "param_env.LEVEL", "param_size"]
        assert [row[-2:] for row in rows] == [["-1", "8"], ["2", "8"], ["-1", "64"], ["2", "64"]]


def test_the_extension_chooses_the_format(lab):
    for name, start in [("a.md", "## "), ("a.csv", "run_id,"), ("a.xml", "<?xml"), ("a.json", "{")]:
        lab.call("report", FIRST_RELEASE, "--out", name)
        assert (lab.root / name).read_text().startswith(start)


def test_the_schema_describes_a_fleet_and_refuses_a_result_without_a_time(lab):
    remedy = "run: build/bin/boardbench schema > docs/results.schema.json"
    assert lab.call("schema").stdout == SCHEMA.read_text(), remedy
    fleet = json.loads(made_up("json", "devices=12", "cases=7", "failures"))
    assert fleet["tasks"] and fleet["fleet"]["odd_boards"] and fleet["fleet"]["score"]
    for result in fleet["results"]:
        del result.get("rounds", [])[1:]
    validate(fleet)
    del fleet["results"][0]["median_s"]
    with pytest.raises(jsonschema.ValidationError, match="median_s"):
        validate(fleet | {"results": fleet["results"][:1]})


class Rendered(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = set()
        self.texts = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, text):
        self.texts.append((self.lasttag, text))


def test_hostile_text_stays_text_in_githubs_markdown():
    page = Rendered(
        cmarkgfm.github_flavored_markdown_to_html(hostile("md"), Options.CMARK_OPT_UNSAFE)
    )
    tables = {"table", "thead", "tbody", "tr", "th", "td"}
    assert page.tags == tables | {"h2", "h3", "p", "ul", "li", "strong", "br", "sub"}
    cells = [text for tag, text in page.texts if tag == "td" and "1+1" in text]
    assert cells and all(SCRIPT in cell and cell.count("1+1") == 1 for cell in cells)
    assert not any("@e" in text or "#1" in text for _, text in page.texts)


@pytest.mark.parametrize("format", ["csv", "csv-samples"])
def test_hostile_text_is_no_formula(format):
    header, *rows = csv.reader(io.StringIO(hostile(format)), strict=True)
    assert {len(row) for row in rows} == {len(header)}
    devices = {row[header.index("device")] for row in rows}
    assert {name[:2] for name in devices} == {"'=", "'+", "'-", "'@"}
    assert all(SCRIPT in name for name in devices)
    risky = {cell for row in [header, *rows] for cell in row if re.match(r"\s*[=+@-]", cell)}
    assert all(re.fullmatch(r"-[0-9.e-]+", cell) for cell in risky)


def test_hostile_text_stays_text_in_junit():
    root = ElementTree.fromstring(hostile("junit"))
    cases = root.findall("testsuite/testcase")
    assert len(cases) == int(root.get("tests")) == 32
    assert all(SCRIPT in case.get("name") and SCRIPT in case.get("classname") for case in cases)
    for total, tag in [("failures", "failure"), ("errors", "error"), ("skipped", "skipped")]:
        assert len(root.findall(f".//{tag}")) == int(root.get(total)) > 0
    assert root.find(".//failure").text.endswith("out of memory\ufffd\ufffd")


def test_hostile_text_stays_text_in_json_and_the_terminal(lab):
    assert SCRIPT in hostile("text")
    for entry in json.loads(hostile("gbench"))["benchmarks"]:
        assert SCRIPT in entry["name"] and "\x1b" not in entry["name"]
    file = lab.write("hostile.json", hostile("json"))
    assert "\x1b[2J" in json.loads(file.read_text())["devices"][0]["name"]
    lab.call("import", file)
    assert report(lab) == file.read_text()
    for command in ("runs", "report"):
        assert "\x1b" not in lab.call(command).stdout
