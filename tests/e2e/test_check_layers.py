"""The check of a model's layers: it finds the faults that the outputs hide."""

import shutil
from pathlib import Path

import pytest
from harness import SOURCE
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
    backends = {"tflite": "litert", "onnx": "onnxruntime", "ort": "onnxruntime"}
    return [case(each, each, backend=backends[each.partition(".")[2]]) for each in models]


def test_sound_layers_are_verified_even_where_rounding_drowns_the_output(deep_lab):
    models = "off.tflite", "barely_off.tflite", "restless.tflite", "off.onnx"
    results = run_cases(deep_lab, *cases(*models)).results
    assert [each["verified"] for each in results] == [True] * 4
    assert [each["details"]["checked_layers"] for each in results] == ["2", "2", "4", "3"]


def test_a_model_that_magnifies_rounding_is_not_wrong(deep_lab):
    (result,) = run_cases(deep_lab, *cases("magnifying.tflite")).results
    assert_unverified(result, "no layer is off by more than its rounding")


def test_without_layers_magnified_rounding_is_in_doubt_and_a_negation_is_wrong(deep_lab, coral):
    suite = case("c", "magnifying_edgetpu.tflite")
    coral.environment["STANDIN_TPU_TWIN"] = str(deep_lab.root / "magnifying.tflite")
    (sound,) = run_cases(coral, suite).results
    assert_unverified(sound, "magnifies rounding")
    assert "an Edge TPU does not show its layers" in sound["details"]["unverified"]
    coral.environment["STANDIN_TPU_TWIN"] = str(deep_lab.root / "magnifying_negated.tflite")
    (negated,) = run_cases(coral, suite, code=1).results
    assert_no_number(negated, "wrong", "of what another input changes")


def test_without_layers_a_zero_point_below_the_bars_is_not_verified(deep_lab, coral):
    suite = case("c", "off_edgetpu.tflite")
    coral.environment["STANDIN_TPU_TWIN"] = str(deep_lab.root / "off.tflite")
    assert run_cases(coral, suite).results[0]["verified"]
    coral.environment["STANDIN_TPU_TWIN"] = str(deep_lab.root / "off_misread.tflite")
    (faulty,) = run_cases(coral, suite).results
    assert_unverified(faulty, "only its layers could rule out a small fault")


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
    (tolerated,) = run_cases(deep_lab, case("c", "custom.tflite", tolerance=0.1)).results
    assert_unverified(tolerated, "only `tolerance` lets it pass")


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


def masks():
    keys = {"backend": "onnxruntime"}
    return [
        *cases("mask.onnx", "mask_apart.onnx", "mask_of_24.onnx", "large_mask.onnx"),
        case("sliced", "mask.onnx", batch=24, **keys),
        case("against another", "mask.onnx", reference="mask_apart.onnx", **keys),
    ]


def test_a_mask_is_verified_by_its_layers_whatever_its_files_and_batch(deep_lab):
    for result in run_cases(deep_lab, *masks()).results:
        assert result["verified"] and result["details"]["checked_layers"] == "1", result
        assert "unchecked_layers" not in result["details"]


def test_a_fault_at_a_masks_edge_is_found_whatever_its_files_and_batch(deep_lab):
    plant_fault(deep_lab, "edges")
    for result in run_cases(deep_lab, *masks(), code=1).results:
        assert_no_number(result, "wrong", 'the layer "scores"')
        assert "the output" not in result["reason"]


@pytest.mark.parametrize("runs", [0, 1])
def test_a_cut_model_that_fails_on_any_input_leaves_doubt(deep_lab, runs):
    plant_fault(deep_lab, "")
    deep_lab.environment["STANDIN_TAPPED"] = str(runs)
    for result in run_cases(deep_lab, *cases("mask.onnx", "off.onnx")).results:
        assert_unverified(result, "the cut model failed")
        assert "a planted failure" in result["details"]["unchecked_layers"]


def test_layers_that_other_kernels_computed_do_not_verify_a_mask(deep_lab):
    plant_fault(deep_lab, "edges")
    deep_lab.environment["STANDIN_TAPPED"] = "sound"
    (result,) = run_cases(deep_lab, *cases("mask.onnx")).results
    assert_unverified(result, "the cut model gives other answers")


def test_without_layers_only_rich_outputs_are_verified(deep_lab):
    models = "mask.ort", "sure.ort", "off.ort", "unsure.ort", "sure.onnx"
    mask, sure, quantised, unsure, cut = run_cases(deep_lab, *cases(*models)).results
    assert_unverified(mask, 'the output "y" follows a choice')
    assert_unverified(sure, 'the output "y" is saturated')
    assert quantised["verified"] and unsure["verified"]
    for result in (mask, sure, quantised):
        assert ".ort file" in result["details"]["unchecked_layers"]
    assert cut["verified"] and cut["details"]["checked_layers"] == "1"


def test_layers_see_every_input_that_the_outputs_do(deep_lab):
    suite = case("c", "wide.tflite", input="greys.npy")
    assert run_cases(deep_lab, suite).results[0]["verified"]
    # The case's own inputs are grey, so only the made-up ones show it.
    plant_fault(deep_lab, "swapped-channels")
    (result,) = run_cases(deep_lab, suite, code=1).results
    assert_no_number(result, "wrong", 'the layer "tinted"')


def test_layers_may_change_size_with_the_input(deep_lab):
    (result,) = run_cases(deep_lab, *cases("varying.onnx")).results
    assert result["verified"] and result["details"]["checked_layers"] == "1"


def test_a_batch_is_split_evenly_and_never_beyond_the_free_memory():
    script = """
from adapters.check.slices import fits_in_memory, slice_counts
for batch, mib in [(4, 1), (12, 1), (7, 1), (2, 5), (1, 1 << 20)]:
    form = {"inputs": [{"items_per_tensor": batch, "item_bytes": mib << 20, "shape": [batch]}]}
    print(*slice_counts(form, batch), end=", ")
print(fits_in_memory(form))
"""
    said = run_ml_python("-B", "-c", script, cwd=SOURCE / "workloads/inference")
    assert said.strip() == "1, 3 1, 7 1, 2 1, 1, False"


def test_the_cuda_provider_shows_its_layers_and_the_tensorrt_provider_does_not(deep_lab):
    deep_lab.environment |= {
        "PYTHONPATH": str(HERE / "runtime_standins/gpu_build"),
        "STANDIN_CUDA_STARTS": "1",
        "STANDIN_TRT_CALLS": str(deep_lab.root / "calls"),
    }
    suite = case("c", "mask.onnx", backend="onnxruntime", provider=["cuda", "tensorrt"])
    cuda, tensorrt = run_cases(deep_lab, suite).results
    assert cuda["verified"] and cuda["details"]["checked_layers"] == "1"
    assert_unverified(tensorrt, "another engine")
