"""`boardbench models`, with the real TensorFlow, and the suites that it writes."""

import hashlib
import json
import os
import random
import struct
import tomllib

import pytest
from harness import BIN, SANITIZED, SOURCE
from ml_environment import ML_PYTHON, needs_ml, run_ml_python, shared_file, use_ml_python

pytestmark = [needs_ml, pytest.mark.skipif(SANITIZED, reason="the work is TensorFlow's")]

MARK = "# Written by `boardbench models`, which will overwrite it if run again."
HELPERS = SOURCE / "tests/coordinator/models"
ONE_ROUND = 'budget = "10ms"\nmax_rounds = 1\n'


@pytest.fixture(autouse=True)
def tensorflow_without_the_compiler(lab):
    use_ml_python(lab)
    tools = lab.root / "tools"
    tools.mkdir()
    usual = [d for d in os.get_exec_path() if not os.path.exists(f"{d}/edgetpu_compiler")]
    lab.environment["PATH"] = os.pathsep.join([str(tools), *usual])


def install_compiler(lab):
    script = f'#!/bin/sh\nexec "{ML_PYTHON}" "{HELPERS}/edgetpu_compiler.py" "$@"\n'
    lab.write("tools/edgetpu_compiler", script).chmod(0o755)


def idx(shape, content):
    return b"\0\0\x08" + struct.pack(f">B{len(shape)}I", len(shape), *shape) + bytes(content)


def write_bars(lab, count=600):
    """Noise with a bright bar, whose height is the class."""
    chance = random.Random(1)
    labels = [index % 3 for index in range(count)]
    pixels = [
        chance.randrange(100) + 150 * (row // 4 == label)
        for label in labels
        for row in range(12)
        for _ in range(12)
    ]
    lab.write("bars/train-images", idx((count, 12, 12), pixels))
    lab.write("bars/train-labels", idx((count,), labels))
    return "bars"


def cases_in(folder):
    return tomllib.loads((folder / "suite.toml").read_text())["case"]


def compare(lab, folder):
    """Runs the folder's suite briefly. Returns the run, and its measured results by name."""
    brief = lab.write(folder / "brief.toml", ONE_ROUND + (folder / "suite.toml").read_text())
    run = lab.run(str(brief))
    return run, {result["name"]: result for result in run.results if result["status"] == "ok"}


def only_ranking(run, name, work=""):
    (task,) = [task for task in run.json["tasks"] if task["name"] == name]
    (ranking,) = [ranking for ranking in task["rankings"] if work in ranking["work"]]
    return ranking


def train_and_compare(lab, data, least_accuracy):
    trained = lab.call("models", "mnist", data, "--epochs", "2").stderr
    run, measured = compare(lab, lab.root / "mnist-forms")
    assert measured.keys() == {f"mnist {form}" for form in ("fp32", "fp16", "int8", "onnx")}
    for result in measured.values():
        assert result["verified"] and result["median_s"] > 0
        assert result["metrics"]["accuracy"] > least_accuracy
    # Keras, with its own reading of the images, found the same.
    accuracy = measured["mnist fp32"]["metrics"]["accuracy"]
    assert f"Accuracy on the test images: {accuracy:.2%}" in trained
    assert measured["mnist onnx"]["metrics"]["accuracy"] == accuracy
    assert [pair["fairness"] for pair in only_ranking(run, "mnist")["rest"]] == ["same_task"] * 3
    assert "accuracy" in (run.out / "report.html").read_text().lower()
    return trained


def test_a_network_is_trained_converted_and_compared_in_one_report(lab):
    trained = train_and_compare(lab, write_bars(lab), least_accuracy=0.95)
    assert "Training on 480 images; 120 others are for the test" in trained
    assert "edgetpu_compiler is not installed" in trained
    assert '# backend = "edgetpu"' in (lab.root / "mnist-forms/suite.toml").read_text()


def test_the_same_on_real_digits(lab):
    trained = train_and_compare(lab, shared_file("mnist"), least_accuracy=0.95)
    assert "Training on 8000 images; 2000 others are for the test" in trained


def test_a_keras_model_gives_the_same_output_in_every_form(lab):
    run_ml_python(HELPERS / "make_unet.py", lab.root)
    install_compiler(lab)
    lab.call("models", "convert", "unet.keras", "--calibration", "images", "--normalize", "signed")
    folder = lab.root / "unet-forms"
    assert [(case["backend"], case["model"]) for case in cases_in(folder)] == [
        ("litert", "unet_fp32.tflite"),
        ("litert", "unet_fp16.tflite"),
        ("litert", "unet_int8.tflite"),
        ("edgetpu", "unet_int8_edgetpu.tflite"),
        ("onnxruntime", "unet.onnx"),
        ("tensorrt", "unet.onnx"),
    ]

    suite = folder / "suite.toml"
    suite.write_text(
        suite.read_text().replace("\ntask =", '\nreference = "unet_fp32.tflite"\ntask =')
    )
    run, measured = compare(lab, folder)
    errors = {name: result["metrics"]["output_error"] for name, result in measured.items()}
    assert errors["unet onnx"] < 1e-4 < errors["unet fp16"] < 0.01 and errors["unet int8"] < 0.05
    assert len(only_ranking(run, "unet")["rest"]) == 3

    # It has the layers of the U-Net in `vision`, whose twin no other test can make.
    model, twin = folder / "unet_int8.tflite", lab.root / "twin.onnx"
    lab.call("twin", model, twin, program=BIN / "../tests/models_driver")
    facts = run_ml_python(HELPERS / "compare_twin.py", model, twin, lab.root / "images/0.png")
    assert json.loads(facts)["error"] < 0.05


def test_an_int8_product_joins_matmul_and_the_compiler_is_not_believed(lab):
    install_compiler(lab)
    lab.environment["STANDIN_MAPS_NOTHING"] = "matmul_8_int8.tflite"
    lab.environment["STANDIN_CRASHES"] = "matmul_12_int8.tflite"
    folder = lab.root / "matmul-forms"
    outdated = lab.write(folder / "matmul_8_int8_edgetpu.tflite", "of other weights")
    receipt = f'# sha256 {hashlib.sha256(outdated.read_bytes()).hexdigest()} "{outdated.name}"'
    lab.write(folder / "suite.toml", f"{MARK}\n{receipt}\n")
    mine = lab.write(folder / "matmul_12_int8_edgetpu.tflite", "mine")

    said = lab.call("models", "matmul", "-n", "8,12,64", code=1).stderr
    assert "matmul_8_int8_edgetpu.tflite is left out: edgetpu_compiler reported success" in said
    assert "matmul_12_int8_edgetpu.tflite is left out: edgetpu_compiler failed (Internal" in said
    assert not outdated.exists() and mine.read_text() == "mine"
    assert [c["task"] for c in cases_in(folder) if c["backend"] == "edgetpu"] == ["matmul n=64"]

    run, measured = compare(lab, folder)
    product = measured["matmul_64 int8"]
    assert product["verified"] and product["metrics"]["output_error"] < 0.01
    assert product["metrics"]["gflops"] == pytest.approx(2 * 64**3 / product["median_s"] / 1e9)
    (pair,) = only_ranking(run, "matmul", "n=64")["rest"]
    assert pair["fairness"] == "same_task"
    assert any("int8" in line and "fp32" in line for line in pair["differences"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mnist", "name a folder of IDX files"),
        ("mnist tools", "tools has no train-images*"),
        ("mnist --images bars/train-labels --labels bars/train-images", "two files are swapped"),
        ("mnist --images cut --labels bars/train-labels", "cut should hold 1440 bytes"),
        ("mnist --images bars/train-images --labels few", "has 10 images, but few has 2 labels"),
        ("mnist bars --out mine", "mine/suite.toml is your own"),
        ("convert gone.keras --calibration bars", "cannot read the model gone.keras"),
        ("convert cut --calibration bars --size big", "--size needs a height and a width"),
        ("matmul --python no-such-python", "name a Python that has TensorFlow"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_written(lab, arguments, cause):
    write_bars(lab, count=10)
    lab.write("cut", (lab.root / "bars/train-images").read_bytes()[:-1])
    lab.write("few", idx((2,), [0, 1]))
    mine = lab.write("mine/suite.toml", "# Mine.\n")
    assert cause in lab.call("models", *arguments.split(), code=2).stderr
    assert not list(lab.root.glob("*-forms")) and mine.read_text() == "# Mine.\n"


def test_a_python_without_tensorflow_is_told_what_to_install(lab):
    bare = SOURCE / "build/venv/bin/python"
    error = lab.call("models", "matmul", "--python", bare, code=1).stderr
    assert "lacks numpy, tensorflow" in error and "-m pip install" in error


def test_damaged_calibration_files_give_errors_in_words(lab):
    environment = os.environ | {"PYTHONPATH": str(SOURCE / "coordinator/models/python")}
    run_ml_python("-B", HELPERS / "mutate_inputs.py", cwd=lab.root, env=environment)
