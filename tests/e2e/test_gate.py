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
    assert compare(lab, "latest", "--fail-above", "5%")["passed"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["compare", "a", "b", "--fail-above", "5"], "such as 5%"),
        (["compare", "a", "b", "--fail-above", ""], "such as 5%"),
        (["compare", "a", "b", "--allow-unreachable=-1"], "whole number"),
        (["run", "--fail-above", "5%"], "nothing to gate"),
        (["run", "--strict", "--detach"], "`resume`"),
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
