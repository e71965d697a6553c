"""A model's layers, from each runtime's profiler to every format."""

import csv
import io
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from browser import WHY_NO_BROWSER, Browser
from harness import SOURCE, Lab
from inferring import HERE, MARKS, STANDINS, case, run_cases
from ml_environment import ML_PYTHON, run_ml_python, shared_file, use_ml_python
from test_accelerators import TRT, use_trtexec

pytestmark = MARKS
RUNTIMES = {"litert": ".tflite", "onnxruntime": ".onnx", "openvino": ".onnx"}
HOSTILE = '=<img src=x onerror="alert(1)">|*\x1b[31m'
# Twice the multiply-adds, on 40 x 40 pixels of 32 channels.
POINTWISE, DEPTHWISE, PLANTED = (2 * 1600 * 32 * each for each in (32, 3 * 3, 32 * 11 * 11))
TENSOR_BYTES = 4 * 1600 * 32


@pytest.fixture(scope="module")
def networks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profiled")
    run_ml_python(HERE / "make_profiled_models.py", folder)
    return folder


@pytest.fixture(scope="module")
def gated(networks):
    """Six rounds of the old and the new network on each runtime, which fail the gate."""

    def cases(name, **keys):
        models = {runtime: name + ending for runtime, ending in RUNTIMES.items()}
        return case(name, models, profile=True, backend=list(RUNTIMES), task="net", **keys)

    with use_ml_python(Lab(networks)) as lab:
        suite = 'budget = "60ms"\nmax_rounds = 6\n' + cases("old") + cases("new", against="old")
        yield lab, lab.run(suite, "--fail-above", "5%", code=3)


def by_name(result):
    return {layer["name"]: layer for layer in result["layers"]}


def assert_adds_up(result):
    total = sum(layer["time_s"] for layer in result["layers"]) + result["unattributed_s"]
    assert total == pytest.approx(result["median_s"], rel=1e-6)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_a_planted_layer_leads_its_profile_and_is_counted_from_the_graph(gated, runtime):
    result = gated[1].result(name="new", backend=runtime)
    layers = by_name(result)
    assert max(layers.values(), key=lambda layer: layer["time_s"])["name"] == "planted"
    assert_adds_up(result)
    counted = [
        (each["name"], each["kind"], each["flops"])
        for each in result["layers"]
        if each["kind"] != "layout"
    ]
    assert counted == [
        ("stem", "convolution", POINTWISE),
        ("depth", "depthwise", DEPTHWISE),
        ("planted", "convolution", PLANTED),
        (HOSTILE, "convolution", POINTWISE),
    ]
    assert layers["stem"]["bytes"] == pytest.approx(2 * TENSOR_BYTES + 4 * 32 * 32, abs=4 * 32)
    flops = 2 * POINTWISE + DEPTHWISE + PLANTED
    assert result["metrics"]["gflops"] == pytest.approx(flops / 1e9 / result["median_s"])
    assert {(each["ran_on"], each["precision"]) for each in layers.values()} == {("cpu", "fp32")}
    peak = result["profile"]["peak_flops_per_s"]["fp32"]
    assert sum("profile" in each for each in result["rounds"]) == 1
    time_s = layers["planted"]["time_s"]
    assert layers["planted"]["of_limit"] == pytest.approx(PLANTED / peak / time_s, rel=1e-4)


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_it_leads_the_explanation_and_the_failed_gate(gated, runtime):
    lab, run = gated
    old, new = (run.result(name=name, backend=runtime) for name in ("old", "new"))
    (finding,) = [
        each
        for each in run.json["findings"]
        if (each["kind"], each["case_id"], each.get("baseline_case_id"))
        == ("layers", new["case_id"], old["case_id"])
    ]
    changes = json.loads(lab.call("compare", run.json["run_id"], "--json").stdout)["changes"]
    (change,) = [each for each in changes if each["case_id"] == new["case_id"]]
    for gap in (finding, change):
        first = gap["layers"][0]
        assert (first["name"], first["stands_out"], first["faster"]["layers"]) == (
            "planted",
            True,
            0,
        )
        assert sum(row["gap_s"] for row in gap["layers"]) == pytest.approx(
            new["median_s"] - old["median_s"]
        )
        for row in gap["layers"]:
            if row["name"] in ("stem", "depth", HOSTILE):
                assert (row["slower"]["layers"], row["faster"]["layers"]) == (1, 1)
    # On a busy machine another convolution may be slower too, and then shares the sentence.
    leads = r'The convolution "planted" makes|\d convolutions make [^:\n]*, led by "planted"'
    assert re.search(f"{new['label']} on local: ({leads})", run.stdout), run.stdout


def test_every_format_has_them_and_their_names_stay_text(gated, tmp_path):
    lab, run = gated
    rows = list(csv.DictReader(io.StringIO(lab.call("report", "--format", "csv-layers").stdout)))
    for result in run.results:
        own = [row for row in rows if row["case_id"] == result["case_id"]]
        assert len(own) == len(result["layers"]) + 1
        assert sum(float(row["time_s"]) for row in own) == pytest.approx(result["median_s"])
    assert not any(row["layer_name"].startswith("=") for row in rows)
    markdown = lab.call("report", "--format", "md").stdout
    assert "### Costliest layers" in markdown
    assert "<img" not in markdown.replace("\\<", "")
    assert "Costliest layers" in run.stdout
    assert "\x1b" not in run.stdout
    again = lab.call("report", run.out / "results.json", "--format", "json").stdout
    assert json.loads(again) == run.json
    if WHY_NO_BROWSER:
        pytest.skip(WHY_NO_BROWSER)
    with Browser() as browser:
        browser.open(run.out / "report.html")
        browser.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert browser.texts("#layers .gap tbody th span")[0] == "planted"
        assert any("<img src=x" in text for text in browser.texts("#layers .profile tbody th"))
        assert browser.evaluate("document.images.length") == 0
        assert browser.problems == []


def test_names_and_counts_survive_fp16_and_another_batch(ml_lab, networks):
    run = run_cases(
        ml_lab,
        case("half", networks / "half.onnx", profile=True, backend="onnxruntime"),
        case("pair", networks / "old.tflite", profile=True, backend="openvino", batch=2),
    )
    for name, batch in ("half", 1), ("pair", 2):
        result = run.result(name=name)
        assert by_name(result)["depth"]["flops"] == batch * DEPTHWISE
        assert result["profile"]["flops"] == batch * (2 * POINTWISE + DEPTHWISE)
        assert "wider_type" not in [each["kind"] for each in result["profile"]["culprits"]]


def test_five_thousand_layers_arrive_and_the_page_folds_them(ml_lab, networks):
    run = run_cases(
        ml_lab, case("long", networks / "long.onnx", profile=True, backend="onnxruntime")
    )
    (result,) = run.results
    assert [layer["op"] for layer in result["layers"]] == ["Sin", "Cos"] * 2500
    page = (run.out / "report.html").read_text()
    assert page[page.index('id="layers"') :].partition("</section>")[0].count("<tr>") < 110


def test_without_litert_s_profiler_each_operator_is_timed_alone(coral):
    model = shared_file("tflite/mobilenet_v2_1.0_224_quant.tflite")
    # The stand-in is Coral's old tflite_runtime, which `litert` takes only if it was deployed.
    packages = coral.root / "packages"
    tag = run_ml_python("-c", "import sys; print(sys.implementation.cache_tag)").strip()
    (packages / tag / "litert/tflite_runtime").mkdir(parents=True)
    coral.environment["BOARDBENCH_PYTHON_PACKAGES"] = str(packages)
    (result,) = run_cases(coral, case("m", model, profile=True, backend="litert")).results
    assert result["profile"]["method"] == "running each operator alone"
    assert [layer["kind"] for layer in result["layers"]].count("depthwise") == 17
    # 300.8 million multiply-adds, as its authors count.
    assert result["profile"]["flops"] == pytest.approx(2 * 300.8e6, rel=1e-3)


def test_an_edge_tpu_s_part_is_one_row_beside_what_the_cpu_ran(coral):
    run = run_cases(
        coral,
        case("whole", "colour_int8_edgetpu.tflite", profile=True),
        case("partly", "partly_mapped.tflite", profile=True),
    )
    (whole,) = run.result(name="whole")["layers"]
    assert (whole["ran_on"], whole["flops"]) == ("edgetpu", 2 * 3 * 48)
    partly = [(each["op"], each["ran_on"]) for each in run.result(name="partly")["layers"]]
    assert partly == [("edgetpu-custom-op", "edgetpu"), ("RELU", "cpu")]


@pytest.mark.parametrize("version", [7103, 100300])
def test_tensorrt_s_fused_layers_are_counted_from_the_model(ml_lab, networks, version):
    use_trtexec(ml_lab, version)
    (result,) = run_cases(
        ml_lab, case("m", networks / "new.onnx", profile=True, backend="tensorrt")
    ).results
    first, *rest = result["layers"]
    assert (first["kind"], first["ran_on"]) == ("layout", "gpu")
    assert [(each["name"], each["flops"]) for each in rest[:3]] == [
        ("stem", POINTWISE),
        ("depth", DEPTHWISE),
        ("planted", PLANTED),
    ]
    # The stand-in's copies and host.
    assert result["unattributed_s"] == pytest.approx(0.000833, rel=0.02)


def test_bfloat16_is_not_taken_for_fp16():
    script = "from adapters.layers.kinds import *; print([precision_of(t) for t in TYPES])"
    printed = run_ml_python(
        "-c", f"TYPES = 'bfloat16', 'float16'; {script}", cwd=SOURCE / "workloads/inference"
    )
    assert printed == "['', 'fp16']\n"


def test_a_profiler_that_crashes_costs_only_the_layers(ml_lab):
    use_trtexec(ml_lab, 100300, FAULT="profiler")
    run = run_cases(
        ml_lab,
        case("crashed", "colour.onnx", profile=True, **TRT),
        case("off", "colour.onnx", profile=False, **TRT),
    )
    crashed, off = run.result(name="crashed"), run.result(name="off")
    assert (crashed["status"], crashed["verified"]) == ("ok", True)
    assert "SIGABRT" in crashed["layers_missing"]
    assert "No layers for crashed" in run.stdout
    assert "No layers for crashed" in (run.out / "report.html").read_text()
    assert not {"layers", "layers_missing"} & off.keys()
    calls = (ml_lab.root / "calls").read_text()
    assert (calls.count("--exportProfile"), calls.count("--onnx=")) == (1, 1)


def test_a_provider_s_fallback_shows_in_the_layers(ml_lab):
    ml_lab.environment |= {"PYTHONPATH": str(STANDINS / "gpu_build"), "STANDIN_CUDA_STARTS": "1"}
    keys = {"profile": True, "backend": "onnxruntime", "provider": "cuda"}
    (result,) = run_cases(ml_lab, case("m", "colour.onnx", **keys)).results
    places = {layer["op"]: layer["ran_on"] for layer in result["layers"]}
    assert places.pop("MatMul") == "gpu"
    assert set(places.values()) == {"cpu"}


READ_TRT_FILES = """
import json, sys
from adapters.layers.graph import Graph
from adapters.layers.message import as_message
from adapters.layers.trace import Trace
from runtimes.tensorrt.layer_files import infos_by_name, read_steps
steps = read_steps(open(sys.argv[1]).read(), infos_by_name(json.load(open(sys.argv[2]))), False)
print(json.dumps(as_message(Trace("", "gpu", steps, Graph([]), []))["layers"]))
"""
# The published multiply-adds of each network, and its depthwise convolutions.
TRT_NETWORKS = {"mobilenet": (300.8e6, 17), "pytorch": (1.814e9, 0), "tensorflow": (3.86e9, 0)}


def test_tensorrt_s_reader_on_nvidia_s_own_files():
    folder = os.environ.get("BOARDBENCH_TRT_EXPLORER")
    if not folder:
        pytest.skip("BOARDBENCH_TRT_EXPLORER names no checkout of NVIDIA's trt-engine-explorer")
    profiles = sorted(Path(folder).rglob("*.engine.profile.json"))
    assert profiles
    for profile in profiles:
        info = profile.with_name(profile.name.replace("profile.json", "graph.json"))
        done = subprocess.run(
            [ML_PYTHON, "-B", "-c", READ_TRT_FILES, profile, info],
            cwd=SOURCE / "workloads/inference",
            capture_output=True,
            check=True,
        )
        layers, rows = json.loads(done.stdout), json.loads(profile.read_text())[1:]
        times = [row.get("medianMs", row["averageMs"]) / 1e3 for row in rows]
        assert [layer["time_s"] for layer in layers] == pytest.approx(times, rel=1e-3)
        ((multiply_adds, depthwise),) = [v for k, v in TRT_NETWORKS.items() if k in str(profile)]
        batch = json.loads(info.read_text())["Layers"][0]["Inputs"][0]["Dimensions"][0]
        products = [each for each in layers if each["kind"] in ("CONVOLUTION", "DEPTHWISE")]
        assert sum(each["flops"] for each in products) == pytest.approx(
            2 * batch * multiply_adds, rel=0.01
        ), profile
        assert [each["kind"] for each in products].count("DEPTHWISE") == depthwise
        precision = "int8" if "qat" in str(profile) else profile.parent.name
        assert {each["precision"] for each in products} == {precision}, profile
