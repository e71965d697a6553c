"""Users' own programs: their files, output, failures and clean-up."""

import fcntl
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import pytest
from commanding import ONCE, case, lines, sh
from harness import BRIEF, SANITIZED, SOURCE, descendants, is_alive, wait_until

slow = pytest.mark.skipif(SANITIZED, reason="most of its time is another program's")


def test_the_short_form_sends_the_script_and_takes_its_figures(lab):
    lab.write("train.sh", '. ./lib/common.sh; echo "loss: $(cat "$2")"; echo "took $TOOK s"')
    lab.write("lib/common.sh", "")
    lab.write("my data.txt", "0.25")
    options = ["--file", "lib", "--metric", "loss=loss: (\\S+)", "--time", "took ([0-9.]+)"]
    options += ["--set", "budget=10ms", "--set", "env.TOOK=0.000125", "--set", "expect.loss=0.25"]
    # The last is the script's option, though boardbench has one of that name.
    command = ["sh", "train.sh", "--data", "my data.txt", "--dry-run"]
    (result,) = json.loads(lab.call("run", "--json", *options, "--", *command).stdout)["results"]
    assert (result["name"], result["status"], result["verified"]) == ("train.sh", "ok", True)
    assert (result["median_s"], result["metrics"]["loss"]) == (0.000125, 0.25)
    assert len(result["rounds"]) == 6
    metrics = result["metrics"]
    assert metrics["outside_s"] == pytest.approx(metrics["wall_s"] - 0.000125)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--"], "name a program after --"),
        (["full", "--", "true"], "but not both"),
        (["train.py"], "as in `boardbench run -- python3 train.py`"),
        (["train.sh", "--time", "took (.*)"], "as in `boardbench run -- ./train.sh`"),
        (["/bin/true"], "as in `boardbench run -- /bin/true`"),
        (["python3", "train.py"], "your own command after --"),
        (["net.keras"], "boardbench models convert"),
        (["--cpu-vs-gpu"], "--cpu-vs-gpu is for your own command"),
        (["--time", "took (.*)"], "go with a command after --"),
        (["--metric", "a=(", "--", "true"], "not a valid regular expression"),
        (["--set", "timeuot=1h", "--", "true"], 'did you mean "timeout"'),
        (["--file", "nothing.txt", "--", "true"], "there is no nothing.txt"),
    ],
)
def test_a_mistake_on_the_command_line_is_refused(lab, arguments, message):
    assert message in lab.call("run", *arguments, code=2).stderr


def test_a_printed_time_longer_than_the_run_is_warned_of(lab):
    # Neither a pattern without parentheses nor a key spaced as in a suite is a mistake.
    options = ["--time", "[0-9]+", "--set", "max_rounds = 1", "--set", "name = mine"]
    options += ["--set", "expect.time_s.min=1", "--set", "runs=1"]

    def run(unit):
        words = [*options, "--set", f"time_unit={unit}", "--", "echo", "took 25000 ns"]
        report = json.loads(lab.call("run", "--json", *words).stdout)
        doubts = [w["detail"] for w in report["warnings"] if w["kind"] == "unverified"]
        return report["results"][0], doubts

    result, (doubt,) = run("s")
    assert (result["name"], result["median_s"], result["verified"]) == ("mine", 25000, False)
    assert "longer than its whole run" in doubt and result["caveats"] == {"impossible_time": doubt}
    result, doubts = run("ns")
    assert result["verified"] and not doubts and "caveats" not in result


def test_no_shell_reads_the_arguments(lab):
    words = ["a b", "$HOME", "$(echo x)", "`echo x`", "*", "; echo x", "'\"\\", "", "--", "é\n{x}"]
    lab.write("show.sh", f"#!/bin/sh\nprintf '%s\\0' \"$@\" >{lab.root}/seen")
    lab.call("run", "--set", "max_rounds=1", "--", "./show.sh", *words)
    assert (lab.root / "seen").read_text().split("\0")[:-1] == words


def test_sweeps_reach_the_command_and_false_unsets(lab):
    lab.add_agent("a", "--allow-commands", environment={"V": "inherited", "W": "kept"})
    line = f'echo "{{size}} ${{V-unset}} $W" >>{lab.root}/seen'
    run = lab.run(
        ONCE
        + case(
            "s",
            line,
            "runs = 1",
            "params = { size = [1, 2] }",
            'env = { V = ["", false, "x{size}"] }',
        )
    )
    seen = {"1  kept", "1 unset kept", "1 x1 kept", "2  kept", "2 unset kept", "2 x2 kept"}
    assert set(lines(lab.root / "seen")) == seen
    assert len({result["case_id"] for result in run.results}) == 6
    assert "s size=2 V unset" in run.stdout


def test_a_swept_parameter_shows_where_one_variant_overtakes_the_other(lab):
    keys = [
        "params.n = [1, 4, 16]",
        "metrics.t = '(.+)'",
        "time = 't'",
        "time_unit = 'ns'",
        "runs = 1",
    ]
    old = case("old", "echo $(({n} * 10))", *keys)
    new = case("new", "echo $((50 + N))", "env.N = '{n}'", "against = 'old'", *keys)
    run = lab.run(BRIEF + old + new)
    (finding,) = [f for f in run.json["findings"] if f["kind"] == "crossover"]
    assert finding["steady"]["brackets"] == [{"low": 4, "high": 16, "becomes": "faster"}]
    assert "new overtakes old between n = 4 and 16" in finding["sentence"]
    assert run.results[0]["median_s"] == pytest.approx(10e-9) and "t=160" in run.stdout


def test_each_device_has_its_own_copy_in_a_folder_that_then_goes(lab):
    for name in "ab":
        lab.add_agent(name, "--allow-commands")
    lab.write("data/in.txt", "first\n")
    line = f"echo $PWD $(head -1 data/in.txt) >>{lab.root}/seen; echo changed >data/in.txt"
    suite = ONCE + case("c", line + "; chmod 500 data", 'files = ["data"]', "runs = 1")
    for _ in range(2):
        lab.run(suite)
    folders, contents = zip(*(line.split() for line in lines(lab.root / "seen")), strict=True)
    assert contents == ("first",) * 4 and len(set(folders)) == 2
    assert not any(map(os.path.exists, folders))
    assert lines(lab.root / "data/in.txt") == ["first"]


def test_setup_and_prepare_are_untimed_and_all_run_in_order(lab):
    log = lab.root / "log"
    keys = [f"{role} = {sh(f'echo {role} >>{log}')}" for role in ("prepare", "cleanup")]
    keys += ["runs = 2", f"setup = {sh(f'echo setup >>{log}; sleep 1; touch built')}"]
    result = lab.run(
        "max_rounds = 2\n" + case("c", f"ls built && echo run >>{log}", *keys)
    ).result()
    assert lines(log) == ["setup", *["prepare", "run"] * 4, "cleanup"]
    assert max(sample for one in result["rounds"] for sample in one["samples_s"]) < 1


def test_the_time_is_the_programs_and_a_pipe_in_it_ends_as_usual(lab):
    run = lab.run(
        ONCE + case("nap", ["sleep", "0.2"]) + case("pipe", "yes | head -1; kill -PIPE $$"), code=1
    )
    assert 0.2 <= run.result(name="nap")["median_s"] < 2
    assert "SIGPIPE" in run.result(name="pipe")["reason"]


def test_each_failure_gives_a_reason_and_no_number(lab):
    loss = "metrics = { loss = 'loss (\\S+)' }"
    lab.write("dos.sh", "#!/bin/sh\r\ntrue\r\n")
    failures = {
        "exit": ("echo out of cheese >&2; exit 3", [], "failed", "code 3.*out of cheese"),
        "unsent": ("LC_ALL=C cat dos.sh", [], "failed", "send that with `files`"),
        "crash": ("kill -SEGV $$", [], "failed", "SIGSEGV"),
        "late": ("[ ! -e ran ] && touch ran", ["runs = 1"], "failed", "code 1"),
        "silent": ("echo accuracy 1", [loss], "failed", "loss.*matched nothing.*accuracy 1"),
        "word": ("echo loss high", [loss], "failed", '"high", which is not a number'),
        "nan": ("echo loss nan", [loss], "failed", "not a finite number"),
        "zero": ("echo loss 0.0", [loss, 'time = "loss"'], "failed", "cannot serve as the time"),
        "off": (
            "echo loss 0.6",
            [loss, "expect.loss = 0.5", 'tolerance = "10%"'],
            "wrong",
            "0.6.*0.45 to 0.55",
        ),
        "absent": (["no-such-program"], [], "failed", "not in this device's PATH"),
        "unsplit": (["echo hello"], [], "failed", "no shell splits it"),
        "dos": (["./dos.sh"], [], "failed", "Windows line end"),
        "setup": (["true"], ['setup = ["false"]'], "failed", "`setup` exited with code 1"),
        "gbench": (["true"], ['output = "gbench"'], "failed", "no Google Benchmark JSON"),
        "mute": (["true"], ['output = "runner"'], "failed", "no outcome"),
        "endless": (["yes"], ['timeout = "300ms"'], "timeout", "raise `timeout`"),
    }
    suite = "".join(case(name, what, *keys) for name, (what, keys, *_) in failures.items())
    run = lab.run(BRIEF + suite + case("sound", ["true"]), code=1)
    for name, (*_, status, reason) in failures.items():
        result = run.result(name=name)
        assert result["status"] == status and "median_s" not in result, name
        assert re.search(reason, result["reason"], re.DOTALL), result["reason"]
        assert len(result["reason"]) < 2000
    assert run.result(name="sound")["status"] == "ok"


def test_a_flood_of_output_is_capped_and_its_ends_are_still_read(lab):
    agent = lab.add_agent("a", "--allow-commands")

    def peak_kib():
        with open(f"/proc/{agent.process.pid}/status") as status:
            return int(re.search(r"VmHWM:\s*(\d+)", status.read())[1])

    before = peak_kib()
    line = "echo first 1; yes | head -c 200000000; echo last 2"
    metrics = "metrics = { first = 'first (.)', last = 'last (.)' }"
    result = lab.run(ONCE + case("flood", line, metrics, "runs = 1")).result()
    assert result["metrics"] == {"first": 1, "last": 2}
    assert SANITIZED or peak_kib() - before < 40_000


def test_no_child_outlives_its_run(lab):
    pids = lab.root / "pids"
    # Each run first looks for the child of the run before.
    line = (
        f"touch {pids}; for pid in $(cat {pids}); do [ ! -e /proc/$pid ] || exit 9; done; "
        f"setsid sleep 600 & echo $! >>{pids}"
    )
    own_time = "metrics.t = '.+'", "time = 't'"
    lab.run("max_rounds = 2\n" + case("c", f"echo 1e-6; {line}", "runs = 2", *own_time))
    assert len(lines(pids)) == 4 and not any(map(is_alive, lines(pids)))


def hanging(lab, *keys):
    line = f"echo box >container; setsid sleep 600 & echo $! >{lab.root}/pid; wait"
    return case("hang", line, f"cleanup = {sh(f'cat container >>{lab.root}/cleaned')}", *keys)


def test_cleanup_runs_after_a_timeout(lab):
    run = lab.run(hanging(lab, 'timeout = "1s"'), code=1)
    assert run.result()["status"] == "timeout"
    assert lines(lab.root / "cleaned") == ["box"] and not is_alive(lines(lab.root / "pid")[0])


@pytest.mark.parametrize("private", [True, False], ids=["local", "fleet"])
def test_cleanup_runs_after_a_cancel(lab, private):
    if not private:
        lab.add_agent("a", "--allow-commands")
    run = lab.start_run(hanging(lab))
    (pid,) = wait_until(lambda: lines(lab.root / "pid"), "the command")
    run.process.send_signal(signal.SIGINT)
    assert run.finish(code=1).result()["status"] == "cancelled"
    assert wait_until(lambda: lines(lab.root / "cleaned"), "the cleanup") == ["box"]
    assert not is_alive(pid)


def test_a_slow_cleanup_outlasts_the_coordinator_that_cancelled(lab):
    line = f"cd {lab.root}; touch began; for i in $(seq 500); do [ -e go ] || sleep 0.1; done"
    cleanup = f"cleanup = {sh(line + '; touch ended')}"
    run = lab.start_run(case("c", f"touch {lab.root}/running; sleep 600", cleanup))
    for sign in ("running", "began"):
        wait_until((lab.root / sign).exists, sign)
        run.process.send_signal(signal.SIGINT)
    run.finish(code=1)
    lab.write("go", "")
    wait_until((lab.root / "ended").exists, "the cleanup's end")


def test_an_agent_that_was_killed_runs_the_cleanup_that_it_owes(lab):
    agent = lab.add_agent("a", "--allow-commands")
    lab.start_run(hanging(lab))
    (pid,) = wait_until(lambda: lines(lab.root / "pid"), "the command")
    agent.process.kill()
    agent.process.wait()
    wait_until(lambda: not is_alive(pid), "the child's end")
    assert not lines(lab.root / "cleaned")
    agent.start()
    assert wait_until(lambda: lines(lab.root / "cleaned"), "the cleanup") == ["box"]


@pytest.mark.parametrize("private", [True, False], ids=["local", "fleet"])
def test_a_cleanup_that_is_owed_waits_for_the_board(lab, private):
    agent = None if private else lab.add_agent("a", "--allow-commands", share_board=False)
    run = lab.start_run(hanging(lab))
    wait_until(lambda: lines(lab.root / "pid"), "the command")
    if private:
        helpers = descendants(run.process.pid)
        run.process.send_signal(signal.SIGSTOP)
        os.kill(next(p for p, name in helpers.items() if "agen" in name), signal.SIGKILL)
        run.process.kill()
        run.process.wait()
    else:
        agent.process.kill()
        agent.process.wait()
    with (lab.root / "board.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if private:
            lab.call("cancel")
        else:
            agent.start()
            run.wait_for("another agent on its host measures")
        wait_until(lambda: "run cleanup" in lab.call("status", "--on", "local").stdout, "its place")
        assert not lines(lab.root / "cleaned")
    assert wait_until(lambda: lines(lab.root / "cleaned"), "the cleanup") == ["box"]


def test_a_cleanup_that_takes_the_agent_down_is_not_tried_for_ever(lab):
    agent = lab.add_agent("a", "--allow-commands")
    line = f'echo >>{lab.root}/tries; kill -9 "$(cut -d" " -f4 /proc/$PPID/stat)"; sleep 60'
    run = lab.start_run(ONCE + case("c", ["true"], f"cleanup = {sh(line)}"))
    command = [agent.address if word == "127.0.0.1:0" else word for word in agent.process.args]
    for _ in range(3):
        agent.process.wait(60)
        agent.process = lab.spawn(command)
    assert len(run.finish().result(status="ok")["rounds"]) == 1
    assert len(lines(lab.root / "tries")) == 3


def test_a_command_that_fills_its_scratch_folder_fails_alone_and_is_cleaned_up(lab):
    lab.add_agent("a", "--allow-commands", "--max-scratch", "100KiB")
    keys = ("runs = 1", 'budget = "1h"', "min_rounds = 100000", "max_rounds = 100000")
    cleanup = f"cleanup = {sh(f'touch {lab.root}/cleaned')}"
    greedy = case("greedy", "head -c 40000 /dev/zero >>output", *keys, cleanup)
    run = lab.run(BRIEF + greedy + case("modest", ["true"]), code=1)
    failed = run.result(status="failed")
    assert "--max-scratch" in failed["reason"] and len(failed["rounds"]) >= 3
    assert run.result(status="ok") and (lab.root / "cleaned").exists()


def test_a_cleanup_that_fails_is_a_warning_and_the_time_stands(lab):
    run = lab.run(ONCE + case("c", ["true"], f"cleanup = {sh('echo no such box; exit 4')}"))
    assert run.result(status="ok")["median_s"] > 0
    (warning,) = [w for w in run.json["warnings"] if w["kind"] == "cleanup_failed"]
    assert "no such box" in warning["detail"]


def test_an_agent_runs_no_command_unless_its_owner_allowed_them(lab):
    lab.add_agent("closed")
    touch = json.dumps(["touch", f"{lab.root}/ran"])
    keys = [f"{role} = {touch}" for role in ("setup", "prepare", "cleanup")]
    result = lab.run(case("c", json.loads(touch), *keys)).result(status="unsupported")
    assert "--allow-commands" in result["reason"]
    assert not (lab.root / "ran").exists()


@slow
def test_the_documented_runner_gives_its_own_samples(lab):
    examples = SOURCE / "docs/examples"
    shutil.copy(examples / "runner.py", lab.root)
    run = lab.run("max_rounds = 1\n" + (examples / "runner.toml").read_text())
    assert [result["metrics"]["largest"] for result in run.results] == [999, 99999]
    small = run.results[0]
    assert small["verified"] and len(small["rounds"][0]["samples_s"]) >= 3
    assert small["median_s"] < run.results[1]["median_s"]
    # Without a suite, it is recognised by what it writes.
    short = lab.call("run", "--json", "--set", "max_rounds=1", "--", "python3", "runner.py")
    assert json.loads(short.stdout)["results"][0]["metrics"] == {"largest": 9999}


GOOGLE_BENCHMARK = """
#include <benchmark/benchmark.h>
#include <iostream>
void Wait(benchmark::State& state) {
  std::cout << "ready {" << std::endl;
  for (auto _ : state) state.SetIterationTime(state.range(0) * 1e-3);
  state.counters["size"] = state.range(0);
}
BENCHMARK(Wait)->Arg(1)->Arg(10)->UseManualTime()->Iterations(2)->Repetitions(3);
BENCHMARK_MAIN();
"""


@slow
def test_a_google_benchmark_program_gives_a_sample_for_each_repetition(lab):
    lab.write("bench.cc", GOOGLE_BENCHMARK)
    build = ["g++", "bench.cc", "-obench", "-lbenchmark", "-pthread"]
    if subprocess.run(build, cwd=lab.root, check=False).returncode != 0:
        pytest.skip("needs libbenchmark-dev")
    names = [f"Wait/{n}/iterations:2/repeats:3/manual_time" for n in (1, 10)]
    chosen = case("chosen", ["./bench"], f"benchmark = {json.dumps(['Wait/1', names[1]])}")
    run = lab.run(ONCE + chosen + case("all", ["./bench", "--benchmark_format=json"]), code=1)
    for result, size in zip(run.results, (1, 10), strict=False):
        assert result["rounds"][0]["samples_s"] == pytest.approx([size * 1e-3] * 3)
        assert result["metrics"] == {"size": size}
    assert json.dumps(names) in run.result(name="all", status="failed")["reason"]


def test_work_left_in_the_background_is_told_and_not_ranked(lab):
    suite = case("left", "sleep 30 >/dev/null 2>&1 &") + case("awaited", "sleep 0.01 & wait")
    suite += case("brief", "sleep 0.02 &", "runs = 1")
    suite += case("own stopwatch", "sleep 30 & echo 0.0001", "metrics.t = '.+'", "time = 't'")
    run = lab.run(ONCE + BRIEF + suite, code=1)
    left, awaited, brief, timed = run.results
    # On a busy machine it may be killed, but it is never left out of a time.
    assert brief["status"] == "failed" or brief["median_s"] >= 0.02
    assert (left["status"], awaited["status"], timed["status"]) == ("failed", "ok", "ok")
    assert "`sleep`" in left["reason"] and "killed unfinished" in left["reason"]
    assert "median_s" not in left


@slow
@pytest.mark.parametrize("place", ["work/.venv", "venv"])
def test_a_virtual_environments_python_runs_on_local_and_is_explained_elsewhere(lab, place):
    environment = lab.root / place
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    (next(environment.glob("lib/*/site-packages")) / "only_here.py").touch()
    work = lab.write("work/job.py", "import only_here").parent
    lab.add_agent("board", "--allow-commands")
    python = os.path.relpath(environment / "bin/python", work)
    options = ["--json", "--on", "local,board", "--set", "max_rounds=1", "--set", "runs=1"]
    done = lab.call("run", *options, "--", python, "job.py", cwd=work, code=1)
    local, board = json.loads(done.stdout)["results"]
    assert (local["status"], board["status"]) == ("ok", "failed")
    assert "is in a virtual environment" in board["reason"]
    line = f". {os.path.dirname(python)}/activate && python job.py | cat; {python} job.py"
    options[2] = "local"
    lab.call("run", *options, "--file", "job.py", "--", "sh", "-c", line, cwd=work)
