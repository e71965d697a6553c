"""Models on the real LiteRT and ONNX Runtime."""

import os
import re
import sys
from pathlib import Path

import pytest
from inferring import MARKS, ONE_ROUND, assert_no_number, case, run_cases
from ml_environment import ML_PYTHON, run_ml_python, shared_file

pytestmark = MARKS
ONCE = ["--set", "min_rounds=1", "--set", "max_rounds=1", "--set", "budget=10ms"]


def test_a_litert_model_runs_without_a_suite(ml_lab):
    (result,) = ml_lab.run("colour.tflite", "--set", "budget=300ms").results
    assert (result["name"], result["backend"], result["verified"]) == ("colour", "litert", True)
    assert {"start", "init", "setup", "first"} == set(result["phases_s"])
    assert result["peak_memory_bytes"] > 10 << 20
    assert result["metrics"]["inferences_per_s"] == pytest.approx(1 / result["median_s"])
    assert len(result["rounds"]) >= 6


def test_an_onnx_model_runs_without_a_suite_on_the_back_ends_that_take_it(ml_lab):
    ml_lab.environment["BOARDBENCH_TRTEXEC"] = str(ml_lab.root / "absent")
    ml_lab.write("elsewhere/net.onnx", (ml_lab.root / "colour.onnx").read_bytes())
    run = ml_lab.run("elsewhere/net.onnx", "--set", "input=images/1/picture.jpg", *ONCE)
    assert len(run.results) == 2
    assert run.result(backend="onnxruntime")["metrics"]["top1"] == 1
    assert_no_number(
        run.result(backend="tensorrt"), "unsupported", "apt-get install libnvinfer-bin"
    )


def test_mobilenet_sees_the_cat(ml_lab):
    model = shared_file("tflite/mobilenet_v2_1.0_224_quant.tflite")
    keys = {
        "input": shared_file("images/cat.bmp"),
        "labels": shared_file("labels/imagenet_labels.txt"),
    }
    (result,) = run_cases(ml_lab, case("cat", model, **keys)).results
    assert (result["metrics"]["top1"], result["verified"]) == (286, True)
    assert result["details"]["top1"] == "Egyptian cat"


def test_mnist_8_has_its_published_error(ml_lab):
    keys = {
        "input": shared_file("mnist/t10k-images-idx3-ubyte.gz"),
        "labels": shared_file("mnist/t10k-labels-idx1-ubyte.gz"),
    }
    model = shared_file("onnx/mnist-8.onnx")
    (result,) = run_cases(ml_lab, case("mnist", model, backend="onnxruntime", **keys)).results
    assert result["metrics"]["accuracy_inputs"] == 10_000
    assert 1 - result["metrics"]["accuracy"] == pytest.approx(0.011, abs=0.0005)


def test_the_forms_of_one_task_get_the_same_inputs_and_their_accuracy(ml_lab):
    forms = {"litert": ["colour.tflite", "colour_int8.tflite"], "onnxruntime": "colour.onnx"}
    onnx = {"backend": "onnxruntime"}
    run = run_cases(
        ml_lab,
        case("folder", forms, input="images"),
        case("idx", "colour.onnx", input="images.gz", labels="labels.idx", batch=4, **onnx),
        case("values", "colour_int8.tflite", input="values.npy", labels="labels.idx", batch=2),
        case(
            "background",
            "background.onnx",
            task="folder",
            input="images",
            background="first",
            **onnx,
        ),
    )
    assert len(run.results) == 6
    for result in run.results:
        assert result["verified"], result
        assert result["metrics"]["accuracy"] == pytest.approx(8 / 9)
        assert result["metrics"]["top1"] == (result["name"] == "background")
    # Nothing says that background.onnx is the same network, nor that it is another.
    (task,) = run.json["tasks"]
    assert [pair["fairness"] for pair in task["pairs"]] == ["same_task"] * 6
    assert sum("not known" in pair["differences"][0] for pair in task["pairs"]) == 3
    assert all(pair["agreement"] == {"same": 9, "inputs": 9} for pair in task["pairs"])
    batched = run.result(name="idx")
    assert batched["metrics"]["inferences_per_s"] == pytest.approx(4 / batched["median_s"])


def test_outputs_are_what_numpy_makes_of_the_inputs(ml_lab):
    red, onnx = {"input": "images/0/picture.png"}, {"backend": "onnxruntime"}
    run = run_cases(
        ml_lab,
        case(
            "quantised",
            "colour_int8.tflite",
            normalize="unit",
            reference="unit.npy",
            tolerance=0.001,
            **red,
        ),
        case(
            "imagenet", "colour.onnx", normalize="imagenet", reference="imagenet.npy", **red, **onnx
        ),
        case("caffe", "colour.tflite", normalize="caffe", reference="caffe.npy", **red),
        case("several", "lookup.onnx", input="tokens", reference="masked.npy", **onnx),
        case("dynamic", "lookup.onnx", shape="ids:2x7,mask:2x7", **onnx),
        case("pair", "pair.tflite", threads="all"),
        case("weights apart", "apart.onnx", reference="colour.tflite", **onnx),
    )
    assert [result["verified"] for result in run.results] == [True] * 7


def test_bad_outputs_and_runtimes_that_refuse_give_no_number(ml_lab):
    names = ["zeros", "nan", "negated"]
    run = run_cases(
        ml_lab,
        *(case(name, f"{name}.tflite", reference="colour.tflite") for name in names),
        case("no sound reference", "nan.tflite"),
        case("mystery", "mystery.tflite"),
        case("no GPU", "colour.onnx", backend="onnxruntime", provider="cuda"),
        code=1,
    )
    assert_no_number(run.result(name="zeros"), "wrong", "all zeros")
    assert_no_number(run.result(name="nan"), "wrong", "NaN")
    assert_no_number(run.result(name="negated"), "wrong", "of what another input changes")
    assert_no_number(run.result(name="mystery"), "unsupported", "the model needs Mystery")
    assert_no_number(run.result(name="no GPU"), "unsupported", "pip install onnxruntime-gpu")
    assert run.result(name="no sound reference")["verified"] is False
    assert "not finite" in run.result(name="no sound reference")["details"]["unverified"]
    assert "Output not verified" in run.stdout
    (warning,) = [w for w in run.json["warnings"] if w["kind"] == "unverified"]
    assert "not finite" in warning["detail"]


def test_tolerance_bounds_the_hellinger_distance_between_probabilities(ml_lab):
    cases = [
        case(name, "colour_int8.tflite", input="tie.npy", reference=f"{name}.npy", tolerance=0.25)
        for name in ("near", "far")
    ]
    near, far = run_cases(ml_lab, *cases, code=1).results
    # sqrt(1 - sqrt(0.5 * 0.7) - sqrt(0.5 * 0.3)), less a step of quantisation.
    assert near["metrics"]["output_error"] == pytest.approx(0.145 - 0.003, abs=0.002)
    assert_no_number(far, "wrong", "differs from the reference by 70.")


def test_bad_files_are_refused_before_anything_runs(ml_lab):
    for name in ("colour.tflite", "colour.onnx"):
        whole = (ml_lab.root / name).read_bytes()
        ml_lab.write("cut-" + name, whole[: len(whole) // 2])
        assert "truncated" in ml_lab.run("cut-" + name, code=2).stderr
    ml_lab.write("page.tflite", "<html>Not found</html>")
    assert "neither a LiteRT" in ml_lab.run("page.tflite", code=2).stderr
    refused = ml_lab.run("colour.tflite", "--set", "input=short.npy", code=2)
    assert "4x3x3" in refused.stderr and "1x4x4x3" in refused.stderr
    assert not refused.out.exists()


def test_interval_paces_inferences_and_is_not_in_their_time(ml_lab):
    (result,) = run_cases(ml_lab, case("paced", "colour.tflite", interval="100ms")).results
    assert result["metrics"]["inferences_per_s"] <= 10.001
    assert result["median_s"] < 0.05
    assert result["metrics"]["period_s"] == pytest.approx(1 / result["metrics"]["inferences_per_s"])
    assert result["details"]["paced"] == "every 100 ms"


def test_a_missing_runtime_is_unsupported_until_it_is_installed_privately(ml_lab):
    bare = ml_lab.write("python", f'#!/bin/sh\nexec "{ML_PYTHON}" -S "$@"\n')
    bare.chmod(0o755)
    ml_lab.environment |= {
        "BOARDBENCH_PYTHON": str(bare),
        "BOARDBENCH_PYTHON_PACKAGES": str(ml_lab.root / "private"),
    }
    folder = ml_lab.root / "private" / sys.implementation.cache_tag
    folder.mkdir(parents=True)
    (folder / "onnxruntime").symlink_to(next(ML_PYTHON.parents[1].glob("lib/*/site-packages")))
    run = run_cases(ml_lab, case("c", {"litert": "colour.tflite", "onnxruntime": "colour.onnx"}))
    assert_no_number(
        run.result(backend="litert"),
        "unsupported",
        "deploy --with litert",
        "pip install ai-edge-litert",
    )
    assert run.result(backend="onnxruntime")["verified"]

    ml_lab.environment["BOARDBENCH_PYTHON"] = str(ml_lab.root / "absent")
    assert_no_number(ml_lab.run("colour.tflite").results[0], "unsupported", "install python3")


def test_a_500_mb_model_is_sent_once_in_bounded_memory(ml_lab, request):
    size, bound = 500_000_000, 100 << 20
    os.truncate(ml_lab.root / "colour.tflite", size)
    agent = ml_lab.add_agent("board")
    request.addfinalizer(
        lambda: [
            f.unlink() for f in agent.dir.rglob("*") if f.is_file() and f.stat().st_size == size
        ]
    )

    def figure(file, name):
        return int(
            re.search(rf"{name}:\s+(\d+)", Path(f"/proc/{agent.process.pid}/{file}").read_text())[1]
        )

    for _ in range(2):
        run = ml_lab.start_run(ONE_ROUND + case("large", "colour.tflite", seed=[1, 2]))
        assert os.wait4(run.process.pid, 0)[2].ru_maxrss * 1024 < bound
        assert [result["status"] for result in run.results] == ["ok", "ok"]
        assert size <= figure("io", "wchar") < 1.1 * size
    assert figure("status", "VmHWM") * 1024 < bound


def test_images_of_any_format_and_orientation_reach_the_model_as_pillow_shows_them(ml_lab):
    run_ml_python(Path(__file__).with_name("make_turned_images.py"), ml_lab.root)
    cases = [case(kind, "colour.tflite", input=kind) for kind in ("saved", "shown")]
    saved, shown = run_cases(ml_lab, *cases).json["cases"]
    assert saved["task"]["source_digest"] == shown["task"]["source_digest"]

    webp = (ml_lab.root / "saved/1-webp.webp").read_bytes()
    for name, content in ("z.webp", webp[: len(webp) // 2]), ("z.heic", b"ftypheic"):
        unreadable = ml_lab.write(f"saved/{name}", content)
        assert f"cannot use the image saved/{name}" in run_cases(ml_lab, cases[0], code=2).stderr
        unreadable.unlink()
