"""`run selftest` on constructed boards. Its results are then edited, to try each verdict."""

import copy
import json
from xml.etree import ElementTree

import pytest
from constructed_boards import NANO_POWER, Board
from controlled_boards import Jetson
from harness import SANITIZED, Lab, is_alive

pytestmark = pytest.mark.skipif(SANITIZED, reason="its probes are too slow there")

TEMPERATURE = "sys/class/thermal/thermal_zone0/temp"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """The sensors of `a` answer to load, and those of `stuck` stand still."""
    with Lab(tmp_path_factory.mktemp("selftest")) as lab:
        jetson = Jetson(lab, script="echo $$ >pid")
        jetson.board.set("proc/cpuinfo", "CPU implementer : 0x41\nCPU part : 0xd07")
        ticks = {"busy": 0, "idle": 0}

        def answer_to_load():
            pid = lab.root / "pid"
            busy = pid.exists() and is_alive(pid.read_text().strip() or "none")
            ticks["busy" if busy else "idle"] += 1
            jetson.board.set(NANO_POWER, 6000 if busy else 2000)
            jetson.board.set(TEMPERATURE, 50000 if busy else 44000)
            jetson.board.set("proc/stat", f"cpu  {ticks['busy']} 0 0 {ticks['idle']} 0 0 0 0 0 0")

        lab.keep_doing(answer_to_load)
        lab.add_agent("stuck", "--root", Board(lab.root / "stuck", "nano-jp4").root)
        done = lab.run("selftest", "--models", f"http://{lab.reserve_port()}", code=1)
        assert jetson.settings() == jetson.before
    return done


def checks(document, device=0):
    return {line["check"]: line for line in document["devices"][device]["checks"]}


def outcomes(document, device=0):
    return {name: line["outcome"] for name, line in checks(document, device).items()}


def test_each_line_says_held_failed_or_not_tried(run):
    held = ["backend_cpu", "temperature", "cpu_load", "power", "power_mode", "clocks"]
    assert [outcomes(run.json)[name] for name in held] == ["held"] * 6
    stuck = ["held", "failed", "not_tried", "failed", "not_tried", "not_tried"]
    assert [outcomes(run.json, 1)[name] for name in held] == stuck
    assert checks(run.json)["power_mode"]["detail"] == "from MAXN to 5W and back"
    assert "--allow-power-control" in checks(run.json, 1)["clocks"]["detail"]
    for name in ("backend_litert", "backend_edgetpu", "backend_tensorrt", "edgetpu_time"):
        line = checks(run.json)[name]
        assert line["outcome"] == "not_tried" and "--models" in line["detail"]

    assert "failed power rises 3.20 W under load, and 3.20 W idle." in " ".join(run.stdout.split())
    assert "3.20 W under load" in (run.out / "report.html").read_text()


class Edited:
    def __init__(self, lab, run):
        self.lab = lab
        self.document = copy.deepcopy(run.json)
        self.device = self.document["devices"][0]
        self.sheet = self.device["facts"]["data_sheet"] = {}
        self.device["facts"]["cpus_usable"] = 4

    def result(self, name, backend="cpu"):
        wanted = {"device": "a", "name": name, "backend": backend}
        return next(r for r in self.document["results"] if wanted.items() <= r.items())

    def give_time(self, result, seconds, marks=()):
        template = self.result("vector_add")["rounds"][0]
        one = template | {"samples_s": [seconds], "telemetry": {"marks": list(marks)}}
        result.pop("reason", None)
        result |= {"status": "ok", "rounds": [one | {"block": i} for i in range(3)]}

    def checks(self):
        path = self.lab.write("edited.json", json.dumps(self.document))
        return checks(json.loads(self.lab.call("report", path, "--format", "json").stdout))


@pytest.fixture
def edited(lab, run):
    return Edited(lab, run)


def test_a_report_of_its_results_gives_the_same_lines(lab, run):
    again = lab.call("report", run.out / "results.json", "--format", "json").stdout
    assert checks(json.loads(again)) == checks(run.json)
    markdown = lab.call("report", run.out / "results.json", "--format", "md").stdout
    assert "from MAXN to 5W and back" in markdown
    junit = lab.call("report", run.out / "results.json", "--format", "junit").stdout
    suites = ElementTree.fromstring(junit)
    failed = [case.get("name") for case in suites.findall("*/testcase[failure]")]
    assert "self-test: power rises" in failed and int(suites.get("failures")) == len(failed)


@pytest.mark.parametrize(
    ("share", "marks", "outcome"),
    [
        (0.95, [], "held"),
        (0.5, [], "failed"),
        (1.2, [], "failed"),
        (0.5, [{"kind": "throttled"}], "not_tried"),
        (0.5, [{"kind": "disturbed"}], "not_tried"),
        (1.2, [{"kind": "throttled"}], "failed"),
    ],
)
def test_the_peaks_are_held_against_the_data_sheet(edited, share, marks, outcome):
    edited.sheet |= {"cpu_gflops": 47.3, "gpu_gflops": 236}
    flops = 2 * 393216 * 1024
    edited.give_time(edited.result("peak_flops"), flops / (share * 47.3e9), marks)
    edited.give_time(edited.result("peak_flops", "cuda"), 8 * flops / (share * 236e9), marks)
    found = edited.checks()
    assert (found["cpu_peak"]["outcome"], found["gpu_peak"]["outcome"]) == (outcome, outcome)


@pytest.mark.parametrize(("gflops", "outcome"), [(45, "held"), (22, "failed"), (55, "failed")])
def test_a_cap_that_lifted_after_the_jobs_start_does_not_lower_the_peak(edited, gflops, outcome):
    edited.sheet["cpu_gflops"] = 22.7
    probe = edited.result("peak_flops")
    allowed = probe["rounds"][0]["counters"]
    assert allowed == {"data_sheet_gflops": pytest.approx(4 * 8 * 1.479)}
    edited.give_time(probe, 2 * 393216 * 1024 / (gflops * 1e9))
    for each in probe["rounds"]:
        each["counters"] = allowed
    assert edited.checks()["cpu_peak"]["outcome"] == outcome


def test_an_int8_peak_is_not_held_against_the_data_sheet(edited):
    edited.sheet["cpu_gflops"] = 47.3
    edited.give_time(edited.result("peak_flops"), 2 * 393216 * 1024 / 180e9)
    assert edited.checks()["cpu_peak"]["outcome"] == "failed"
    for case in edited.document["cases"] + edited.document["results"]:
        if case["workload"] == "peak_flops":
            case["params"]["dtype"] = "int8"
    assert edited.checks()["cpu_peak"]["outcome"] == "not_tried"


@pytest.mark.parametrize(("gpu_gb_per_s", "outcome"), [(20, "held"), (30, "failed"), (3, "failed")])
def test_the_better_bandwidth_is_held_against_the_bus(edited, gpu_gb_per_s, outcome):
    edited.sheet["memory_gb_per_s"] = 25.6
    edited.give_time(edited.result("bandwidth"), 0.192 / 2)
    edited.give_time(edited.result("bandwidth", "cuda"), 0.192 / gpu_gb_per_s)
    assert edited.checks()["bandwidth"]["outcome"] == outcome
    edited.sheet.clear()
    assert edited.checks()["bandwidth"]["outcome"] == "not_tried"


@pytest.mark.parametrize(
    ("ms", "governor", "outcome"),
    [
        (2.7, "ondemand", "held"),
        (3.5, "performance", "failed"),
        (3.5, "ondemand", "not_tried"),
        (6, "ondemand", "failed"),
        (1.5, "ondemand", "failed"),
    ],
)
def test_a_coral_is_held_against_its_published_time(edited, ms, governor, outcome):
    edited.device["facts"]["governor"] = governor
    edited.sheet["edgetpu_mobilenet_s"] = 0.00256
    result = edited.result("launch", "cuda")
    edited.give_time(result, ms / 1000)
    as_model = {"workload": "inference", "backend": "edgetpu"}
    as_model["params"] = {"model": "mobilenet_v2_1.0_224_quant_edgetpu.tflite"}
    for entry in edited.document["cases"] + edited.document["results"]:
        if entry["case_id"] == result["case_id"]:
            entry |= as_model
    found = edited.checks()
    assert found["edgetpu_time"]["outcome"] == outcome
    assert found["backend_edgetpu"]["outcome"] == "held"


@pytest.mark.parametrize(
    ("loads", "outcome"), [((0, 0.9), "held"), ((0, 0.1), "failed"), ((1, 1), "failed")]
)
def test_the_gpus_load_must_answer_to_the_gpus_work(edited, loads, outcome):
    at_rest, busy = edited.result("load"), edited.result("load", "cuda")
    busy.pop("reason")
    busy |= {"status": "ok", "rounds": copy.deepcopy(at_rest["rounds"])}
    for result, load in zip((at_rest, busy), loads, strict=True):
        for reading in result["rounds"][0]["telemetry"]["readings"]:
            reading["gpu_load"] = load
    assert edited.checks()["gpu_load"]["outcome"] == outcome


def test_one_case_that_is_wrong_or_unverified_decides_its_back_end(edited):
    edited.result("matmul")["rounds"][0]["verified"] = False
    assert edited.checks()["backend_cpu"]["outcome"] == "not_tried"
    edited.result("linreg").update(status="wrong", reason="off by one", rounds=[])
    line = edited.checks()["backend_cpu"]
    assert line["outcome"] == "failed" and "off by one" in line["detail"]


def test_a_power_sensor_that_reads_nothing_fails(edited):
    sensor = edited.result("load")["rounds"][0]["telemetry"]["sensor"]
    sensor["watts"] = [0] * len(sensor["watts"])
    assert edited.checks()["power"]["outcome"] == "failed"


def test_a_mode_that_was_only_named_fails(edited):
    for one in edited.result("another mode")["rounds"]:
        one["caveats"] = {"power_mode": "CPU 2 is online"}
    line = edited.checks()["power_mode"]
    assert (line["outcome"], line["detail"]) == ("failed", "CPU 2 is online")


def test_a_mode_that_stayed_or_was_not_restored_fails(edited):
    edited.result("matmul")["rounds"][-1]["details"]["power_mode"] = "5W"
    assert edited.checks()["power_mode"]["outcome"] == "failed"
    edited.device["not_restored"] = "cannot put it back"
    line = edited.checks()["clocks"]
    assert (line["outcome"], line["detail"]) == ("failed", "cannot put it back")
