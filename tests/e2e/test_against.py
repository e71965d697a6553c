"""`run --against GIT_REF`, with scripts that print their times."""

import json
import shutil
import subprocess
import sys

import pytest
from harness import TINY_SUITE
from inferring import MARKS, case

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")
TIMED = "--time", "t ([0-9]+)", "--set", "time_unit=ns", "--set", "runs=1"


def git(lab, *arguments):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.invalid", *arguments]
    return subprocess.check_output(command, cwd=lab.root, text=True).strip()


def commit(lab, *paths):
    git(lab, "init", "--quiet")
    git(lab, "add", *paths)
    git(lab, "commit", "--quiet", "--no-gpg-sign", "--message=One")


def times(lab, folder="."):
    results = json.loads((lab.root / folder / "results.json").read_text())["results"]
    return {result["label"]: round(result["median_s"] * 1e9) for result in results}


def test_it_pairs_the_commits_files_with_the_present_ones_and_touches_nothing(lab):
    lab.write("sub/job.sh", 'echo t $(cat "my lib"/* | wc -l)\n')
    lab.write("sub/my lib/gone", "\n" * 100)
    commit(lab, "sub")
    (lab.root / "sub/my lib/gone").unlink()
    lab.write("sub/my lib/staged", "\n" * 130)
    git(lab, "add", "sub")
    lab.environment["TMPDIR"] = str(lab.write("tmp/mine", "").parent)

    def state():
        files = [*(lab.root / ".git").rglob("*"), *(lab.root / "sub").rglob("*")]
        return {file: file.read_bytes() for file in files if file.is_file()}

    before = state()
    for script in "job.sh", lab.root / "sub/job.sh":
        flags = *TIMED, "--file", "my lib", "--out", "..", "--against", "HEAD"
        done = lab.call("run", *flags, "--", "sh", script, cwd=lab.root / "sub", code=3)
        assert times(lab) == {"job.sh @HEAD": 100, "job.sh": 130}
    assert "slower by more than 5.0%" in done.stdout
    assert "without 1 file that HEAD lacks: my lib/staged" in done.stderr
    assert state() == before
    assert [path.name for path in (lab.root / "tmp").iterdir()] == ["mine"]
    written = (lab.root / "results.json").read_text()
    assert json.loads(written)["against_commit"] == git(lab, "rev-parse", "HEAD")
    assert lab.environment["TMPDIR"] not in written


def test_an_absolute_path_into_the_repository_is_the_commits_too(lab):
    script = lab.write("job.sh", "echo t 100\n")
    commit(lab, "job.sh")
    said = lab.call("run", *TIMED, "--against", "HEAD", "--", "sh", script)
    assert "Every file that is sent is as HEAD has it" in said.stderr
    assert "Passed" in said.stdout
    script.write_text("echo t 200\n")
    lab.call("run", *TIMED, "--against", "HEAD", "--", "sh", script, code=3)
    lab.call("run", *TIMED, "--against", "HEAD", "--fail-above", "150%", "--", "sh", script)


def test_an_absolute_path_to_what_has_changed_is_refused(lab):
    lab.write("job.sh", "echo t 100\n")
    settings = lab.write("my settings", "1")
    commit(lab, "job.sh", "my settings")
    forms = [
        ["--", "sh", "job.sh", settings],
        ["--set", f"env.A=/usr:{lab.root}", "--", "sh", "job.sh"],
    ]
    for code in 0, 2:
        for form in forms:
            said = lab.call("run", *TIMED, "--against", "HEAD", *form, code=code).stderr
        settings.write_text("2")
    assert "has changed since that commit" in said


def test_an_absolute_path_to_what_git_does_not_track_is_refused(lab):
    lab.write("job.sh", '. "$1"\n')
    commit(lab, "job.sh")
    built = lab.write("build/program", "echo t 200\n")
    said = lab.call("run", *TIMED, "--against", "HEAD", "--", "sh", "job.sh", built, code=2).stderr
    assert f"that commit has no {built}" in said


def test_a_folder_named_by_an_absolute_path_shares_data_and_nothing_else_that_is_new(lab):
    lab.write("job.sh", "echo t 100\n")
    lab.write("lib/old.sh", "true")
    lab.write("data/fetch.sh", "true")
    lab.write(".gitignore", "/build\n/data/*.parquet\n/images\n")
    commit(lab, "job.sh", "lib", "data", ".gitignore")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", lab.root / ".venv"], check=True)
    for name in "data/rows.parquet", "images/cat/1.JPG", "lib/__pycache__/a.pyc":
        lab.write(name, "1")

    def plan(value, code):
        flags = "--set", f"env.A={value}", "--against", "HEAD", "--dry-run"
        return lab.call("run", *flags, "--", "sh", "job.sh", code=code).stderr

    for folder in "", "lib", "data", "images", ".venv/bin":
        plan(lab.root / folder, 0)
    for name in "lib/new.sh", "lib/steps.txt", "lib/deep/new.py", "build/program", "images/m.onnx":
        new = lab.write(name, "1")
        folder = lab.root / name.split("/")[0]
        for value in lab.root, f"/usr:{folder}/", f"-I{folder}", f"{folder}/*":
            assert f"that commit has no {new}" in plan(value, 2)
        new.unlink()

    built = lab.write("build/program.bin", "1")
    built.chmod(0o755)
    (lab.root / "lib/way").symlink_to("../build")
    assert f"that commit has no {built}" in plan(lab.root / "lib", 2)
    (lab.root / "lib/way").unlink()
    lab.write("lib/committed_since.sh", "true")
    git(lab, "add", "lib")
    assert "committed_since.sh" in plan(lab.root / "lib", 2)


def test_what_may_be_settings_is_never_shared_from_inside_the_repository(lab, tmp_path_factory):
    lab.write("job.sh", 'echo t $(cat "$ROOT/conf/steps.json" || echo 100)\n')
    commit(lab, "job.sh")
    old = git(lab, "rev-parse", "HEAD")
    settings = lab.write("conf/steps.json", "200")

    def gate(code):
        flags = *TIMED, "--set", f"env.ROOT={lab.root}", "--against", old
        return lab.call("run", *flags, "--", "sh", "job.sh", code=code).stderr

    assert f"that commit has no {settings}" in gate(2)
    lab.write(".git/info/exclude", "/conf\n")
    disguises = [
        {"steps.json": "200"},
        {"steps.json": "200" + " " * 100_000},
        {f"{number}.json": "200" for number in range(10)},
        *({name: "200"} for name in ("labels.json", "steps.csv", "a.jsonl", "weights.npz")),
    ]
    for files in disguises:
        shutil.rmtree(settings.parent)
        for name, text in files.items():
            lab.write(f"conf/{name}", text)
        assert f"that commit has no {settings.parent}/" in gate(2)

    outside = shutil.move(settings.parent, tmp_path_factory.mktemp("outside"))
    settings.parent.symlink_to(outside)
    assert "Not compared" not in gate(0)


def test_recordings_that_git_ignores_are_said_not_to_be_compared(lab):
    lab.write("job.sh", "echo t 100\n")
    commit(lab, "job.sh")
    old = git(lab, "rev-parse", "HEAD")
    lab.write(".git/info/exclude", "/data\n")
    sound = lab.write("data/a.wav", "")
    for number in range(10):
        lab.write(f"data/{number}.png", "")
    flags = *TIMED, "--set", f"env.ROOT={lab.root}", "--against", old, "--", "sh", "job.sh"
    head, images, listed = lab.call("run", *flags).stderr.splitlines()[-3:]
    assert head.startswith("Not compared: both sides use the present form of 11 files")
    assert images.endswith("2.png and 7 more")
    assert listed == f"  {sound}"
    commit(lab, "--force", sound)
    assert f"that commit has no {sound}" in lab.call("run", *flags, code=2).stderr


def test_links_and_submodules_lead_where_they_did(lab, other_lab):
    other_lab.write("job.sh", "echo t 100\n")
    commit(other_lab, "job.sh")
    real = lab.write("lib/job.sh", "echo t 100\n")
    (lab.root / "near.sh").symlink_to("lib/job.sh")
    (lab.root / "far.sh").symlink_to(real)
    (lab.root / "way").symlink_to("lib")
    git(lab, "init", "--quiet")
    git(
        lab,
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "--quiet",
        "add",
        other_lab.root,
        "sub",
    )
    commit(lab, "lib", "near.sh", "far.sh", "way")
    for script in real, lab.root / "sub/job.sh":
        script.write_text("echo t 200\n")
    for script in "near.sh", "far.sh", "way/job.sh", "sub/job.sh":
        lab.call("run", *TIMED, "--against", "HEAD", "--", "sh", script, code=3)
        assert list(times(lab).values()) == [100, 200]


def test_a_case_without_files_is_said_not_to_be_judged(lab):
    lab.write("job.sh", "true")
    commit(lab, "job.sh")
    script = '[[case]]\nworkload = "command"\ncommand = ["sh", "job.sh"]\nmax_rounds = 1\n'
    said = lab.run(TINY_SUITE + script, "--against", "HEAD", code=4).stdout
    assert "In no pair, and so not judged: vector_add" in said


def test_both_share_a_virtual_environment(lab):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", lab.root / ".venv"], check=True)
    lab.write("job.py", "print('t 100')")
    commit(lab, "job.py")
    lab.write("job.py", "print('t 90')")
    for python in ".venv/bin/python", lab.root / ".venv/bin/python":
        lab.call("run", *TIMED, "--against", "HEAD", "--", python, "job.py")
        assert times(lab) == {"job.py @HEAD": 100, "job.py": 90}


def test_resume_finds_the_commits_files_again(lab):
    lab.write("job.sh", "echo t 100\n")
    commit(lab, "job.sh")
    lab.write("job.sh", "echo t 200\n")
    lab.enroll("late", lab.reserve_port())
    flags = *TIMED, "--against", "HEAD", "--reconnect-for", "0"
    lab.call("run", *flags, "--", "sh", "job.sh", code=1)
    commit(lab, "job.sh")
    lab.add_agent("late", "--allow-commands")
    lab.call("resume", code=3)
    assert times(lab) == {"job.sh @HEAD": 100, "job.sh": 200}


def test_what_is_missing_is_named_before_anything_runs(lab):
    def refusal(ref, *arguments):
        return lab.call("run", "--against", ref, *arguments, code=2).stderr

    lab.write("old.sh", "true")
    lab.write("new.sh", "true")
    lab.environment["GIT_CEILING_DIRECTORIES"] = str(lab.root.parent)
    assert "to be in a git repository" in refusal("HEAD", "--", "sh", "old.sh")
    commit(lab, "old.sh")
    assert "--against nowhere: the repository" in refusal("nowhere", "--", "sh", "old.sh")
    assert "that commit has no new.sh" in refusal("HEAD", "--", "sh", "new.sh")
    suite = lab.write("s.toml", '[[case]]\nworkload = "command"\ncommand = ["sh", "new.sh"]')
    assert "that commit has no new.sh" in refusal("HEAD", suite)
    assert "no case has a file" in refusal("HEAD", lab.write("s.toml", TINY_SUITE))
    assert not lab.dir.exists()


@MARKS[0]
@MARKS[1]
def test_a_model_that_lost_accuracy_fails_on_inputs_that_are_in_no_commit(ml_lab):
    shutil.copy(ml_lab.root / "colour.onnx", ml_lab.root / "model.onnx")
    commit(ml_lab, "model.onnx")
    shutil.copy(ml_lab.root / "colour_blind.onnx", ml_lab.root / "model.onnx")
    for image in list(ml_lab.root.glob("images/*/*")):
        shutil.copy(image, image.with_stem("again"))
    keys = {"input": "images", "backend": "onnxruntime", "max_rounds": 1}
    run = ml_lab.run(case("m", "model.onnx", **keys), "--against", "HEAD", code=3)
    assert "Failed: accuracy is worse in 1 case" in run.stdout
    assert [result["accuracy"] for result in run.results] == pytest.approx([8 / 9, 1 / 9], abs=0.12)

    expecting = case("m", "model.onnx", expect={"accuracy": {"min": 0.8}}, **keys)
    (missed,) = ml_lab.run(expecting, code=1).results
    assert (missed["status"], missed["case_id"]) == ("wrong", run.results[1]["case_id"])
    assert "where at least 0.8 is expected" in missed["reason"]
    ml_lab.run(expecting.replace("model.onnx", "colour.onnx"))
    assert (
        "give `input` and `labels`"
        in ml_lab.run(expecting.replace("images", "random"), code=2).stderr
    )


@MARKS[0]
@MARKS[1]
def test_a_models_weights_come_from_the_commit_whatever_their_name(ml_lab):
    commit(ml_lab, ".")
    ml_lab.call("run", "apart.onnx", "--against", "HEAD", "--dry-run")
