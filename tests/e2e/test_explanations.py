"""The explanations, from real runs. A GPU here is the stand-in, slowed on purpose."""

import pytest
import standin
from harness import BRIEF, SANITIZED

# Far above what a busy machine adds to a call.
CALL_S = 0.02
START_UP_S = 0.7

REGRESSION = (
    BRIEF
    + """
[[case]]
workload = "linreg"
steps = 2
mode = ["stepwise", "resident"]
"""
)

slowed = pytest.mark.skipif(SANITIZED, reason="it mostly sleeps, and sanitizers blur its times")


def run_with(lab, suite, environment):
    return lab.run(suite, env=lab.environment | environment)


def stepwise_bound(run, timing):
    (case_id,) = [r["case_id"] for r in run.results if r["params"].get("mode") == "stepwise"]
    (finding,) = [
        f for f in run.json["findings"] if f["case_id"] == case_id and f.get("timing") == timing
    ]
    return finding


def shown_in_terminal(run, finding):
    body = finding["sentence"].partition(": ")[2]
    return body in " ".join(run.stdout.split())


@slowed
@pytest.mark.parametrize(
    ("setting", "cause", "noun"),
    [("launch_us", "launches", "launches"), ("copy_us", "transfers", "copies")],
)
def test_latency_added_to_each_call_is_named(lab, setting, cause, noun):
    run = run_with(lab, REGRESSION, standin.environment(**{setting: round(CALL_S * 1e6)}))
    finding = stepwise_bound(run, "steady")
    part = finding["parts"][0]
    assert finding["cause"] == cause
    assert part["time_s"] == pytest.approx(part["count"] * CALL_S, rel=0.15)
    assert f"goes to {part['count']} {noun} at" in finding["sentence"]
    assert "slower than cpu" in finding["sentence"]
    assert "With mode=resident it takes" in finding["sentence"]
    assert run.json["findings"][0] == finding
    assert shown_in_terminal(run, finding)


@slowed
def test_latency_added_to_start_up_is_named(lab):
    suite = BRIEF + '[[case]]\nworkload = "linreg"\nsteps = 2\n'
    run = run_with(lab, suite, standin.environment(init_ms=round(START_UP_S * 1e3)))
    finding = stepwise_bound(run, "one_off")
    assert finding["cause"] == "start_up"
    assert finding["parts"][0]["time_s"] == pytest.approx(START_UP_S, rel=0.15)
    assert "in the init phase" in finding["sentence"]
    assert shown_in_terminal(run, finding)
    (break_even,) = [f for f in run.json["findings"] if f["kind"] == "break_even"]
    assert break_even["delay_s"] == pytest.approx(START_UP_S, rel=0.15)


def test_a_machine_without_a_gpu_gets_one_line_for_it(lab):
    run = run_with(lab, REGRESSION, {"CUDA_VISIBLE_DEVICES": ""})
    assert [r["status"] for r in run.results] == ["ok", "unsupported", "unsupported"]
    for report in (run.stdout, (run.out / "report.html").read_text()):
        assert report.count("2 cuda cases unsupported on local") == 1
        assert "linreg cuda" not in report.partition("<h2>Method")[0]

    (one_off,) = [f for f in run.json["findings"] if f["timing"] == "one_off"]
    whole = run.results[0]["cold_s"] + run.results[0]["inputs_s"]
    assert sum(part["time_s"] for part in one_off["parts"]) == pytest.approx(whole)


@pytest.mark.parametrize("suite", ["quick", "full", "why-is-my-gpu-slow"])
def test_a_built_in_suite_has_the_probes_that_explain_a_gpu(lab, suite):
    plan = lab.call("run", suite, "--dry-run").stdout
    for probe in ("bandwidth cuda", "peak_flops cuda", "launch wait=each", "transfer bytes=4 "):
        assert probe in plan
