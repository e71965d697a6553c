"""What exporters produce, on the real LiteRT and ONNX Runtime."""

import shlex
import shutil

import pytest
from inferring import HERE, MARKS, assert_no_number, case, run_cases
from ml_environment import run_ml_python

pytestmark = MARKS
ONCE = ["--set", "min_rounds=1", "--set", "max_rounds=1", "--set", "budget=10ms"]
ONNX = {"backend": "onnxruntime"}


@pytest.fixture(scope="module")
def exported_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    run_ml_python("-B", HERE / "make_exported_models.py", folder)
    return folder


@pytest.fixture
def lab_with_models(ml_lab, exported_models):
    shutil.copytree(exported_models, ml_lab.root, dirs_exist_ok=True)
    return ml_lab


def flags_in(message):
    return shlex.split(message[message.index("--set") :])


def test_each_kind_gives_the_answer_that_was_worked_out_for_it(lab_with_models):
    lab_with_models.write("two.txt", "2\n")
    lab_with_models.write("lines.txt", "thé\r\ncafé\r\n")
    counted = {"x": [1, 2, 3]}
    run = run_cases(
        lab_with_models,
        case("signature", "two.tflite", values=counted, reference="squares.npy"),
        case("state", "cell.tflite", values=counted, reference="sums.npy"),
        case(
            "text", "same.tflite", input="lines.txt", values={"b": "café"}, reference="second.npy"
        ),
        case("maps", "pets.onnx", input="two.txt", reference="cat_dog.npy", **ONNX),
        case("subgraphs", "branches.onnx", **ONNX),
    )
    assert [each["metrics"]["output_error"] for each in run.results] == pytest.approx(
        [0] * 5, abs=1e-6
    )
    # One or two fixed inputs cannot show up a constant output.
    assert [each["verified"] for each in run.results] == [False] * 4 + [True]
    assert run.result(name="signature")["details"]["signature"] == "serving_default"


def test_a_classifier_that_names_its_class_is_scored_by_that(lab_with_models):
    numbered = {"input": "points.npy", "labels": "numbers.txt", **ONNX}
    run = run_cases(
        lab_with_models,
        case("numbers", "machine.onnx", **numbered),
        case("batch", "machine.onnx", batch=2, **numbered),
        case("names", "pets.onnx", input="points.txt", labels="pets.csv", **ONNX),
    )
    assert [each["accuracy"] for each in run.results] == [0.75] * 3
    assert [each["details"]["top1"] for each in run.results] == ["3", "3", "dog"]


def test_an_ort_file_runs_on_onnx_runtime_alone(lab_with_models):
    (result,) = lab_with_models.run("small.ort", "--set", "reference=plain.onnx", *ONCE).results
    assert (result["backend"], result["verified"]) == ("onnxruntime", True)


def test_the_flags_that_a_refusal_prints_make_the_model_run(lab_with_models):
    keys = [*ONCE, "--set", "backend=onnxruntime"]
    refusal = lab_with_models.call("run", "stream.onnx", *keys, code=2).stderr
    assert flags_in(refusal) == ["--set", 'sizes."audio length"=512']
    (result,) = lab_with_models.run("stream.onnx", *keys, *flags_in(refusal)).results
    assert result["verified"]


def test_a_time_that_a_made_up_input_steered_is_not_ranked(lab_with_models):
    run = run_cases(
        lab_with_models,
        case("slice", "frames.onnx", **ONNX),
        case("loop", "loop.tflite"),
        case("given", "frames.onnx", values={"n": 32}, **ONNX),
    )
    for name, flag in (("slice", "values.n=32"), ("loop", "values.n=1")):
        assert flags_in(run.result(name=name)["caveats"]["made_up_input"]) == ["--set", flag]
    assert "made_up_input" not in run.result(name="given").get("caveats", {})
    warned = [each for each in run.json["warnings"] if each["kind"] == "made_up_input"]
    assert len(warned) == 2


def test_such_a_time_passes_no_gate(lab_with_models):
    runs = [run_cases(lab_with_models, case("loop", "loop.tflite")).json["run_id"] for _ in "ab"]
    done = lab_with_models.call("compare", *runs, "--fail-above", "5%", code=1)
    assert "values.n=1" in done.stdout


def test_what_stops_a_model_is_named(lab_with_models):
    run = run_cases(
        lab_with_models,
        case("custom", "custom.onnx", **ONNX),
        case("flex", "flex.tflite"),
        case("length", "whole.onnx", **ONNX),
        code=1,
    )
    assert_no_number(run.result(name="custom"), "unsupported", "needs own:Decode")
    assert_no_number(run.result(name="flex"), "unsupported", "Flex delegate (for FlexErf)")
    assert_no_number(run.result(name="length"), "failed", "--set values.n=32")
