"""A language model beside llama-bench and a bare client, and its check on files new to it."""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from comparison import ALL_THREADS, BenchError, Comparison, Pairs, as_milliseconds, output_of

HERE = Path(__file__).resolve().parent
PROMPT_TOKENS, ANSWER_TOKENS, PAIRS = 128, 64, 25
# The limits were set on F16, Q8_0 and Q4_0, and on six other tensors of Q8_0.
QUANTISATIONS = ("q2_k", "q3_k_m", "iq4_nl", "q4_k_m", "q5_1", "bf16")
TENSORS = [
    f"blk.{layer}.{name}.weight"
    for layer, name in [
        (2, "attn_k"),
        (4, "attn_output"),
        (7, "ffn_gate"),
        (9, "attn_q"),
        (12, "ffn_down"),
        (14, "attn_v"),
        (18, "attn_output"),
        (20, "ffn_up"),
        (24, "attn_q"),
        (27, "ffn_down"),
    ]
]


def tools_of(build: Path) -> Path:
    if not (build / "language/models").exists():
        raise BenchError("build/language is missing; `./dev bench` fetches it with micromamba")
    return build / "language/llama.cpp/bin"


def script(path: Path, text: str) -> str:
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


def run_case(
    build: Path, folder: Path, environment: Mapping[str, str], **keys: object
) -> dict[str, Any]:
    suite = folder / "suite.toml"
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    suite.write_text(f'[[case]]\nworkload = "llm"\nbackend = "llamacpp"\n{lines}')
    command = [f"{build}/bin/boardbench", "run", str(suite), "--json"]
    command += [f"--out={folder}", f"--lab={folder}"]
    server = {"BOARDBENCH_LLAMA_SERVER": str(tools_of(build) / "llama-server")}
    done = subprocess.run(command, env={**os.environ, **server, **environment}, capture_output=True)
    if done.returncode > 1:
        raise BenchError(done.stderr.decode())
    results: list[dict[str, Any]] = json.loads(done.stdout)["results"]
    return next(result for result in results if result["workload"] == "llm")


def as_tokens_a_second(seconds: float) -> str:
    return f"{1 / seconds:.1f} tokens/s"


def compare_at(build: Path, threads: int, depth: int) -> Iterator[Comparison]:
    """The peers run inside each of our rounds, by turns before and after its server."""
    model = str(build / "language/models/q8_0.gguf")
    sizes = [threads, depth, PROMPT_TOKENS, ANSWER_TOKENS]
    words = [sys.executable, HERE / "language_peers.py", tools_of(build), model, *sizes]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        python = script(
            folder / "python",
            f"peers() {{ {shlex.join(map(str, words))} >>{folder}/peers; }}\n"
            f"touch {folder}/ours; turn=$(($(wc -l <{folder}/ours) % 2))\n"
            f'[ $turn = 0 ] || peers; "{sys.executable}" "$@" 3>>{folder}/ours\n'
            f"[ $turn = 1 ] || peers; tail -n 1 {folder}/ours >&3",
        )
        keys = {"threads": threads, "depth": depth, "min_rounds": PAIRS, "max_rounds": PAIRS}
        result = run_case(build, folder, {"BOARDBENCH_PYTHON": python}, model=model, **keys)
        if result["status"] != "ok":
            raise BenchError(result["reason"])
        ours, peers = (
            [json.loads(line) for line in (folder / side).read_text().splitlines()]
            for side in ("ours", "peers")
        )
    firsts = [report["metrics"]["ttft_s"] for report in ours]
    case = f"{threads} threads, depth {depth}"
    decoding = [report["samples_s"][0] for report in ours]
    reading = [first / PROMPT_TOKENS for first in firsts]
    for title, peer, times, key, describe in [
        (case, "llama-bench, decoding", decoding, "decode_s", as_tokens_a_second),
        ("  its prompt", "llama-bench", reading, "prefill_s", as_tokens_a_second),
        ("  its first token", "A bare streaming client", firsts, "ttft_s", as_milliseconds),
    ]:
        pairs = Pairs(times, [each[key] for each in peers])
        yield Comparison(title, peer, pairs, describe, 0.97, 1.03)


def compare(build: Path) -> Iterator[Comparison]:
    yield from compare_at(build, 1, 0)
    yield from compare_at(build, ALL_THREADS, 512)


def check_is_right(build: Path) -> bool:
    """Sound files must pass. A tensor that only the timed server has damaged must not."""
    tools = tools_of(build)
    keys = {"prompt_tokens": 32, "generate_tokens": 8, "min_rounds": 2, "max_rounds": 2}
    right = True
    print("\nThe check of a language model")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        model, damaged = folder / "model.gguf", folder / "damaged.gguf"
        for kind in QUANTISATIONS:
            output_of([tools / "llama-quantize", build / "language/models/f16.gguf", model, kind])
            result = run_case(build, folder, {}, model=str(model), **keys)
            print(kind, result["status"], result.get("reason") or result["metrics"]["output_error"])
            right &= result["status"] == "ok" and result["verified"]
        output_of([tools / "llama-quantize", build / "language/models/f16.gguf", model, "q4_k_m"])
        server = script(
            folder / "server",
            f'[ "$LLAMA_ARG_REPACK" = 0 ] || set -- "$@" --model {damaged}\n'
            f'exec {tools}/llama-server "$@"',
        )
        for index, tensor in enumerate(TENSORS):
            how = ("zeros", "rolled")[index % 2]
            output_of(
                [sys.executable, HERE / "../e2e/damage_tensor.py", model, damaged, tensor, how]
            )
            result = run_case(
                build, folder, {"BOARDBENCH_LLAMA_SERVER": server}, model=str(model), **keys
            )
            print(tensor, how, result["status"], result.get("reason", "")[:32], flush=True)
            right &= result["status"] == "wrong"
    print("Every sound file passes, and no damaged one:", "met" if right else "MISSED")
    return right
