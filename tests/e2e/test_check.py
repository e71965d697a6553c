"""The check of a model's output: it fails what is broken, and only that."""

import shutil

import pytest
from inferring import HERE, MARKS, assert_no_number, assert_unverified, case, plant_fault, run_cases
from ml_environment import run_ml_python

pytestmark = MARKS


@pytest.fixture(scope="module")
def hard_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hard")
    run_ml_python(HERE / "make_checked_models.py", folder)
    return folder


@pytest.fixture
def hard_lab(ml_lab, hard_models):
    shutil.copytree(hard_models, ml_lab.root, dirs_exist_ok=True)
    return ml_lab


def onnx(name, reference=None, **keys):
    if reference:
        keys["reference"] = reference + ".onnx"
    return case(keys.pop("called", name), name + ".onnx", backend="onnxruntime", **keys)


@pytest.mark.parametrize(
    "fault",
    ["ignored-input", "previous-answer", "swapped-channels", "zeroed-output:0", "zero-point:0"],
)
def test_a_fault_in_the_real_runtime_is_wrong(hard_lab, fault):
    plant_fault(hard_lab, fault)
    # Noise has the same mean in every colour, so the timed input alone shows few of these.
    run = run_cases(hard_lab, case("litert", "colour_int8.tflite"), onnx("fine"), code=1)
    assert [result["status"] for result in run.results] == ["wrong", "wrong"]


def test_a_constant_output_does_not_hide_behind_a_large_bias(hard_lab):
    assert run_cases(hard_lab, onnx("biased")).results[0]["verified"]
    plant_fault(hard_lab, "ignored-input")
    (result,) = run_cases(hard_lab, onnx("biased"), code=1).results
    assert_no_number(result, "wrong", "of what another input changes")


def test_scores_are_not_hidden_by_the_coordinates_beside_them(hard_lab):
    run = run_cases(
        hard_lab,
        onnx("coarse", "boxes"),
        onnx("half_score", "boxes"),
        onnx("half_score", "boxes", called="tolerated", tolerance=0.01),
        onnx("fine", "unit"),
        onnx("no_scores"),
        code=1,
    )
    assert_no_number(run.result(name="coarse"), "wrong", 'column 4 of the output "y"')
    assert_no_number(run.result(name="half_score"), "wrong", 'column 5 of the output "y"')
    assert_unverified(run.result(name="tolerated"), "only `tolerance` lets it pass")
    assert run.result(name="fine")["verified"]
    assert_unverified(run.result(name="no_scores"), "columns after the fourth")


def test_what_cannot_fail_is_not_verified_and_a_near_tie_may_move(hard_lab):
    run = run_cases(
        hard_lab, onnx("deaf"), onnx("noise"), onnx("high_bar"), onnx("points", "other_points")
    )
    assert_unverified(run.result(name="deaf"), "too alike")
    assert_unverified(run.result(name="noise"), "random numbers, in RandomNormalLike")
    assert run.result(name="high_bar")["verified"]
    assert run.result(name="points")["verified"]
    assert run.result(name="points")["metrics"]["output_error"] > 0


def test_a_class_that_is_always_zero_could_be_lost_unseen(hard_lab):
    (result,) = run_cases(hard_lab, onnx("one_class")).results
    assert_unverified(result, 'the output "label" is zero')


def test_probabilities_may_shift_between_close_classes_but_not_to_another(hard_lab):
    keys = {"backend": "onnxruntime", "input": "tie.npy"}
    cases = [case(name, "soft.onnx", reference=f"{name}.npy", **keys) for name in ("near", "far")]
    near, far = run_cases(hard_lab, *cases, code=1).results
    assert near["verified"]
    assert_no_number(far, "wrong", "differs from the reference")


def test_a_conversion_and_its_original_get_the_same_numbers(hard_lab):
    (result,) = run_cases(hard_lab, case("c", "sum_int8.tflite", reference="sum.tflite")).results
    assert (result["verified"], result["metrics"]["output_error"]) == (True, 0)
    assert result["details"]["checked_range"] == "-64 to 63.5"


def test_what_a_sound_int8_model_may_do_is_not_wrong(hard_lab):
    clipped, dynamic = run_cases(
        hard_lab,
        case("clipped", "sum_clipped.tflite", reference="sum.tflite"),
        case("dynamic", "dynamic_range.tflite"),
    ).results
    assert_unverified(clipped, "give a real `input`")
    assert dynamic["status"] == "ok" and dynamic["metrics"]["output_error"] > 1e-3


def test_labels_show_which_range_of_pixels_a_model_was_trained_on(hard_lab):
    keys = {"input": "shades.npy", "labels": "light.npy"}
    cases = onnx("signed", **keys), onnx("signed", called="told", normalize="signed", **keys)
    faint = onnx("signed", called="faint", input="many_shades.npy", labels="rough_light.npy")
    run = run_cases(hard_lab, *cases, faint)
    guessed, told, faint = run.results
    assert (guessed["accuracy"], told["accuracy"]) == (19 / 40, 1)
    advice = guessed["caveats"]["doubtful_accuracy"]
    assert "50% with pixels from 0 to 1" in advice and '100% with normalize = "signed"' in advice
    assert advice in " ".join(run.stdout.split())
    assert "caveats" not in told
    assert "first 300 inputs" in faint["caveats"]["doubtful_accuracy"]


def test_a_conversion_that_fails_a_few_of_the_users_inputs_is_not_verified(hard_lab):
    cases = [
        onnx(name, "classes", input="each_class.npy")
        for name in ("classes_int8", "classes_swapped")
    ]
    sound, swapped = run_cases(hard_lab, *cases).results
    assert sound["verified"]
    assert_unverified(swapped, "too much to trust")


def test_a_percentage_is_no_accuracy(hard_lab):
    suite = onnx("soft", input="images", expect={"accuracy": {"min": 90}})
    assert "for 90%, expect 0.9" in run_cases(hard_lab, suite, code=2).stderr
