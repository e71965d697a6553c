"""The check of a model's layers: it finds the faults that the outputs hide."""

import shutil
from pathlib import Path

import pytest
from inferring import (
    HERE,
    MARKS,
    assert_no_number,
    assert_unverified,
    case,
    plant_fault,
    run_cases,
)
from ml_environment import run_ml_python, use_ml_python

pytestmark = MARKS


@pytest.fixture(scope="module")
def layered_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("layered")
    run_ml_python(HERE / "make_layered_models.py", folder)
    return folder


@pytest.fixture
def deep_lab(lab, layered_models):
    shutil.copytree(layered_models, lab.root, dirs_exist_ok=True)
    return use_ml_python(lab)


def cases(*models):
    backends = {"tflite": "litert", "onnx": "onnxruntime"}
    return [case(each, each, backend=backends[each.partition(".")[2]]) for each in models]


def test_sound_layers_are_verified_even_where_rounding_drowns_the_output(deep_lab):
    models = "off.tflite", "barely_off.tflite", "restless.tflite", "off.onnx"
    results = run_cases(deep_lab, *cases(*models)).results
    assert [each["verified"] for each in results] == [True] * 4
    assert [each["details"]["checked_layers"] for each in results] == ["2", "2", "4", "3"]


def test_a_model_that_magnifies_rounding_is_not_wrong(deep_lab):
    (result,) = run_cases(deep_lab, *cases("magnifying.tflite")).results
    assert_unverified(result, "no layer is off by more than its rounding")


def test_a_zero_point_that_hardly_moves_the_answer_is_found_in_its_layer(deep_lab):
    plant_fault(deep_lab, "zero-point:0")
    run = run_cases(deep_lab, *cases("off.tflite", "off.onnx", "barely_off.tflite"), code=1)
    litert, onnx, barely = run.results
    for result in (litert, onnx):
        assert_no_number(result, "wrong", 'the layer "hidden"', "steps", "version of the runtime")
        assert "the output" not in result["reason"]
    assert_unverified(barely, 'the layer "hidden" differs from the reference\'s by a step in')


def test_a_sum_that_is_shifted_is_doubted_and_an_output_of_no_layer_still_counts(deep_lab):
    suite = case("sum", "sum.tflite")
    assert run_cases(deep_lab, suite).results[0]["verified"]
    plant_fault(deep_lab, "zero-point:0")
    assert_unverified(run_cases(deep_lab, suite).results[0], 'the layer "sum"')
    plant_fault(deep_lab, "zeroed-output:1")
    assert_no_number(run_cases(deep_lab, suite, code=1).results[0], "wrong", "all zeros")


def test_the_other_layers_are_checked_where_the_reference_lacks_an_operator(deep_lab):
    (sound,) = run_cases(deep_lab, *cases("custom.tflite")).results
    assert_unverified(sound, "Convolution2DTransposeBias")
    plant_fault(deep_lab, "previous-answer")
    (late,) = run_cases(deep_lab, *cases("custom.tflite"), code=1).results
    assert_no_number(late, "wrong", 'the layer "bent"')


def test_sums_that_saturate_by_design_are_explained_and_excuse_no_fault(deep_lab):
    (result,) = run_cases(deep_lab, *cases("saturating.onnx")).results
    cpu = Path("/proc/cpuinfo").read_text()
    if "avx2" in cpu and "vnni" not in cpu:
        assert_unverified(result, "reduce_range")
    else:
        assert result["verified"]
    plant_fault(deep_lab, "ignored-input")
    (result,) = run_cases(deep_lab, *cases("saturating.onnx"), code=1).results
    assert result["status"] == "wrong"
