"""`interval`, `streams` and `beside`, with runtimes that sleep and scripts that print a time."""

import json
import os
import re
import sys

import pytest
from harness import TINY_CASE, descendants, is_alive
from inferring import MARKS, ONE_ROUND, assert_no_number, case, run_cases
from test_accelerators import PERIOD_S, TRT, use_trtexec
from test_against import commit

# An instance learns its number, from 0, from the name of its log.
RUNTIME = """
import itertools, os, time
FORMATS = [".blob"]
def load(model):
    number = int(os.readlink("/proc/self/fd/2").rpartition("stderr")[2][1:] or 0)
    open(f"{{__file__}}.{{number}}", "w").close()
    return number, itertools.count(), {load}
def run(loaded, inputs):
    number, calls = loaded[0], next(loaded[1])
    means = inputs[0].mean(axis=(2, 3))
    {run}
    return [means]
"""


def needs_models(test):
    for mark in MARKS:
        test = mark(test)
    return test


def model(lab, name, run="pass", load="None", **keys):
    lab.environment["BOARDBENCH_RUNTIMES"] = "runtimes"
    lab.write("net.blob", "compiled")
    lab.write(f"runtimes/{name}.py", RUNTIME.format(run=run, load=load))
    return case(name, "net.blob", backend=name, reference="colour.onnx", **keys)


def script(name, text, **keys):
    keys = {"name": name, "workload": "command", "command": ["sh", "-c", text], "runs": 1, **keys}
    return "[[case]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def native(name, **keys):
    keys = {"name": name, **keys}
    return TINY_CASE + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


@needs_models
def test_streams_run_at_once_and_a_slow_one_drops_frames(ml_lab):
    slower_second = "time.sleep(0.05 if number == 1 else 0.001)"
    run = run_cases(
        ml_lab,
        model(ml_lab, "cameras", slower_second, interval="20ms", streams=2),
        model(ml_lab, "flat_out", "time.sleep(0.05)", "b'x' * 40_000_000", streams=[1, 3]),
    )
    cameras, one, three = run.results
    assert cameras["verified"] and three["verified"]
    # A busy machine can only make them slower.
    metrics = cameras["metrics"]
    assert metrics["streams"] == 2 and 10 < metrics["stream_fps"] <= 20
    # It may also start one late, which gives the other more frames.
    fast, slow = cameras["rounds"][0]["streams"]
    assert fast["dropped"] / fast["frames"] < slow["dropped"] / slow["frames"] > 0.5
    assert metrics["dropped_frames"] == pytest.approx(
        (fast["dropped"] + slow["dropped"]) / (fast["frames"] + slow["frames"])
    )
    assert 2 * metrics["stream_fps"] < metrics["inferences_per_s"] <= 70
    assert metrics["period_s"] == pytest.approx(1 / metrics["inferences_per_s"])
    assert 30 < three["metrics"]["inferences_per_s"] <= 60
    assert "dropped_frames" not in three["metrics"]
    assert three["peak_memory_bytes"] - one["peak_memory_bytes"] > 80e6
    assert three["peak_memory_bytes"] < 3 * one["peak_memory_bytes"] - 10e6


@needs_models
def test_an_instance_that_is_wrong_dies_or_cannot_open_the_device_is_not_overlooked(ml_lab):
    exclusive = "number and open('/no/second/handle')"
    run = run_cases(
        ml_lab,
        model(ml_lab, "wrong", "means *= number != 1", streams=2),
        model(ml_lab, "dying", "number and calls > 9 and os.abort()", streams=2),
        model(ml_lab, "single", load=exclusive, streams=2),
        code=1,
    )
    wrong, dying, single = run.results
    assert_no_number(wrong, "wrong", "in stream 2")
    assert_no_number(dying, "failed", "SIGABRT")
    assert_no_number(single, "unsupported", "instance 2 cannot be loaded", "`streams` to 1")


@needs_models
def test_streams_that_cannot_fit_are_refused_with_both_numbers(ml_lab):
    total = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    if total > 2**37:
        pytest.skip("a 128th of this machine's memory is too much for a test")
    big = model(ml_lab, "big", load=f"b'x' * {total // 128}", streams=128)
    (result,) = run_cases(ml_lab, big).results
    assert result["status"] == "unsupported"
    need, room = re.search(r"128 streams need (\d+) MiB.* has (\d+) MiB", result["reason"]).groups()
    assert int(room) < total >> 20 < int(need)
    assert [path.suffix for path in ml_lab.root.glob("runtimes/big.py.*")] == [".0"]


@needs_models
def test_the_most_streams_are_found_and_their_bound_is_stated(ml_lab):
    # The third instance cannot keep up, nor a fourth load. A short timeout makes trials short.
    two = model(
        ml_lab,
        "two",
        "time.sleep(0.9 * (number > 1))",
        "number > 2 and open('/no/fourth/handle')",
        # So that a busy machine's stall of half a second drops no frame.
        interval="300ms",
        streams="max",
        timeout="30s",
    )
    none = model(ml_lab, "none", "time.sleep(0.03)", interval="10ms", streams="max")
    two, none = run_cases(ml_lab, two, none).results
    assert (two["metrics"]["max_streams"], two["metrics"]["streams"]) == (2, 2)
    assert two["details"]["streams_bound"].startswith("at 3 streams, one drops")
    assert two["metrics"]["dropped_frames"] == 0
    assert (none["metrics"]["max_streams"], none["metrics"]["streams"]) == (0, 1)
    assert none["metrics"]["dropped_frames"] > 0.6


@needs_models
def test_tensorrt_drops_frames_has_streams_and_serves_as_load(ml_lab):
    use_trtexec(ml_lab, 8502)
    # Timing only, which spares the check's starts of trtexec.
    keys = TRT | {"dtype": "int8"}
    slow, two, _, sums = run_cases(
        ml_lab,
        case("slow", "fixed.onnx", interval="2ms", **keys),
        case("two", "fixed.onnx", interval="10ms", streams=2, **keys),
        model(ml_lab, "easy", interval="100ms"),
        native("sums", beside=["slow", "easy"]),
    ).results
    assert slow["metrics"]["stream_fps"] == pytest.approx(1 / PERIOD_S, rel=0.005)
    assert slow["metrics"]["dropped_frames"] == pytest.approx(1 - 0.002 / PERIOD_S, abs=0.01)
    assert two["metrics"]["dropped_frames"] == 0
    assert two["metrics"]["inferences_per_s"] == pytest.approx(200)
    assert two["median_s"] == pytest.approx(PERIOD_S, rel=0.005)
    # Their libraries count once.
    one = slow["peak_memory_bytes"]
    assert one < two["peak_memory_bytes"] < 2 * one - 5e6
    # The load that can tell must not vouch for the one that cannot.
    assert "load_dropped_frames" not in sums["metrics"]


def test_a_load_is_at_work_during_the_samples_and_gone_after_them(lab):
    pids, log = lab.root / "pids", lab.write("log", "")
    # As a case of its own it ends at once. As load it leaves a daemon too.
    load = f"""case $PWD in *-load*) ;; *) exit;; esac
        test "$TOKEN" = hush-hush -a -e made || exit 9
        setsid sleep 600 & echo $! >> {pids}; wait"""
    timed = f"""for try in $(seq 200); do [ -s {pids} ] || sleep 0.05; done
        if kill -0 $(tail -1 {pids}); then echo t 300; echo loaded >> {log}
        else echo t 100; echo alone >> {log}; fi"""
    lab.environment["TOKEN"] = "hush-hush"
    cleanup = ["sh", "-c", f"echo $PWD >> {lab.root}/cleaned"]
    run = lab.run(
        "min_rounds = 3\nmax_rounds = 3\n"
        + script("load", load, secrets=["TOKEN"], setup=["touch", "made"], cleanup=cleanup)
        + script("timed", timed, beside="load", time="t", time_unit="ns")
        + "metrics = { t = 't ([0-9]+)' }\n"
    )
    result = run.result(name="timed")
    assert result["median_s"] == pytest.approx(300e-9)
    assert result["metrics"]["slowdown"] == pytest.approx(3)
    assert result["metrics"]["load_memory_bytes"] > 100_000
    assert log.read_text().split() == ["loaded", "alone", "alone", "loaded", "loaded", "alone"]
    assert [is_alive(pid) for pid in pids.read_text().split()] == [False] * 3
    assert len(set((lab.root / "cleaned").read_text().split())) == 2


def test_a_script_as_load_has_done_its_imports_before_the_case_is_timed(lab):
    ready = lab.root / "ready"
    lab.write(
        "load.py",
        f"""import os, time
if "-load" in os.getcwd():
    modules, end = [], time.monotonic() + 1
    while time.monotonic() < end:
        modules.append(b"x" * 1_000_000)
        time.sleep(0.02)
    open("{ready}", "w").close()
    time.sleep(600)""",
    )
    # The first round's loaded part comes first, so this fails if it is early.
    run = lab.run(
        ONE_ROUND
        + script("load", f"{sys.executable} load.py", files=["load.py"], prepare=["sleep", "0.4"])
        + script("timed", f"test -e {ready}", beside="load")
    )
    assert run.result(name="timed")["status"] == "ok"


def test_a_load_that_dies_fails_the_round_by_name_and_keeps_its_secrets(lab):
    lab.environment["TOKEN"] = "hush-hush"
    began = lab.root / "began"
    dying = f"""case $PWD in *-load*) ;; *) exit;; esac
        if [ -e {began} ]; then echo $TOKEN; touch {began}.2; exit 7; fi"""
    waiting = f"touch {began}; until [ -e {began}.2 ]; do sleep 0.05; done; sleep 1"
    run = lab.run(
        ONE_ROUND
        + script("fickle", dying, secrets=["TOKEN"])
        + script("timed", waiting, beside="fickle"),
        code=1,
    )
    assert_no_number(run.result(name="timed"), "failed", 'load "fickle" failed', "code 7")
    assert "hush-hush" not in json.dumps(run.json)


def test_two_cases_beside_each_other_and_a_load_that_is_not_allowed(lab):
    agent = lab.add_agent("board")
    run = lab.run(
        ONE_ROUND
        + native("a", beside="b")
        + native("b", beside=[[], ["a"], ["a", "a"]])
        + script("script", "true")
        + native("c", beside="script")
    )
    a, alone, once, twice, _, c = run.results
    assert len({each["case_id"] for each in (alone, once, twice)}) == 3
    assert "slowdown" not in alone["metrics"]
    assert all(each["verified"] and each["metrics"]["slowdown"] > 0 for each in (a, once, twice))
    assert twice["metrics"]["load_memory_bytes"] > 1.5 * once["metrics"]["load_memory_bytes"]
    assert_no_number(c, "unsupported", 'load "script" cannot run here', "--allow-commands")
    assert not descendants(agent.process.pid)


@needs_models
def test_a_model_beside_a_model_is_scored_and_profiled(ml_lab):
    timed, _ = run_cases(
        ml_lab,
        case("timed", "colour.tflite", profile=True, input="images", beside="load"),
        model(ml_lab, "load", load="b'x' * 100_000_000", interval="10ms", streams=2),
    ).results
    assert timed["verified"] and timed["layers"]
    assert timed["metrics"]["accuracy"] == pytest.approx(8 / 9)
    assert timed["metrics"]["load_memory_bytes"] > 200e6 > timed["peak_memory_bytes"]


@needs_models
def test_a_load_that_falls_behind_its_camera_says_so(ml_lab):
    timed, _ = run_cases(
        ml_lab,
        script("timed", "sleep 1", beside="load"),
        model(ml_lab, "load", "time.sleep(0.04)", interval="10ms"),
    ).results
    # It can serve a quarter of its frames at most.
    assert 0.5 < timed["metrics"]["load_dropped_frames"] <= 1
    assert "load_dropped_frames" in timed["caveats"]


@needs_models
def test_a_short_round_shows_a_load_that_is_a_little_too_slow(ml_lab):
    timed, _ = run_cases(
        ml_lab,
        script("timed", "sleep 0.3", beside="load"),
        model(ml_lab, "load", "time.sleep(0.052)", interval="50ms"),
    ).results
    # Its first drop is 25 frames away. A busy machine can only make it slower.
    assert timed["metrics"]["load_dropped_frames"] > 0.015


def test_the_old_variant_runs_beside_the_same_load(lab):
    timed = script("timed", "sh job.sh", files=["job.sh"], beside="sums", time="t", time_unit="ns")
    suite = "min_rounds = 1\nmax_rounds = 1\n" + native("sums") + timed
    lab.write("job.sh", "echo t 100\n")
    commit(lab, "job.sh")
    run = lab.run(suite + "metrics = { t = 't ([0-9]+)' }\n", "--against", "HEAD", code=4)
    assert run.result(name="timed@HEAD")["metrics"]["slowdown"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("cases", "phrase"),
    [
        (native("load") + native("t", beside="laod"), 'did you mean "load"'),
        (native("t", beside="t"), "that is this case"),
        (native("load", threads=[1, 2]) + native("t", beside="load"), "one value of each"),
        (native("load", clocks="max") + native("t", beside="load"), "the same `clocks`"),
        (native("load", on="one") + native("t", beside="load"), "which two does not get"),
        (case("c", "absent.onnx", streams="max"), 'interval = "33ms"'),
    ],
)
def test_what_cannot_work_is_refused_before_the_run(lab, cases, phrase):
    for name in ("one", "two"):
        lab.enroll(name, "127.0.0.1:1")
    assert phrase in lab.run(cases, "--dry-run", code=2).stderr


def test_a_sweep_that_both_have_is_matched(lab):
    suite = native("load", threads=[1, 2]) + native("t", threads=[1, 2], beside="load")
    results = lab.run(ONE_ROUND + suite).json["cases"]
    assert [each["beside_case_ids"] for each in results[2:]] == [
        [each["case_id"]] for each in results[:2]
    ]
