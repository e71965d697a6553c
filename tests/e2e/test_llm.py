"""Language models, on the real llama-server and Ollama with a small real model."""

import json
import re
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

import pytest
from harness import SANITIZED, SOURCE, descendants, is_alive, wait_until
from inferring import find_python_3_6
from ml_environment import run_ml_python

TOOLS = SOURCE / "build/language"
SERVER = TOOLS / "llama.cpp/bin/llama-server"
OLLAMA = TOOLS / "ollama/bin/ollama"
Q8, Q4 = (TOOLS / f"models/{kind}.gguf" for kind in ("q8_0", "q4_0"))
HERE = Path(__file__).parent
# In place of the one that would be added, which takes seconds.
SMALL_PROBE = '[[case]]\nworkload = "bandwidth"\nbackend = "cpu"\nn = 1000\n'

pytestmark = pytest.mark.skipif(
    not Q8.exists(), reason="build/language is missing; `./dev test` makes it with micromamba"
)
in_python = pytest.mark.skipif(SANITIZED, reason="the time goes to Python and the server")


def suite(rounds=1, probe=SMALL_PROBE, **keys):
    defaults = {"backend": "llamacpp", "model": Q8, "prompt_tokens": 48, "generate_tokens": 8}
    keys = defaults | {"threads": 1} | keys
    lines = "".join(f"{key} = {json.dumps(value, default=str)}\n" for key, value in keys.items())
    settings = f'budget = "1s"\nmin_rounds = {rounds}\nmax_rounds = {rounds}\n'
    return f'{settings}[[case]]\nworkload = "llm"\n{lines}{probe}'


def results_of(run):
    return [result for result in run.results if result["workload"] == "llm"]


def wrapper(lab, text):
    path = lab.write(lab.new_path("llama-server").name, f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return {"BOARDBENCH_LLAMA_SERVER": str(path)}


def damaged(lab, tensor, how):
    path = lab.new_path("damaged").with_suffix(".gguf")
    run_ml_python(HERE / "damage_tensor.py", Q8, path, tensor, how)
    return path


@pytest.fixture
def lab(lab, monkeypatch):
    # A real model computes for half a minute, and far longer on a slow, busy machine.
    monkeypatch.setattr("harness.PATIENCE_S", 400)
    lab.environment |= {"BOARDBENCH_LLAMA_SERVER": str(SERVER), "BOARDBENCH_OLLAMA": str(OLLAMA)}
    return lab


@in_python
def test_two_quantisations_get_their_figures_and_what_the_smaller_paid(lab):
    run = lab.run(suite(rounds=2, probe="", model=[Q8, Q4]))
    wide, narrow = results_of(run)
    for result, file in ((wide, Q8), (narrow, Q4)):
        metrics = result["metrics"]
        assert result["verified"]
        assert metrics["decode_tokens_per_s"] == pytest.approx(1 / result["median_s"])
        for each in result["rounds"]:
            assert each["metrics"]["prefill_tokens_per_s"] * each["metrics"]["ttft_s"] == (
                pytest.approx(48)
            )
        assert result["peak_memory_bytes"] > file.stat().st_size
        assert result["details"]["runtime"].startswith("llama.cpp")
    assert (wide["precision"], narrow["precision"]) == ("Q8_0", "Q4_0")
    agreement = narrow["language"]["against_widest"]["agreement"]
    assert agreement["inputs"] == 64
    assert 0.75 < agreement["overlap"] < 0.9
    assert "ceiling" in {finding["kind"] for finding in run.json["findings"]}
    if " avx2 " in Path("/proc/cpuinfo").read_text():
        assert "ignores the CPU's AVX2" in " ".join(run.stdout.split())


@in_python
def test_ollama_runs_the_same_tokens_and_leaves_the_users_own_alone(lab):
    home = lab.root / "home"
    home.mkdir()
    users_service = lab.reserve_port(listen=True)
    lab.environment |= {
        "HOME": str(home),
        "OLLAMA_MODELS": str(home / "models"),
        "OLLAMA_HOST": users_service,
    }
    run = lab.run(suite(backend=["llamacpp", "ollama"], depth=20))
    results = results_of(run)
    assert [(r["status"], r["verified"]) for r in results] == [("ok", True)] * 2
    assert results[1]["details"]["runtime"] == "Ollama 0.24.0 with flash attention"
    assert results[0]["input_digest"] == results[1]["input_digest"]
    assert not list(home.iterdir())


@in_python
def test_a_split_model_runs_from_python_3_6_on_a_private_server_that_ends_with_its_round(lab):
    split = [SERVER.with_name("llama-gguf-split"), "--split-max-tensors", "200", Q8]
    subprocess.run([*split, lab.root / "café"], check=True, capture_output=True)
    lab.environment |= {"BOARDBENCH_PYTHON": find_python_3_6(), "LC_ALL": "C"}
    # The owner's settings must not reach it: this one would end it.
    lab.environment |= {"LLAMA_ARG_PORT": "no port"}
    gate = lab.root / "gate"
    lab.environment |= wrapper(
        lab,
        f'[ -e {gate} ] && exec {SERVER} "$@"\n'
        f'{SERVER} "$@" --host probed.sock &\n'
        f'until [ -e {gate} ]; do sleep 0.05; done; kill $!; exec {SERVER} "$@"',
    )
    run = lab.start_run(suite(model="café-00001-of-00002.gguf"))

    def servers():
        return [pid for pid, name in descendants(run.process.pid).items() if name == SERVER.name]

    (pid,) = wait_until(servers, "the server")
    folder = Path(f"/proc/{pid}/cwd")
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700

    def status_without_key():
        with socket.socket(socket.AF_UNIX) as client:
            if client.connect_ex(str(folder / "probed.sock")):
                return None
            client.sendall(b"POST /completion HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}")
            status = int(client.recv(4096).split()[1])
        return status != 503 and status

    assert wait_until(status_without_key, "the model to load") == 401
    gate.touch()
    seen = set()
    while run.process.poll() is None:
        seen.update(servers())
        time.sleep(0.2)
    (result,) = results_of(run.finish())
    assert result["verified"]
    assert len(seen) >= 2
    assert not any(map(is_alive, seen))


@in_python
def test_a_tensor_that_is_damaged_off_the_plain_path_is_wrong(lab):
    bad = damaged(lab, "blk.11.ffn_up.weight", "zeros")
    swap = f'[ "$LLAMA_ARG_REPACK" = 0 ] || set -- "$@" --model {bad}\nexec {SERVER} "$@"'
    lab.environment |= wrapper(lab, swap)
    (result,) = results_of(lab.run(suite(), code=1))
    assert result["status"] == "wrong"
    assert "off those of the same file on the plain CPU path" in result["reason"]


@in_python
def test_a_board_whose_every_load_is_damaged_is_told_by_the_others(lab):
    bad = damaged(lab, "blk.11.ffn_up.weight", "zeros")
    lab.add_agent("a")
    lab.add_agent("b")
    lab.add_agent("odd", environment=wrapper(lab, f'exec {SERVER} "$@" --model {bad}'))
    run = lab.run(suite(), code=1)
    assert {r["device"]: r["verified"] for r in results_of(run)} == {
        "a": True,
        "b": True,
        "odd": False,
    }
    assert "on odd computes" in " ".join(run.stdout.split())


@in_python
def test_a_file_that_writes_garbage_everywhere_is_wrong(lab):
    run = lab.run(suite(model=damaged(lab, "output_norm.weight", "zeros")), code=1)
    (result,) = results_of(run)
    assert result["status"] == "wrong"
    assert "writes garbage" in result["reason"]


def test_a_download_that_left_zeros_is_refused_before_the_run(lab):
    whole = Q4.read_bytes()
    lab.write("half.gguf", whole[: len(whole) * 9 // 10].ljust(len(whole), b"\0"))
    assert "unfinished download" in lab.call("run", "half.gguf", code=2).stderr


def test_commas_sweep_as_in_llama_bench(lab):
    sweeps = "--set", "depth=0,512", "--set", "gpu_layers=0,all", "--set", "backend=ollama"
    plan = lab.call("run", Q4, *sweeps, "--dry-run").stdout
    assert re.findall(r"depth=(\d+) gpu_layers=(\w+)", plan) == [
        (depth, layers) for depth in ("0", "512") for layers in ("0", "all")
    ]


@in_python
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("stops-early", "stopped after 5 of 8 tokens"),
        ("caches", "took 47 of the prompt's 48 tokens from a cache"),
    ],
)
def test_a_server_that_does_less_than_it_was_asked_fails(lab, fault, reason):
    proxy = HERE / "runtime_standins/llama_proxy.py"
    lab.environment |= wrapper(lab, f'exec {sys.executable} {proxy} {fault} {SERVER} "$@"')
    (result,) = results_of(lab.run(suite(), code=1))
    assert result["status"] == "failed"
    assert reason in result["reason"]


@in_python
def test_a_missing_program_is_unsupported_with_how_to_get_it(lab):
    python = {"BOARDBENCH_PYTHON": sys.executable, "PATH": str(lab.root)}
    lab.environment |= python | {"BOARDBENCH_LLAMA_SERVER": "", "BOARDBENCH_OLLAMA": "/no/ollama"}
    agent = lab.add_agent("bare")
    run = lab.start_run(suite(backend=["llamacpp", "ollama"]))
    run.process.wait()
    assert sum(file.stat().st_size for file in (agent.dir / "files").iterdir()) < 10_000
    llamacpp, ollama = results_of(run)
    assert (llamacpp["status"], ollama["status"]) == ("unsupported", "unsupported")
    assert "github.com/ggml-org/llama.cpp" in llamacpp["reason"]
    assert "BOARDBENCH_OLLAMA is /no/ollama" in ollama["reason"]
