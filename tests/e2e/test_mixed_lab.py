"""Scripts on unlike devices: who gets a case, which files go, and what comes back."""

import csv
import io
import json
import platform

import jsonschema
from commanding import ONCE, case, sh
from relay import Relay

BRIEFLY = "runs = 1"


def brought_back(out, run):
    root = out / "boardbench-outputs" / run["run_id"]
    return {str(p.relative_to(root)): p.read_bytes() for p in root.rglob("*") if p.is_file()}


def check_round_trip(lab, run):
    """The file fits the schema, and says all that the store does."""
    jsonschema.validate(run.json, json.loads(lab.call("schema").stdout))
    again = json.loads(lab.call("report", run.out / "results.json", "--format", "json").stdout)
    assert again == run.json


def test_outputs_come_back_by_device_and_case_and_stay_inside(lab):
    lab.add_agent("board", "--allow-commands")
    write = "mkdir -p d/e; seq 300000 >d/e/big; : >d/empty; echo {n} >a.log; echo no >other"
    keys = "params.n = [1, 2]", "outputs = ['./d/', '*.log']", "cleanup = " + sh("rm -r d")
    odd = "ln -s /etc/passwd link; mkfifo pipe; truncate -s 65M huge; echo kept >small"
    suite = case("../c", write, *keys, BRIEFLY)
    suite += case("odd", odd, "outputs = ['*', 'absent']", BRIEFLY)
    suite += case("failed", "echo why >log; false", "outputs = 'log'")
    run = lab.run(ONCE + suite, "--on", "board,local", code=1)

    big = "".join(f"{n}\n" for n in range(1, 300_001)).encode()
    expected = {"odd/small": b"kept\n", "failed/log": b"why\n"}
    for n in 1, 2:
        for name, content in ("d/e/big", big), ("d/empty", b""), ("a.log", f"{n}\n".encode()):
            expected[f"_.._c_n={n}/{name}"] = content
    expected = {f"{d}/{name}": c for d in ("board", "local") for name, c in expected.items()}
    assert brought_back(run.out, run.json) == expected
    result = run.result(device="board", name="odd")
    assert result["outputs"] == [{"name": "small", "size_bytes": 5}]
    assert result["caveats"]["outputs"] == (
        "absent was not written; huge is past the cap of 64.0 MiB for a case; "
        "link leads out of the scratch folder; pipe is not a plain file"
    )
    assert "Not every output came back" in run.stdout
    check_round_trip(lab, run)

    edited = next(run.out.rglob("small"))
    edited.write_text("edited")
    for out in run.out, lab.root / "elsewhere":
        lab.call("resume", "latest", "--out", out, code=1)
    assert edited.read_text() == "edited"
    assert brought_back(lab.root / "elsewhere", run.json) == expected


def test_a_name_from_a_board_cannot_leave_its_folder(lab):
    def climb(message):
        for event in getattr(message, "events", []):
            if event.HasField("output"):
                event.output.name = "../../../../../escaped"

    Relay(lab, lab.add_agent("board", "--allow-commands"), climb)
    options = "--json", "--output", "log", "--set", "max_rounds=1", "--set", "runs=1"
    done = lab.call("run", *options, "--", "sh", "-c", "echo >log", code=1)
    assert "leaves its folder" in json.loads(done.stdout)["results"][0]["reason"]
    assert not list(lab.root.rglob("escaped"))


def test_a_metric_from_a_file_has_its_unit_and_direction_in_the_reports(lab):
    write = """echo '{"run": {"fps": 31.5}}' >r.json; printf 'n;lag\\n1;0,02\\n' >r.csv"""
    fps = "metrics.fps = { file = 'r.json', key = 'run.fps', unit = '<f/s>', better = 'higher' }"
    lag = "metrics.lag = { file = 'r.csv', unit = 'ms' }"
    lab.write("r.json", '{"run": {"fps": 99}}')
    suite = case("fresh", write, fps, lag, "time = 'lag'", "runs = 3")
    run = lab.run(ONCE + suite + case("stale", "true", fps, "files = 'r.json'"), code=1)
    fresh, stale = run.results
    assert (fresh["metrics"]["fps"], fresh["median_s"]) == (31.5, 2e-5)
    assert fresh["metric_info"]["fps"] == {"unit": "<f/s>", "better": "higher"}
    assert "did not write r.json" in stale["reason"]
    assert "fps=31.5 <f/s> (higher is better)" in run.stdout
    assert "fps=31.5 &lt;f/s&gt; (higher is better)" in (run.out / "report.html").read_text()
    assert "higher is better" in lab.call("report", "--format", "md").stdout
    row = next(csv.DictReader(io.StringIO(lab.call("report", "--format", "csv").stdout)))
    assert (row["metric_fps"], row["unit_fps"], row["better_fps"]) == ("31.5", "<f/s>", "higher")
    check_round_trip(lab, run)


def test_on_gives_a_case_to_some_devices_only(lab):
    for name, tag in ("nano", "gpu"), ("pi", "cpu"):
        lab.add_agent(name, "--allow-commands", tags=[tag])
    only = ONCE + case("cuda", "true", "on = 'tag:gpu'", BRIEFLY)
    run = lab.run(only + case("all", "true", BRIEFLY), "--require", "all")
    pairs = [(result["device"], result["name"]) for result in run.results]
    assert pairs == [("nano", "cuda"), ("nano", "all"), ("pi", "all")]
    assert " 3/3" in lab.call("runs").stdout
    assert "pi: measuring 1 case" in run.stderr
    assert "unsupported" not in run.stdout + lab.call("history", "cuda").stdout
    check_round_trip(lab, run)

    assert "Leaving out pi: no case is for it." in lab.run(only).stderr
    assert "add --on tag:gpu" in lab.run(only, "--on", "pi", code=2).stderr
    assert 'did you mean "gpu"' in lab.run(only.replace("gpu", "gpus"), code=2).stderr


def test_one_case_carries_a_program_for_each_architecture_and_the_results_compare(lab):
    def claiming(architecture):
        def alter(message):
            if message.DESCRIPTOR.name == "DescribeResponse":
                message.facts.architecture = architecture

        return alter

    host = platform.machine()
    agents = [lab.add_agent(name, "--allow-commands") for name in ("host", "risc", "z")]
    Relay(lab, agents[1], claiming("riscv64"))
    Relay(lab, agents[2], claiming("s390x"))
    for number, architecture in enumerate([host, "riscv64"]):
        lab.write(f"bin/{architecture}/bench", f"#!/bin/sh\necho built {number}\n")
    options = "--json", "--metric", "built=built (.)", "--set", "max_rounds=6", "--set", "runs=1"
    document = json.loads(lab.call("run", *options, "--", "bin/{arch}/bench").stdout)
    first, second, third = document["results"]
    assert (first["metrics"]["built"], second["metrics"]["built"]) == (0, 1)
    assert first["input_digest"] == second["input_digest"]
    assert [comparison["kind"] for comparison in document["comparisons"]] == ["devices"]
    assert third["status"] == "unsupported"
    assert "{arch} is s390x" in third["reason"]
    assert [len(list((agent.dir / "files").iterdir())) for agent in agents] == [1, 1, 0]
    assert json.loads(lab.call("report", "results.json", "--format", "json").stdout) == document
