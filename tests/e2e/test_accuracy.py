"""Detectors and segmenters, against pycocotools and scikit-learn."""

import csv
import json
import shutil

import pytest
from harness import SOURCE
from inferring import HERE, MARKS, assert_no_number, case, run_cases
from ml_environment import run_ml_python, use_ml_python

pytestmark = MARKS
COCO = {"input": "set/images/val", "labels": "coco.json"}
YOLO = {"input": "set/images/val", "labels": "set/labels"}
MASKS = {"input": "scenes", "labels": "masks"}


@pytest.fixture(scope="session")
def scored_sets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scored")
    run_ml_python(HERE / "make_scored_sets.py", folder)
    return folder


@pytest.fixture
def expected(scored_sets):
    return json.loads((scored_sets / "expected.json").read_text())


@pytest.fixture
def sets(lab, scored_sets):
    shutil.copytree(scored_sets, lab.root, dirs_exist_ok=True)
    return use_ml_python(lab)


def onnx(name, model=None, **keys):
    return case(name, model or f"{name}.onnx", backend="onnxruntime", **keys)


def assert_scores(found, expected, prefix=""):
    for name, value in expected.items():
        assert 0.2 < value < 0.95
        assert found[prefix + name] == pytest.approx(value, abs=0.001), name


def test_map_is_that_of_pycocotools(sets, expected):
    noise = {"input": "noise", "backend": "litert"}
    ssd = {"labels": "ssd_litert.json", "class_names": "insects.txt", **noise}
    cases = [
        ("v8", onnx("v8", **COCO)),
        ("v8", onnx("v8_fractions", batch=4, **COCO)),
        ("v5", onnx("v5", **YOLO)),
        ("ssd", onnx("ssd_tf1", **COCO)),
        ("ssd", onnx("ssd_tf2", batch=4, **COCO)),
        ("ssd", onnx("ssd_saved", **COCO)),
        ("ssd", onnx("ssd_pytorch", **COCO)),
        ("v8_int8", case("int8", "v8_int8.tflite", labels="v8_int8.json", **noise)),
        ("ssd_litert", case("tf1", "ssd_tf1.tflite", **ssd)),
        ("ssd_litert", case("tf2", "ssd_tf2.tflite", **ssd)),
    ]
    run = run_cases(sets, *(text for _, text in cases))
    for (key, _), result in zip(cases, run.results, strict=True):
        assert_scores(result["metrics"], expected[key])
        assert "accuracy" not in result and "caveats" not in result
    assert run.results[0]["metrics"]["accuracy_inputs"] == 30

    shown = "mAP {map50_95:.2%} ({map50:.2%} at 0.5)".format(**expected["v8"])
    assert shown in run.stdout and shown in (run.out / "report.html").read_text()
    row = next(csv.DictReader(sets.call("report", "--format", "csv").stdout.splitlines()))
    assert_scores({key: float(row["metric_" + key]) for key in expected["v8"]}, expected["v8"])


def test_mean_iou_is_that_of_scikit_learn(sets, expected):
    cases = [
        ("masks", onnx("planar", batch=3, **MASKS)),
        ("masks", onnx("last", resize="letterbox", **MASKS)),
        ("masks", onnx("argmax", input="scenes", labels="from_one", first_label=1)),
        ("white", onnx("green", input="scenes", labels="white")),
    ]
    run = run_cases(sets, *(text for _, text in cases))
    for (key, _), result in zip(cases, run.results, strict=True):
        assert_scores(result["metrics"], expected[key])


def test_numbers_that_are_read_amiss_end_with_the_key_that_mends_them(sets, expected):
    run = run_cases(
        sets,
        onnx("ssd_dense", **COCO),
        onnx("ssd_x_first", **COCO),
        onnx("v8_other_order", **COCO),
        onnx("argmax", input="scenes", labels="from_one"),
        onnx("named", "v8_other_order.onnx", class_names="labels", **COCO),
        onnx("dense", "ssd_dense.onnx", class_names="labels", corners="yx", **COCO),
        onnx("x", "ssd_x_first.onnx", corners="xy", **COCO),
        code=1,
    )
    *failed, named, dense, x_first = run.results
    keys = ['class_names = "labels"', 'corners = "xy"', "`class_names` a file", "first_label = 1"]
    for result, key in zip(failed, keys, strict=True):
        assert_no_number(result, "failed", key)
    assert "`class_names` a file" in named["caveats"]["doubtful_accuracy"]
    assert_scores(dense["metrics"], expected["ssd"])
    assert_scores(x_first["metrics"], expected["ssd"])


def test_shades_of_grey_in_place_of_classes_are_doubted(sets):
    (result,) = run_cases(sets, onnx("argmax", input="scenes", labels="shades")).results
    assert "next to nothing" in result["caveats"]["doubtful_accuracy"]


def test_a_few_boxes_that_fit_by_chance_suggest_no_key():
    script = """
from adapters.numbering import NumberingEvidence
evidence = NumberingEvidence({"kind": "final", "y_first": True}, {"labels": []})
evidence.found[False, True] = 3
for evidence.found[False, False] in (3, 100):
    print(evidence.other_corners())
"""
    said = run_ml_python("-B", "-c", script, cwd=SOURCE / "workloads/inference").splitlines()
    assert 'corners = "xy"' in said[0] and said[1] == "None"


def test_without_labels_a_form_is_scored_against_another(sets, expected):
    boxes = {"input": "set/images/val", "task": "boxes", "tolerance": 1e9}
    masks = {"input": "scenes", "task": "masks", "network": "one", "tolerance": 1e9}
    run = run_cases(
        sets,
        onnx("v8", **boxes),
        onnx("v8_rough", reference="v8.onnx", **boxes),
        onnx("planar", **masks),
        onnx("no_blue", reference="argmax.onnx", **masks),
    )
    for name, task in zip(["v8_rough", "no_blue"], run.json["tasks"], strict=True):
        result = run.result(name=name)
        assert_scores(result["metrics"], expected[name], "agreement_")
        (pair,) = task["pairs"]
        assert pair["agreement"]["inputs"] == result["metrics"]["agreement_inputs"]
        # Between forms of one precision, the baseline's answers are the labels.
        if pair["case_id"] == result["case_id"] or name == "no_blue":
            assert_scores(pair["agreement"], expected[name])
        else:
            assert_scores(pair["agreement"], expected["v8_against_rough"])
    assert "at 0.5) over 30 inputs" in " ".join(run.stdout.split())

    again = json.loads(sets.call("report", run.out / "results.json", "--format", "json").stdout)
    assert again["tasks"] == run.json["tasks"]


def test_the_gate_and_expect_take_map(sets):
    suite = onnx("m", "model.onnx", expect={"map50": {"min": 0.3}}, **COCO)
    shutil.copy(sets.root / "v8.onnx", sets.root / "model.onnx")
    run_cases(sets, suite)
    shutil.copy(sets.root / "v8_rough.onnx", sets.root / "model.onnx")
    run_cases(sets, suite)
    said = sets.call("compare", "latest~1", "latest", "--fail-above", "5%", code=3).stdout
    assert "map50_95" in said and "is worse in 1 case" in said
    (missed,) = run_cases(sets, suite.replace("0.3", "0.99"), code=1).results
    assert_no_number(missed, "wrong", "map50 is 0.", "at least 0.99")


def test_a_model_that_is_no_classifier_shows_no_class(sets):
    run = run_cases(
        sets, onnx("regression"), onnx("kept"), onnx("ssd_pytorch", input="set/images/val")
    )
    regression, kept, detector = run.results
    assert "top1" not in detector["metrics"] and detector["rounds"][0]["boxes"]
    assert regression["metrics"]["top1"] in range(4) and "top1" not in kept["metrics"]
    assert "output_error=" in run.stdout
    for shown in (run.stdout, sets.call("report", "--format", "md").stdout):
        assert "top1" not in shown and "classes" not in shown


def test_a_board_without_numpy_reads_outputs_alike():
    script = """
import sys, numpy
from adapters.bulk import best_channels, places_above
from adapters.tensors import Output
values = numpy.random.default_rng(1).integers(-9, 9, 600)
def read(output):
    masks = [best_channels(output, 6, planar) for planar in (False, True)]
    return [*masks, places_above(output, 0.3, 4, 6)]
for kind, scale in (("int8", 0.1), ("float16", 0), ("float32", 0)):
    output = Output("y", kind, [600], values.astype(kind).tobytes(), scale, -2)
    fast = read(output)
    del sys.modules["numpy"]
    assert read(output) == fast and all(len(set(each)) > 5 for each in fast)
    sys.modules["numpy"] = numpy
"""
    run_ml_python("-B", "-c", script, cwd=SOURCE / "workloads/inference")


def test_outputs_of_another_shape_than_was_declared_give_no_answers():
    script = """
import types
from adapters.scoring import score
from adapters.tensors import Output
for head in (
    {"kind": "mask", "channels": 3, "planar": False},
    {"kind": "yolo", "fields": 6, "transposed": True, "objectness": False},
):
    head.update(output="y", height=2, width=2)
    request = types.SimpleNamespace(plan={"evaluation_s": 9, "evaluated": 1, "batch": 1}, files={})
    request.plan["head"] = head
    for shape in ([], [12], [1, 0, 6]):
        output = Output("y", "uint8", shape, bytes(12 if shape == [12] else shape == []))
        assert score(types.SimpleNamespace(request=request), [output]) is None
"""
    run_ml_python("-B", "-c", script, cwd=SOURCE / "workloads/inference")


def test_accuracy_that_ran_out_of_time_says_so():
    script = """
import os, struct, types
from adapters.scoring import score
from adapters.tensors import Output
labels = os.memfd_create("labels")
os.write(labels, struct.pack("3i", 1, 0, 0))
head = {"kind": "classes", "output": "y", "classes": 2, "background": 0}
request = types.SimpleNamespace(
    plan={"evaluation_s": 0, "other_ranges": [], "evaluated": 3, "batch": 1, "head": head},
    params={"first_label": 0},
    files={"labels": f"/proc/self/fd/{labels}"},
)
print(score(types.SimpleNamespace(request=request), [Output("y", "uint8", [2], b"ab")]))
"""
    said = run_ml_python("-B", "-c", script, cwd=SOURCE / "workloads/inference")
    assert "'accuracy': 1.0, 'accuracy_inputs': 1" in said and "only the first 1 of 3" in said
