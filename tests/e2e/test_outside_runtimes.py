"""Runtimes that are files in BOARDBENCH_RUNTIMES, and the manual's example on the real ncnn."""

import json
import shutil
import struct
from pathlib import Path

import pytest
from harness import SOURCE, descendants
from inferring import MARKS, ONE_ROUND, assert_no_number, assert_unverified, case, run_cases

pytestmark = MARKS

# As colour.onnx: the mean of each of three planes.
PARAM = "7767517\n2 2\nInput in0 0 1 in0\nInnerProduct means 1 1 in0 out0 0=3 1=0 2=144\n"
MEANS = """
FORMATS = [".blob"]
def load(model):
    return None
def run(loaded, inputs):
    return [inputs[0].mean(axis=(2, 3))]
"""


def write_ncnn(lab, stem, planes):
    weights = [(plane == wanted) / 16 for wanted in planes for plane in range(3) for _ in range(16)]
    lab.write(f"{stem}.param", PARAM)
    lab.write(f"{stem}.bin", struct.pack("<I144f", 0, *weights))


@pytest.fixture
def lab_with_ncnn(ml_lab):
    shutil.copytree(SOURCE / "docs/examples/runtimes", ml_lab.root / "runtimes")
    ml_lab.environment["BOARDBENCH_RUNTIMES"] = "runtimes"
    write_ncnn(ml_lab, "colour", [0, 1, 2])
    ml_lab.write("net.blob", "compiled")
    return ml_lab


def blob(backend, **keys):
    return case(backend, "net.blob", backend=backend, reference="colour.onnx", **keys)


def test_the_example_is_checked_scored_and_set_beside_a_built_in_runtime(lab_with_ncnn):
    lab = lab_with_ncnn
    write_ncnn(lab, "swapped", [2, 1, 0])
    forms = {"onnxruntime": "colour.onnx", "ncnn": "colour.param"}
    run = run_cases(
        lab,
        case("colour", forms, input="images"),
        case("swapped", "swapped.param", backend="ncnn", reference="colour.onnx"),
        case("alone", "colour.param", backend="ncnn", shape="1x3x4x4"),
        case("batched", "colour.param", backend="ncnn", shape="2x3x4x4"),
        code=1,
    )
    result = run.result(name="colour", backend="ncnn")
    assert result["verified"] and "colour.onnx on ONNX Runtime" in result["details"]["reference"]
    assert result["metrics"]["accuracy"] == pytest.approx(8 / 9)
    assert result["details"]["runtime"].startswith("ncnn 1.")
    (pair,) = next(task for task in run.json["tasks"] if task["name"] == "colour")["pairs"]
    assert pair["agreement"] == {"same": 9, "inputs": 9}
    assert_no_number(run.result(name="swapped"), "wrong", "differs from the reference")
    assert_unverified(run.result(name="alone"), "name it with `reference`")
    assert_no_number(run.result(name="batched"), "unsupported", "one input at a time")
    assert [file.name for file in (lab.root / "runtimes").iterdir()] == ["ncnn.py"]


def test_the_example_runs_as_it_says(lab_with_ncnn):
    keys = ["backend=ncnn", "reference=colour.onnx", "max_rounds=2", "budget=10ms"]
    (result,) = lab_with_ncnn.run("colour.param", *(f"--set={key}" for key in keys)).results
    assert (result["verified"], len(result["rounds"])) == (True, 2)
    assert {"start", "init", "setup", "first"} == set(result["phases_s"])


def test_what_a_file_declares_and_reports_is_held_to(lab_with_ncnn):
    lab = lab_with_ncnn
    lesser = MEANS.replace("return None", "model.arithmetic, model.fallback = 'fp32', 'on the CPU'")
    lab.write("runtimes/quantised.py", lesser + "PRECISIONS = ['int8']")
    lab.write("runtimes/direct.py", MEANS.replace(".blob", ".onnx"))
    lab.write("runtimes/constant.py", MEANS.replace("inputs[0].mean(axis=(2, 3))", "[[0.5] * 3]"))
    lab.write("runtimes/bare.py", MEANS.replace("[inputs[0].mean(axis=(2, 3))]", "inputs[0]"))
    run = run_cases(
        lab,
        blob("quantised", dtype=["int8", "fp32"], input="images"),
        case("direct", ["colour.onnx", "colour.tflite"], backend="direct"),
        blob("constant"),
        blob("bare"),
        code=1,
    )
    int8, fp32, onnx, litert, constant, bare = run.results
    assert (int8["details"]["arithmetic"], int8["caveats"]) == ("fp32", {"fallback": "on the CPU"})
    assert_no_number(fp32, "failed", "computes in int8", "set `dtype`")
    assert onnx["verified"]
    assert_no_number(litert, "failed", "takes .onnx, not colour.tflite")
    assert_no_number(constant, "wrong")
    assert_no_number(bare, "failed", "must return a list")


BROKEN = {
    "syntax": ("def load(:\n", "SyntaxError", "failed"),
    "lacking": ("\nimport no_such_sdk\n", "line 2: ModuleNotFoundError", "unsupported"),
    "crashing": ("import os; os.abort()", "SIGABRT", "failed"),
    "leaving": ("raise SystemExit(0)", "SystemExit", "failed"),
    "unary": ("FORMATS = ['.blob']\nload = run = lambda x: x", "run(loaded, inputs)", "failed"),
    "empty": ("", "needs FORMATS", "failed"),
}


def test_a_file_that_does_not_load_is_named_by_the_doctor_and_spoils_nothing(lab_with_ncnn):
    lab = lab_with_ncnn
    files = {name: text for name, (text, *_) in BROKEN.items()}
    files |= {"hanging": "import time; time.sleep(600)", "litert": MEANS, "My-SDK": MEANS}
    for name, text in (files | {"_helper": "?", "sound": MEANS}).items():
        lab.write(f"runtimes/{name}.py", text)
    agent = lab.add_agent("board")

    (device,) = json.loads(lab.call("doctor", "--json", code=1).stdout)["devices"]
    said = [each["what"] for each in device["ailments"] if each["kind"] == "outside_runtime"]
    causes = {name: cause for name, (_, cause, _) in BROKEN.items()}
    causes |= {"hanging": "still loading", "litert": "built-in", "My-SDK": "small letter"}
    assert len(said) == len(causes)
    for name, cause in causes.items():
        assert any(f"runtimes/{name}.py: " in each and cause in each for each in said), said
    loaded = {each["name"]: each["formats"] for each in device["outside_runtimes"]}
    assert loaded == {"ncnn": [".param"], "sound": [".blob"]}
    assert not descendants(agent.process.pid)

    run = run_cases(lab, blob("sound"), case("own", "colour.tflite"), *map(blob, BROKEN), code=1)
    assert run.result(name="sound")["verified"] and run.result(name="own")["verified"]
    for name, (_, cause, status) in BROKEN.items():
        assert_no_number(run.result(name=name), status, cause)
    assert "ncnn" not in Path(f"/proc/{agent.process.pid}/maps").read_text()


def test_the_doctor_names_the_runtimes_of_local_and_a_missing_folder(lab_with_ncnn):
    lab = lab_with_ncnn
    assert "the outside runtime ncnn, for .param" in lab.call("doctor", code=(0, 1)).stdout
    lab.environment["BOARDBENCH_RUNTIMES"] = "absent"
    assert "BOARDBENCH_RUNTIMES=absent: No such file" in lab.call("doctor", code=1).stdout


def test_a_back_end_is_refused_only_if_no_device_has_it(lab_with_ncnn):
    lab = lab_with_ncnn
    lab.write("runtimes/hailo.py", MEANS)
    lab.add_agent("with")
    lab.add_agent("without", environment={"BOARDBENCH_RUNTIMES": ""})
    for arguments in ([], ["--dry-run"]):
        refused = lab.run(ONE_ROUND + blob("halio"), *arguments, code=2)
        assert 'no back end "halio"' in refused.stderr and "hailo" in refused.stderr
    assert "has hailo.py" in lab.run(ONE_ROUND + blob("hailo"), "--on=without", code=2).stderr
    assert "--set backend=" in lab.call("run", lab.write("net.hef", b"\0\1"), code=2).stderr
    run = run_cases(lab, blob("hailo"))
    assert run.result(device="with")["verified"]
    assert_no_number(run.result(device="without"), "unsupported", "BOARDBENCH_RUNTIMES")
