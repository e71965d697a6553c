"""--cpu-vs-gpu, with scripts that only pretend, constructed boards and the stand-in driver."""

import pytest
import standin
from constructed_boards import Board
from harness import SANITIZED

pytestmark = pytest.mark.skipif(SANITIZED, reason="it mostly waits for readings")

LOAD = "sys/class/devfreq/57000000.gpu/device/load"
# Its stopwatch says 40 ms on the GPU and 10 ms on the CPU.
SCRIPT = """
load() { [ -z "$LOAD" ] || { echo $1 >"$LOAD.new"; mv "$LOAD.new" "$LOAD"; }; }
if [ "${CUDA_VISIBLE_DEVICES-all}" ]; then
  load 300; sleep 0.5; load 0; echo took 0.04
else
  sleep 0.25; echo took 0.01
fi
"""


def finding_of(run):
    (finding,) = [f for f in run.json["findings"] if f["kind"] == "cpu_vs_gpu"]
    assert finding["headline"]
    return finding


def warnings_of(run):
    return {warning["kind"]: warning.get("detail") for warning in run.json["warnings"]}


def run_script(lab, rounds):
    lab.write("train.sh", SCRIPT)
    options = ["--time", "took (.*)", "--set", f"max_rounds={rounds}", "--set", "runs=1"]
    return lab.run("--cpu-vs-gpu", *options, "--", "sh", "train.sh")


def add_nano(lab, uses_gpu):
    board = Board(lab.root / "board", "nano-jp4")
    board.set(LOAD, 0)
    driver = standin.environment(launch_us=30, init_ms=50)
    environment = driver | {"LOAD": str(board.root / LOAD)} if uses_gpu else {}
    lab.add_agent("nano", "--allow-commands", "--root", board.root, environment=environment)


def test_a_gpu_that_loses_gets_a_likely_cause_from_the_probes(lab):
    add_nano(lab, uses_gpu=True)
    run = run_script(lab, rounds=6)
    finding = finding_of(run)
    assert (finding["verdict"], finding["ratio"]) == ("slower", pytest.approx(4))
    assert (finding["gpu_use"], finding["likely_cause"]) == ("used", "launches")
    assert finding["inferred"]
    gpu, cpu = finding["with_gpu"], finding["without_gpu"]
    assert 0.1 < gpu["gpu_load"] <= 0.3001 and cpu["gpu_load"] == 0
    assert gpu["outside_s"] >= 0.46 and cpu["outside_s"] >= 0.24
    assert finding["start_up"]["time_s"] >= 0.05 and finding["launch"]["time_s"] >= 30e-6
    assert "gpu_unused" not in warnings_of(run)
    for text in (run.stdout, (run.out / "report.html").read_text()):
        assert "inferred from the probes" in " ".join(text.split())


def test_a_gpu_that_stays_idle_is_flagged_and_blamed_for_nothing(lab):
    add_nano(lab, uses_gpu=False)
    run = run_script(lab, rounds=3)
    finding = finding_of(run)
    assert finding["gpu_use"] == "never_used" and "likely_cause" not in finding
    assert warnings_of(run)["gpu_unused"] == "its load was 0% at every reading"


def test_a_discrete_gpus_load_comes_from_its_helper(lab):
    board = Board(lab.root / "board", "x86")
    board.add_program(
        "usr/bin/nvidia-smi",
        "#!/bin/sh\nwhile echo '1755, 40, 71, 250.50, 0x0'; do sleep 0.05; done",
    )
    lab.add_agent("pc", "--allow-commands", "--root", board.root)
    finding = finding_of(run_script(lab, rounds=1))
    assert finding["with_gpu"]["gpu_load"] == pytest.approx(0.4)
    assert finding["gpu_use"] == "busy_anyway"
