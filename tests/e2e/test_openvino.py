"""Models on the real OpenVINO."""

import json
import shutil
from pathlib import Path

import pytest
from inferring import HERE, MARKS, STANDINS, assert_no_number, assert_unverified, case, run_cases
from ml_environment import run_ml_python, shared_file, use_ml_python

pytestmark = [
    *MARKS,
    pytest.mark.skipif(
        "avx2" not in Path("/proc/cpuinfo").read_text(),
        reason="OpenVINO is its own reference only on x86 with AVX2",
    ),
]
OWN_REFERENCE = "on OpenVINO's plainest CPU kernels"


@pytest.fixture(scope="module")
def models(small_models, tmp_path_factory):
    folder = shutil.copytree(small_models, tmp_path_factory.mktemp("openvino") / "models")
    run_ml_python(HERE / "make_openvino_models.py", folder)
    return folder


@pytest.fixture
def ml_lab(lab, models):
    shutil.copytree(models, lab.root, dirs_exist_ok=True)
    # Should the adapter let telemetry in, it is this one, which sends nothing.
    lab.environment["PYTHONPATH"] = str(STANDINS / "telemetry")
    return use_ml_python(lab)


def openvino(name, model, **keys):
    return case(name, model, backend="openvino", **keys)


def use_intel_standin(lab):
    log = lab.root / "compiled.log"
    lab.environment["PYTHONPATH"] += f":{STANDINS / 'intel'}"
    lab.environment["STANDIN_LOG"] = str(log)
    return lambda: list(map(json.loads, log.read_text().splitlines()))


def test_each_format_is_verified_and_scored(ml_lab):
    references = {
        "colour.onnx": "ONNX Runtime",
        "apart.onnx": "ONNX Runtime",
        "colour.tflite": "LiteRT's reference kernels",
        "colour_int8.tflite": "LiteRT's reference kernels",
        "colour.xml": OWN_REFERENCE,
        "colour_int8.xml": OWN_REFERENCE,
    }
    # An IR may have either layout, and 4 × 4 × 3 fits both.
    keys = {name: {"layout": "nhwc"} if "int8" in name else {} for name in references}
    run = run_cases(ml_lab, *(openvino(name, name, input="images", **keys[name]) for name in keys))
    for name, reference in references.items():
        result = run.result(name=name)
        assert result["verified"] and reference in result["details"]["reference"], result
        assert result["metrics"]["accuracy"] == pytest.approx(8 / 9)
        assert result["details"]["processor"].startswith("CPU: ")
        assert result["details"]["threads"] == "1"


def test_an_ir_runs_without_a_suite_and_a_state_starts_afresh(ml_lab):
    once = ["--set=max_rounds=1", "--set=budget=10ms", "--set=profile=false"]
    (result,) = ml_lab.run("stateful.xml", *once).results
    assert (result["backend"], result["verified"]) == ("openvino", True)


def test_a_choice_is_verified_only_where_the_layers_before_it_are_seen(ml_lab):
    onnx, ir = run_cases(ml_lab, openvino("mask", ["mask.onnx", "mask.xml"])).results
    assert (onnx["verified"], onnx["details"]["checked_layers"]) == (True, "1")
    assert_unverified(ir, "follows a choice")


def test_the_precision_is_that_of_the_kernels(ml_lab):
    run = run_cases(
        ml_lab,
        openvino("floats", "conv.onnx"),
        openvino("mixed", "partly_int8.xml"),
        openvino("stored", "halved.xml"),
        openvino("asked", "conv.onnx", dtype="fp16"),
    )
    floats, mixed, stored, asked = run.results
    assert (floats["details"]["arithmetic"], floats.get("caveats")) == ("fp32", None)
    assert (mixed["precision"], mixed["details"]["arithmetic"]) == ("int8", "fp32 and int8")
    assert "2 convolutions and matrix products, 1 ran in fp32" in mixed["caveats"]["fallback"]
    assert (stored["precision"], stored.get("caveats")) == ("fp16", None)
    # Few processors have fp16.
    widened = asked["details"]["arithmetic"] == "fp32"
    assert widened == ("ran in fp32, not in fp16" in asked.get("caveats", {}).get("fallback", ""))


def test_mobilenet_is_not_called_int8_where_it_ran_in_floats(ml_lab):
    model = shared_file("tflite/mobilenet_v1_0.25_128_quant.tflite")
    keys = {"input": shared_file("images/cat.bmp"), "backend": ["litert", "openvino"]}
    run = run_cases(ml_lab, case("cat", model, **keys))
    result = run.result(backend="openvino")
    assert result["metrics"]["top1"] == run.result(backend="litert")["metrics"]["top1"]
    assert "fp32" in result["details"]["arithmetic"]
    (pair,) = run.json["tasks"][0]["pairs"]
    assert any("arithmetic" in difference for difference in pair["differences"])


def test_a_missing_processor_or_operator_is_unsupported(ml_lab):
    listing = "import openvino; print(openvino.Core().available_devices)"
    environment = ml_lab.environment | {"HOME": str(ml_lab.root)}
    if run_ml_python("-c", listing, env=environment).strip() != "['CPU']":
        pytest.skip("this machine has a GPU or an NPU")
    gpu, npu, mystery = run_cases(
        ml_lab,
        openvino("absent", "colour.onnx", processor=["gpu", "npu"]),
        openvino("mystery", "mystery.tflite"),
    ).results
    assert_no_number(gpu, "unsupported", "finds no GPU here, only CPU", "intel-opencl-icd")
    assert_no_number(npu, "unsupported", "finds no NPU here, only CPU", "linux-npu-driver")
    assert_no_number(mystery, "unsupported", "the model needs Mystery")


def test_each_processor_is_named_and_asked_for_the_cases_precision(ml_lab):
    compiled = use_intel_standin(ml_lab)
    run = run_cases(ml_lab, openvino("c", "conv.onnx", processor=["cpu", "gpu", "npu"]))
    assert [(each["precision"], each["details"]["arithmetic"]) for each in run.results] == [
        ("fp32", "fp32"),
        ("fp32", "fp32"),
        ("fp16", "fp16"),
    ]
    hints = {(each["device"], each.get("INFERENCE_PRECISION_HINT")) for each in compiled()}
    assert hints == {("CPU", "f32"), ("GPU", "f32"), ("NPU", None)}


def test_a_board_with_only_openvino_verifies_it_and_finds_a_fault(ml_lab):
    for name in ("onnxruntime", "ai_edge_litert", "tensorflow"):
        ml_lab.write(f"absent/{name}.py", "raise ImportError('not on this board')")
    ml_lab.environment["PYTHONPATH"] += f":{ml_lab.root / 'absent'}"
    cases = [openvino(name, name) for name in ("conv.onnx", "colour.tflite", "conv.xml")]
    for result in run_cases(ml_lab, *cases).results:
        assert result["verified"] and OWN_REFERENCE in result["details"]["reference"], result
    use_intel_standin(ml_lab)
    ml_lab.environment["STANDIN_FAULT"] = "negated"
    for result in run_cases(ml_lab, *cases, code=1).results:
        assert_no_number(result, "wrong", "differs from the reference")


def test_a_board_without_it_is_told_how_to_get_it(ml_lab):
    ml_lab.write("absent/openvino.py", "raise ModuleNotFoundError(name='openvino')")
    ml_lab.environment["PYTHONPATH"] = str(ml_lab.root / "absent")
    (result,) = run_cases(ml_lab, case("c", "colour.xml")).results
    assert_no_number(result, "unsupported", "deploy --with openvino", "pip install openvino")


def test_its_telemetry_is_never_loaded(ml_lab):
    home = ml_lab.root / "home"
    home.mkdir()
    ml_lab.environment["HOME"] = str(home)
    assert run_cases(ml_lab, case("c", "conv.xml", profile=True)).result()["verified"]
    proof = ml_lab.call("--proof", "openvino", program="boardbench-runner").stdout
    proof += "import numpy; print(prove(numpy.array([[4, -3, 2, 1]], 'float32'))[2].tolist())"
    assert run_ml_python("-c", proof, env=ml_lab.environment) == "[[4.0, 20.0, 36.0]]\n"
    assert list(home.iterdir()) == []

    run_ml_python("-c", "import openvino", env=ml_lab.environment)
    assert list(home.iterdir()) == [home / "telemetry"]
