"""Language models' files: what is refused, what fits, and how they reach a board.

No server runs here. A script in the runner's or the server's place notes what it was given.
"""

import json
import shutil

import pytest
from gguf_files import write_model
from test_against import commit
from test_limits import agent_on_a_small_disk

ONCE = "--set", "backend=llamacpp", "--set", "max_rounds=1", "--set", "budget=1s"
REPORT = '{"outcome": "VERIFIED", "samples_s": [1]}'
MEBIBYTE = 1024


def answering_runner(lab):
    lab.environment.setdefault("BOARDBENCH_LLAMA_SERVER", "/bin/true")
    return lab.runner_with(f"head -n 1 <&3 >>$0.requests; echo '{REPORT}' >&3; exit")


def script(lab, name, text):
    path = lab.write(name, f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def add_board(lab, name, total_mib, free_mib, gpu_mib=None):
    root = f"roots/{name}"
    memory = f"MemTotal: {total_mib * 1024} kB\nMemAvailable: {free_mib * 1024} kB\n"
    lab.write(f"{root}/proc/meminfo", memory)
    if gpu_mib:
        lab.write(f"{root}/sys/module/nvidia/version", "550.54")
        script(
            lab, f"{root}/usr/bin/nvidia-smi", f"[ $1 = --query-gpu=memory.free ] && echo {gpu_mib}"
        )
    return lab.add_agent(name, "--root", lab.root / root, "--runner", answering_runner(lab))


def sizes_in(folder):
    return {file.stat().st_size for file in (folder / "files").iterdir()}


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda whole: whole[:-100], "is cut short: it lacks the last 100 B"),
        (lambda _: b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (lambda _: b"<!doctype html>\n<title>404</title>", "is a web page"),
    ],
)
def test_a_bad_download_is_refused_before_anything_runs(lab, damage, complaint):
    model = write_model(lab.root / "m.gguf")
    model.write_bytes(damage(model.read_bytes()))
    assert complaint in lab.run("m.gguf", code=2).stderr
    assert not lab.dir.exists()


def test_a_blob_is_known_by_its_content_and_brings_the_probe(lab):
    write_model(lab.root / "sha256-0a1b")
    write_model(lab.root / "other.gguf")
    plan = lab.call("run", "sha256-0a1b", "other.gguf", "--set=depth=[0,8]", "--dry-run", "--json")
    backends = [case["backend"] for case in json.loads(plan.stdout)["cases"]]
    assert backends == 2 * ["llamacpp", "llamacpp", "ollama", "ollama"] + ["cpu", "cuda"]


def test_a_model_beyond_a_boards_memory_is_not_sent_and_the_rest_runs(lab):
    small = add_board(lab, "small", total_mib=210, free_mib=205)
    add_board(lab, "busy", total_mib=1024, free_mib=205)
    add_board(lab, "roomy", total_mib=1024, free_mib=230)
    tiny = write_model(lab.root / "tiny.gguf")
    large = write_model(lab.root / "large.gguf", 20 * MEBIBYTE)
    run = lab.run("tiny.gguf", "large.gguf", *ONCE)
    assert {result["status"] for result in run.results if result["label"] == "tiny"} == {"ok"}
    assert run.result(device="roomy", label="large")["status"] == "ok"
    for device, room in [("small", "210 MiB;"), ("busy", "205 MiB free")]:
        reason = run.result(device=device, label="large", status="unsupported")["reason"]
        assert "needs 213 MiB" in reason and f"the device has {room}" in reason
    assert tiny.stat().st_size in sizes_in(small.dir)
    assert large.stat().st_size not in sizes_in(small.dir)


def test_a_cards_memory_counts_where_gpu_layers_lets_it(lab):
    add_board(lab, "a", total_mib=150, free_mib=100, gpu_mib=120)
    write_model(lab.root / "m.gguf")
    run = lab.run("m.gguf", *ONCE, "--set", 'gpu_layers=["auto", "all", 0]')
    assert run.result(label="m gpu_layers=auto")["status"] == "ok"
    assert "the GPU has 120 MiB free" in run.result(label="m gpu_layers=all")["reason"]
    assert "the device has 150 MiB;" in run.result(label="m gpu_layers=0")["reason"]


def test_a_full_disk_costs_only_the_model_that_it_cannot_hold(lab):
    disk = agent_on_a_small_disk(lab, "--runner", answering_runner(lab))
    write_model(lab.root / "tiny.gguf")
    write_model(lab.root / "large.gguf", 300)
    run = lab.run("large.gguf", "tiny.gguf", *ONCE, "--reconnect-for", "1m")
    assert run.result(label="tiny")["status"] == "ok"
    reason = run.result(label="large", status="unsupported")["reason"]
    assert "no room for the model's 30" in reason and "can spare" in reason
    assert max(sizes_in(disk)) < 100_000


def test_local_reads_the_users_own_file_and_leaves_it_as_it_was(lab):
    model = write_model(lab.root / "m.gguf", 100)
    before = model.stat()
    server = script(lab, "server", f"readlink -f $2 >{lab.root}/given; exit 1")
    lab.environment["BOARDBENCH_LLAMA_SERVER"] = str(server)
    lab.run("m.gguf", *ONCE, code=1)
    assert (lab.root / "given").read_text() == f"{model.resolve()}\n"
    after = model.stat()
    assert (after.st_mtime_ns, after.st_ctime_ns) == (before.st_mtime_ns, before.st_ctime_ns)


def test_require_passes_over_the_probe_for_a_gpu_but_not_the_model(lab):
    runner = lab.runner_with(
        f"if head -n 1 <&3 | grep -q -e cuda -e ollama; then "
        f"""echo '{{"outcome": "UNSUPPORTED", "reason": "none"}}'; else echo '{REPORT}'; """
        "fi >&3; exit"
    )
    lab.add_agent("a", "--runner", runner)
    write_model(lab.root / "m.gguf")
    run = lab.run("m.gguf", *ONCE, "--require", "a")
    assert run.result(backend="cuda")["status"] == "unsupported"
    lab.run("m.gguf", "--set", "max_rounds=1", "--require", "a", code=1)
    assert [case.get("implied") for case in run.json["cases"]] == [None, True, True]
    own = 'min_rounds = 1\nmax_rounds = 1\n[[case]]\nworkload = "llm"\nmodel = "m.gguf"\n'
    own += 'backend = "llamacpp"\n[[case]]\nworkload = "bandwidth"\nbackend = "cuda"\n'
    assert "as --require demands" in lab.run(own, "--require", "a", code=1).stderr


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_against_pairs_a_model_with_the_commits(lab):
    agent = lab.add_agent("a", "--runner", answering_runner(lab))
    old = write_model(lab.root / "m.gguf", 8).stat().st_size
    commit(lab, "m.gguf")
    new = write_model(lab.root / "m.gguf", 16).stat().st_size
    run = lab.run("m.gguf", *ONCE, "--against", "HEAD", "--allow-undecided")
    assert [result["label"] for result in run.results][:2] == ["m @HEAD", "m"]
    assert {old, new} <= sizes_in(agent.dir)
