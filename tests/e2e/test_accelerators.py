"""The Edge TPU and TensorRT adapters, and ONNX Runtime's providers, against stand-ins."""

import itertools
import json
import statistics

import pytest
from harness import SOURCE
from inferring import (
    MARKS,
    STANDINS,
    assert_no_number,
    assert_unverified,
    case,
    find_python_3_6,
    run_cases,
)
from ml_environment import ML_PYTHON, run_ml_python, shared_file
from standin import DRIVER

pytestmark = MARKS
TRT = {"backend": "tensorrt", "input": "images/1/picture.png"}
# The stand-in's made-up time for one inference, of which `latencyMs` has only 2.5 ms.
PERIOD_S = 0.002833


def use_trtexec(lab, version, **settings):
    program = lab.root / "trtexec"
    if not program.exists():
        program.write_text(f'#!/bin/sh\nexec "{ML_PYTHON}" "{STANDINS}/trtexec.py" "$@"\n')
        program.chmod(0o755)
    settings |= {"VERSION": version, "CALLS": lab.root / "calls"}
    lab.environment["BOARDBENCH_TRTEXEC"] = str(program)
    lab.environment |= {"STANDIN_TRT_" + name: str(value) for name, value in settings.items()}


def builds(lab):
    return [line for line in (lab.root / "calls").read_text().splitlines() if "--onnx=" in line]


def caveat(result, kind):
    return result.get("caveats", {}).get(kind, "")


def test_an_edge_tpu_is_checked_against_its_twin_and_says_what_the_cpu_did(coral):
    run = run_cases(
        coral,
        case("whole", "colour_int8_edgetpu.tflite", input="images"),
        case("partly", "partly_mapped.tflite", tpu="pci:0"),
        case("absent", "partly_mapped.tflite", tpu="usb"),
    )
    whole, partly = run.result(name="whole"), run.result(name="partly")
    assert (whole["backend"], whole["verified"], whole["metrics"]["cpu_operators"]) == (
        "edgetpu",
        True,
        0,
    )
    assert whole["metrics"]["accuracy"] == pytest.approx(8 / 9)
    assert whole["details"]["runtime"] == "tflite_runtime 2.5.0.post1"
    assert not caveat(whole, "fallback")
    assert "1 of the model's 2 operators ran on the CPU" in caveat(partly, "fallback")
    assert partly["verified"] is False
    assert_no_number(run.result(name="absent"), "unsupported", "only pci:0")
    refused = run_cases(coral, case("uncompiled", "colour_int8.tflite", backend="edgetpu"), code=2)
    assert "no Edge TPU operator" in refused.stderr


@pytest.mark.parametrize(
    ("settings", "status", "phrases"),
    [
        ({"LD_LIBRARY_PATH": ""}, "unsupported", ["apt-get install libedgetpu1-std"]),
        ({"STANDIN_TPUS": ""}, "unsupported", ["no Edge TPU"]),
        ({"STANDIN_TPU_FAULT": "busy"}, "failed", ["another process", "group apex"]),
        ({"STANDIN_TPU_FAULT": "abort"}, "failed", ["SIGABRT", "2.5.0", "Check failed"]),
        ({"STANDIN_TPU_TWIN": "{}/negated_int8.tflite"}, "wrong", ["all zeros"]),
    ],
)
def test_an_edge_tpu_that_does_not_work_gives_a_reason(coral, settings, status, phrases):
    coral.environment |= {name: value.format(coral.root) for name, value in settings.items()}
    run = run_cases(
        coral, case("c", "colour_int8_edgetpu.tflite"), code=int(status != "unsupported")
    )
    assert_no_number(run.results[0], status, *phrases)


@pytest.mark.parametrize(
    ("stem", "on_cpu"),
    [
        ("mobilenet_v2_1.0_224_quant", 0),
        ("deeplabv3_mnv2_dm05_pascal_quant", 8),
        ("split_concat", 0),
    ],
)
def test_really_compiled_models(coral, stem, on_cpu):
    coral.environment["STANDIN_TPU_TWIN"] = str(shared_file(f"tflite/{stem}.tflite"))
    keys = {} if stem == "split_concat" else {"input": shared_file("images/cat.bmp")}
    (result,) = run_cases(
        coral, case("c", shared_file(f"tflite/{stem}_edgetpu.tflite"), **keys)
    ).results
    assert "Edge TPU" in result["details"]["unchecked_layers"]
    if "deeplab" in stem:
        assert_unverified(result, "follows a choice")
    else:
        assert result["verified"]
    assert (result["metrics"]["tpu_operators"], result["metrics"]["cpu_operators"]) == (1, on_cpu)
    assert result["metrics"].get("top1") == (286 if "mobilenet" in stem else None)


@pytest.mark.parametrize("version", [7103, 8001, 8201, 8401, 8502, 8602, 100300])
def test_each_version_of_trtexec(ml_lab, version):
    use_trtexec(ml_lab, version, DLAS=1)
    (result,) = run_cases(ml_lab, case("c", "colour.onnx", dla=0, batch=2, **TRT)).results
    assert (result["verified"], result["metrics"]["top1"]) == (True, 1)
    assert result["median_s"] == pytest.approx(PERIOD_S)
    assert result["phases_s"]["first"] == pytest.approx(PERIOD_S + 0.028)
    counts = [result["metrics"].get(name) for name in ("dla_subgraphs", "dla_layers", "gpu_layers")]
    assert counts == [2, 7 if version < 8000 else None, 3]
    assert "3 layers on the GPU, and 2 subgraphs on the DLA" in caveat(result, "fallback")
    (build,) = builds(ml_lab)
    assert "--fp16" in build and "--shapes=image:2x3x4x4" in build
    assert ("--workspace=1024" if version < 8400 else "--memPoolSize=workspace:1024 ") in build


def test_engines_are_kept_between_runs_until_tensorrt_changes(ml_lab):
    for version, count in [(8201, 1), (8201, 1), (8502, 2)]:
        use_trtexec(ml_lab, version)
        assert run_cases(ml_lab, case("c", "fixed.onnx", **TRT)).results[0]["verified"]
        assert len(builds(ml_lab)) == count
    assert "--noTF32" in builds(ml_lab)[0]


# Timing only, which spares the check's starts of trtexec.
@pytest.mark.parametrize(
    "keys", [TRT | {"dtype": "int8"}, {"backend": "onnxruntime", "provider": "tensorrt"}]
)
def test_an_engine_serves_only_the_gpu_and_the_multiprocessors_it_was_built_on(ml_lab, keys):
    use_trtexec(ml_lab, 8502)
    ml_lab.environment |= {"LD_LIBRARY_PATH": str(DRIVER), "STANDIN_CUDA_STARTS": "1"}
    if "provider" in keys:
        ml_lab.environment["PYTHONPATH"] = str(STANDINS / "gpu_build")
    # An Orin with half of them gated, then with all, a Xavier with as many, and the first again.
    for capability, multiprocessors, count in [(87, 8, 1), (87, 16, 2), (72, 8, 3), (87, 8, 3)]:
        ml_lab.environment["STANDIN_CAPABILITY"] = str(capability)
        ml_lab.environment["STANDIN_MULTIPROCESSORS"] = str(multiprocessors)
        run_cases(ml_lab, case("c", "fixed.onnx", **keys))
        calls = (ml_lab.root / "calls").read_text()
        assert calls.count("--onnx=") + calls.count("built fp32") == count


def test_a_long_round_is_timed_as_finely_as_a_short_one(ml_lab):
    use_trtexec(ml_lab, 8201)
    # The stand-in does not wait. After 1,000 s its file has times in steps of 10 ms.
    suite = case("c", "fixed.onnx", interval="1s", **TRT)
    (result,) = ml_lab.run('duration = "2000s"\n' + suite).results
    assert result["median_s"] == pytest.approx(PERIOD_S, rel=0.01)
    assert result["metrics"]["gpu_compute_s"] == pytest.approx(0.002, rel=0.01)


def test_coarse_timestamps_hide_neither_single_inferences_nor_a_stall(tmp_path):
    script = """
import json, os, runpy, sys
from runtimes.tensorrt import times
os.environ.update(STANDIN_TRT_VERSION="8201", STANDIN_TRT_STALL="900")
standin = runpy.run_path(sys.argv[1])
for iterations in (1000, 39000, 200000):
    options = {"exposeDMA": "", "duration": 0, "iterations": iterations}
    with open(sys.argv[2], "w") as file:
        file.write(standin["export_times"]({**options, "warmUp": 0}))
    found = times.as_samples(times.read(sys.argv[2])[1:], 5, 40000)
    print(json.dumps([found.batch, sorted(found.periods)]))
"""
    files = STANDINS / "trtexec.py", tmp_path / "times.json"
    said = run_ml_python("-B", "-c", script, *files, cwd=SOURCE / "workloads/inference")
    rounds = [json.loads(line) for line in said.splitlines()]
    assert [batch for batch, _ in rounds] == [1, 1, 5]
    for batch, (*usual, slowest) in rounds:
        assert [usual[0], usual[-1]] == pytest.approx([PERIOD_S] * 2, rel=0.02)
        assert statistics.median(usual) == pytest.approx(PERIOD_S, rel=0.005)
        assert slowest == pytest.approx(PERIOD_S + 0.04 / batch, rel=0.01)


def test_int8_without_calibration_is_timing_only(ml_lab):
    use_trtexec(ml_lab, 8201, FAULT="no-int8")
    ml_lab.write("ranges.cache", "TRT-8201-EntropyCalibration2\n")
    run = run_cases(
        ml_lab,
        case("bare", "fixed.onnx", dtype="int8", **TRT),
        case("calibrated", "fixed.onnx", dtype="int8", calibration="ranges.cache", **TRT),
    )
    bare, calibrated = run.result(name="bare"), run.result(name="calibrated")
    assert "timing only" in caveat(bare, "timing_only")
    assert bare["verified"] is False and "top1" not in bare["metrics"]
    assert calibrated["verified"] and not caveat(calibrated, "timing_only")
    assert "no native int8" in caveat(calibrated, "fallback")
    assert "a wider type" in calibrated["details"]["arithmetic"]


def test_classes_are_checked_as_classes_even_when_onnx_runtime_crashes(ml_lab):
    use_trtexec(ml_lab, 8201)
    ml_lab.environment["BOARDBENCH_PYTHON_PACKAGES"] = str(ml_lab.root / "private")
    tag = run_ml_python("-c", "import sys; print(sys.implementation.cache_tag)").strip()
    crash = "import os, signal\nos.kill(os.getpid(), signal.SIGILL)\n"
    ml_lab.write(f"private/{tag}/onnxruntime/onnxruntime.py", crash)
    suite = case("c", "argmax.onnx", input="scores.npy", dtype={"tensorrt": "fp16"})
    run = run_cases(ml_lab, suite, code=1)
    assert_no_number(run.result(backend="onnxruntime"), "failed", "SIGILL", "NumPy is 1.19.5")
    result = run.result(backend="tensorrt")
    assert_unverified(result, "follows a choice")
    assert "TensorRT" in result["details"]["unchecked_layers"]
    assert result["metrics"]["output_error"] == pytest.approx(1 / 100)


def test_trtexec_shutting_down_counts_neither_as_load_nor_as_samples(tmp_path):
    script = """
import os, sys, time
from runtimes.tensorrt.trtexec import Finished, seconds_until_export
done = Finished("", 0, time.monotonic() - 500, 500, 0)
for age in (200, 86400):
    os.utime(sys.argv[1], (0, time.time() - age))
    print(seconds_until_export(done, [sys.argv[1], "absent"]))
"""
    said = run_ml_python("-B", "-c", script, tmp_path, cwd=SOURCE / "workloads/inference")
    assert [float(word) for word in said.split()] == pytest.approx([300, 500], abs=20)


def test_trtexec_takes_indices_labels_and_an_interval(ml_lab):
    use_trtexec(ml_lab, 8602)
    run = run_cases(
        ml_lab,
        case(
            "indices",
            "lookup.onnx",
            backend="tensorrt",
            input="tokens",
            reference="masked.npy",
            interval="20.5ms",
        ),
        case("labelled", "colour.onnx", backend="tensorrt", input="images", batch=5),
    )
    assert run.result(name="indices")["verified"]
    # The pause is in whole milliseconds. Neither it nor the 0.4 ms of waking is in a sample.
    assert run.result(name="indices")["metrics"]["period_s"] == pytest.approx(0.0184 + PERIOD_S)
    assert run.result(name="indices")["median_s"] == pytest.approx(PERIOD_S)
    assert run.result(name="indices")["phases_s"]["first"] == pytest.approx(PERIOD_S + 0.028)
    assert run.result(name="labelled")["metrics"]["accuracy"] == pytest.approx(8 / 9)


@pytest.mark.parametrize(
    ("version", "fault", "keys", "status", "phrase"),
    [
        (8201, "parse", {}, "failed", "No importer registered for op: Mystery"),
        (8201, "crash", {}, "failed", "SIGABRT"),
        (8201, "nan", {}, "wrong", "NaN"),
        (8201, "zeros", {}, "wrong", "all zeros"),
        (8201, "", {"dla": 1}, "unsupported", "that DLA core"),
        (110000, "", {}, "unsupported", "use 7.1 to 10"),
    ],
)
def test_a_trtexec_that_does_not_work_gives_a_reason(ml_lab, version, fault, keys, status, phrase):
    use_trtexec(ml_lab, version, FAULT=fault)
    suite = case("c", "fixed.onnx", dtype="fp16", **keys, **TRT)
    run = run_cases(ml_lab, suite, code=int(status != "unsupported"))
    assert_no_number(run.results[0], status, phrase)


def test_a_real_file_of_times_is_read(ml_lab):
    times = shared_file("captures/trtexec/exportTimes-a100.json")
    use_trtexec(ml_lab, 8401, TIMES=times)
    (result,) = run_cases(ml_lab, case("c", "fixed.onnx", **TRT)).results
    starts = [row["startComputeMs"] / 1e3 for row in json.loads(times.read_text())]
    periods = [b - a for a, b in itertools.pairwise(starts)]
    samples = result["rounds"][0]["samples_s"]
    assert samples == pytest.approx(periods[-len(samples) :], abs=1e-5)
    assert result["median_s"] == pytest.approx(statistics.median(samples))
    assert result["phases_s"]["first"] == pytest.approx((5.62483 - 3.68333) / 1e3)


def test_a_coral_against_a_jetson_gets_a_verdict_for_each_pair(coral):
    use_trtexec(coral, 8201)
    forms = {"edgetpu": "colour_int8_edgetpu.tflite", "tensorrt": "colour.onnx"}
    keys = {"task": "colours", "input": "images", "count": 2}
    run = run_cases(
        coral,
        case("best", forms, dtype={"tensorrt": "fp16"}, **keys),
        case("doubled", "colour_int8.tflite", batch=2, **keys),
    )
    (task,) = run.json["tasks"]
    versions = {each["backend"]: each["workload_version"] for each in run.json["cases"]}
    assert versions == {"edgetpu": 1, "litert": 1, "tensorrt": 2}
    assert sorted(pair["fairness"] for pair in task["pairs"]) == [
        "not_comparable",
        "not_comparable",
        "same_task",
    ]
    (pair,) = [pair for pair in task["pairs"] if pair["fairness"] == "same_task"]
    assert pair["agreement"] == {"same": 2, "inputs": 2}
    assert "other files of the same network" in pair["differences"]
    assert [len(ranking["rest"]) for ranking in task["rankings"]] == [1, 0]


def test_a_stock_nano_has_python_3_6_and_only_tensorrt(ml_lab):
    use_trtexec(ml_lab, 8201)
    ml_lab.environment |= {"BOARDBENCH_PYTHON": find_python_3_6(), "LC_ALL": "C"}
    forms = {"litert": "colour.tflite", "edgetpu": "partly_mapped.tflite", "tensorrt": "fixed.onnx"}
    run = run_cases(ml_lab, case("café", forms, dtype={"tensorrt": ["fp32", "fp16"]}))
    litert, edgetpu, fp32, fp16 = run.results
    assert_no_number(litert, "unsupported", "Python 3.6", "pip install tflite-runtime")
    assert_no_number(edgetpu, "unsupported", "deploy --with litert")
    assert (fp32["verified"], fp16["verified"]) == (False, True)
    assert "an fp32 TensorRT engine" in fp16["details"]["reference"]


@pytest.mark.parametrize("starts", [True, False])
def test_a_provider_that_hands_work_back_is_exposed(ml_lab, starts):
    ml_lab.environment |= {
        "PYTHONPATH": str(STANDINS / "gpu_build"),
        "STANDIN_CUDA_STARTS": "1" * starts,
    }
    (result,) = run_cases(
        ml_lab, case("c", "colour.onnx", backend="onnxruntime", provider="cuda")
    ).results
    if starts:
        assert (result["verified"], result["metrics"]["cpu_operators"]) == (True, 1)
        assert "1 ran on CPUExecutionProvider" in caveat(result, "fallback")
    else:
        assert_no_number(result, "unsupported", "would have used CPUExecutionProvider")


def test_the_tensorrt_provider_keeps_an_engine_for_each_precision_and_shape(ml_lab):
    ml_lab.environment |= {
        "PYTHONPATH": str(STANDINS / "gpu_build"),
        "STANDIN_CUDA_STARTS": "1",
        "STANDIN_TRT_CALLS": str(ml_lab.root / "calls"),
    }
    keys = {"backend": "onnxruntime", "provider": "tensorrt"}
    run = run_cases(
        ml_lab,
        case("plain", "colour.onnx", **keys),
        case("half", "colour.onnx", dtype="fp16", batch=[1, 2], **keys),
    )
    for result in run.results:
        assert result["verified"] and result["details"]["provider"] == "TensorrtExecutionProvider"
        assert "1 ran on CPUExecutionProvider, not on Tensorrt" in caveat(result, "fallback")
    # Each is built by the run that is not timed, and found by the one that is and by the check.
    assert sorted((ml_lab.root / "calls").read_text().splitlines()) == [
        *["built fp16"] * 2,
        "built fp32",
        *["found fp16"] * 4,
        *["found fp32"] * 2,
    ]
    refused = run_cases(ml_lab, case("c", "colour.onnx", dtype="int8", **keys), code=2)
    assert "runs this model in its own fp32" in refused.stderr
