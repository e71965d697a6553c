"""`compare`, `run --fail-above` and `history`, on changes far larger than any noise."""

import json
import shutil
import subprocess

import pytest
from harness import BRIEF, SANITIZED, TINY_CASE, TINY_SUITE

# Enough that a disturbed round or two are outside the interval.
ROUNDS = 20
FIT = BRIEF + '[[case]]\nname = "fit"\nworkload = "linreg"\nbackend = "cpu"\n'
FIT += f'data = "rows.csv"\nsteps = 20\nmin_rounds = {ROUNDS}\n'


def variants(old, new, rounds=ROUNDS):
    top = f"{BRIEF}min_rounds = {rounds}\nmax_rounds = {rounds}\n"
    case = '[[case]]\nworkload = "vector_add"\nbackend = "cpu"\n'
    return f'{top}{case}name = "old"\nn = {old}\n{case}name = "new"\nagainst = "old"\nn = {new}\n'


def fit(lab, rows, *arguments):
    lab.write("rows.csv", "".join(f"{i % 10},{i % 7}\n" for i in range(rows)))
    return lab.run(FIT, *arguments)


def compare(lab, *arguments, code=0):
    return json.loads(lab.call("compare", *arguments, "--json", code=code).stdout)


@pytest.mark.skipif(SANITIZED, reason="the change must dwarf the noise")
def test_a_regression_fails_by_name_and_by_file_alike(lab, other_lab):
    old = fit(lab, 10, "--label", "v1")
    new = fit(lab, 200_000, "--label", "v2")

    stored = compare(lab, "v1", "latest", "--fail-above", "5%", code=3)
    (change,) = stored["changes"]
    assert (change["device"], change["name"], change["verdict"]) == ("local", "fit", "slower")
    assert change["case_id"] == new.results[0]["case_id"]
    assert change["ratio"] == pytest.approx(new.results[0]["median_s"] / old.results[0]["median_s"])
    assert 1 < change["ratio_low"] < change["ratio"] < change["ratio_high"]
    assert change["reference_ratio"] > 0
    assert [one["name"] for one in change["differences"]] == ["inputs"]

    files = (old.out / "results.json", new.out)
    assert compare(other_lab, *files, "--fail-above", "5%", code=3) == stored
    assert not other_lab.dir.exists()

    assert "Failed: 1 case slower" in lab.call("compare", *files, "--fail-above=5%", code=3).stdout
    assert compare(lab, "v1", "v2")["passed"]
    assert compare(lab, "v1", "v2", "--fail-above", "100000000%")["passed"]
    back = compare(lab, "v2", "latest~1", "--fail-above", "5%", "--strict")
    assert back["changes"][0]["verdict"] == "faster"


def test_a_missing_case_never_passes(lab):
    lab.run(TINY_SUITE + TINY_CASE.replace("1000", "2000"))
    lab.run(TINY_SUITE)
    found = compare(lab, "latest~1", "latest", "--fail-above", "100000%", code=1)
    lost = found["changes"][1]
    assert (lost["new"]["status"], lost["fails"], lost["ratio"]) == ("missing", "broken", None)


def test_boards_that_are_down_are_tolerated_only_if_allowed(lab):
    lab.enroll("down", lab.reserve_port())
    on = ("--on", "local,down", "--reconnect-for", "0")
    lab.run(TINY_SUITE, *on, "--allow-unreachable", "1")
    assert compare(lab, "latest", "latest", code=1)["unreachable"] == ["down"]
    assert compare(lab, "latest", "latest", "--allow-unreachable", "1")["passed"]


@pytest.mark.skipif(SANITIZED, reason="the change must dwarf the noise")
def test_paired_variants_are_gated_as_they_run(lab):
    slower = lab.run(variants(1000, 1_000_000), "--fail-above", "5%", "--json", code=3)
    assert "Failed: 1 case slower by more than 5.0%" in slower.stderr
    assert json.loads(slower.stdout) == slower.json
    (change,) = compare(lab, "latest", "--fail-above", "5%", code=3)["changes"]
    assert change["against_case_id"] == slower.result(name="old")["case_id"]
    assert "Passed" in lab.run(variants(1_000_000, 1000), "--fail-above", "5%", "--strict").stdout


def test_strict_fails_what_is_inconclusive_and_says_what_would_settle_it(lab):
    few = variants(1000, 1000, rounds=2)
    assert "set `min_rounds` to 6" in lab.run(few, "--strict", code=3).stdout


def test_undecided_is_its_own_outcome(lab):
    few = variants(1000, 1000, rounds=2)
    said = lab.run(few, "--fail-above", "5%", code=4).stdout
    assert "Undecided: 1 case" in said and "Passed" not in said
    for flags, code in ([], 4), (["--allow-undecided"], 0), (["--strict"], 3):
        found = compare(lab, "latest", "--fail-above", "5%", *flags, code=code)
        assert (found["passed"], found["undecided"]) == (False, code != 3)
        assert found["changes"][0]["settle_s"] > 0
    broken = '[[case]]\nworkload = "command"\ncommand = ["false"]\n'
    lab.run(few + broken, "--fail-above", "5%", "--allow-undecided", code=1)
    lab.run(few + broken, "--fail-above", "5%", code=1)


def printing(old, new, top=""):
    """A pair whose times and scores are what the two commands print."""
    metrics = 'metrics = { t = "t ([0-9.]+)", score = { pattern = "s (.+)", better = "higher" } }'
    case = f'[[case]]\nworkload = "command"\ntime = "t"\ntime_unit = "ns"\n{metrics}\nruns = 1\n'
    return (
        f'{top}{case}name = "old"\ncommand = ["sh", "-c", "{old}"]\n'
        f'{case}name = "new"\nagainst = "old"\ncommand = ["sh", "-c", "{new}"]\n'
    )


def test_a_pair_is_measured_until_the_gate_can_tell_or_its_own_budget_is_spent(lab):
    def gate(new, code, top=""):
        run = lab.run(printing("echo t 100 s 1", new, top), "--fail-above", "5%", code=code)
        result = run.result(name="new")
        budget_s = run.json["cases"][1]["settings"]["budget_s"]
        return result["stop_reason"], len(result["rounds"]), budget_s

    def cycling(*times):
        listed = " ".join(map(str, times))
        return f"echo >>n; set -- {listed}; shift $(($(wc -l <n) % $#)); echo t $1 s 1"

    assert gate("echo t 130 s 1", 3) == ("decided", 6, 60)
    assert gate("echo t 100 s 1", 0) == ("decided", 6, 60)
    reason, rounds, _ = gate(cycling(90, 110, 110, 110), 3)
    assert reason == "decided" and 30 < rounds < 50
    assert gate(cycling(100, 110), 4, 'budget = "200ms"\n')[::2] == ("budget", 0.2)


def test_a_metric_that_moved_the_wrong_way_fails_whatever_the_time_did(lab):
    gate = "--fail-above", "5%"
    run = lab.run(printing("echo t 100 s 0.9", "echo t 50 s 0.5"), *gate, code=3)
    assert "Failed: score is worse in 1 case." in run.stdout
    (figure,) = compare(lab, "latest", *gate, code=3)["changes"][0]["figures"]
    assert (figure["old"], figure["new"], figure["worse"]) == (0.9, 0.5, pytest.approx(1.8))
    lab.run(printing("echo t 100 s 0.5", "echo t 100 s 0.9"), *gate)

    for score in 0.9, 0.5:
        lab.write("score", f"t 100 s {score}\n")
        lab.run(printing("cat score", "cat score").replace("runs =", 'files = ["score"]\nruns ='))
    assert compare(lab, "latest~1", "latest", *gate, code=3)["changes"][0]["fails"] == "regression"


def test_cpu_time_tells_work_from_waiting(lab):
    sleep = '[[case]]\nname = "sleep"\nworkload = "command"\ncommand = ["sleep", "0.1"]\n'
    run = lab.run(BRIEF + sleep + TINY_CASE)
    assert 0 < run.result(name="sleep")["cpu_s"] < 0.5 * run.result(name="sleep")["median_s"]
    assert run.result(name="vector_add")["cpu_s"] > 0
    rows = json.loads(lab.call("report", "--format", "gbench").stdout)["benchmarks"]
    (median,) = [row for row in rows if row["name"] == "local/sleep_median"]
    assert median["cpu_time"] == pytest.approx(1e9 * run.result(name="sleep")["cpu_s"])


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["compare", "a", "b", "--fail-above", "5"], "such as 5%"),
        (["compare", "a", "b", "--fail-above", ""], "such as 5%"),
        (["compare", "a", "b", "--allow-unreachable=-1"], "whole number"),
        (["run", "--fail-above", "5%"], "nothing to gate"),
        (["run", "--strict", "--detach"], "`resume`"),
        (["run", "--against", ""], "needs a commit"),
        (["run", "--strict", "--allow-undecided"], "excludes"),
        (["compare", "a", "b", "--gate-on", "memory"], "add --fail-above"),
        (["run", "--label", "latest~1"], "choose another"),
        (["prune"], "say which runs"),
        (["prune", "--older-than", "6m"], "6months"),
    ],
)
def test_mistakes_are_refused_before_anything_happens(lab, arguments, said):
    assert said in lab.call(*arguments, code=2).stderr
    assert not lab.dir.exists()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_history_has_each_run_with_its_label_and_commit(lab):
    def git(*arguments):
        command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.invalid", *arguments]
        return subprocess.check_output(command, cwd=lab.root, text=True).strip()

    lab.write("code", "1")
    git("init", "--quiet")
    git("add", "code")
    git("commit", "--quiet", "--no-gpg-sign", "--message=One")
    commit = git("rev-parse", "HEAD")
    first = lab.run(TINY_SUITE, "--label", "clean\x1b[2J")
    lab.write("code", "2")
    second = lab.run(TINY_SUITE)

    (history,) = json.loads(lab.call("history", "vector_add", "--json").stdout)["history"]
    assert [(r["run_id"], r["median_s"], r["git_dirty"]) for r in history["runs"]] == [
        (first.json["run_id"], first.results[0]["median_s"], False),
        (second.json["run_id"], second.results[0]["median_s"], True),
    ]
    for command in (["history"], ["runs"], ["compare", commit[:7] + "~1", commit]):
        shown = lab.call(*command).stdout
        assert commit[:7] + "+" in shown
        assert "clean\\x1b[2J" in shown
    assert "vector_add" in lab.call("history", "vectoradd", code=2).stderr
