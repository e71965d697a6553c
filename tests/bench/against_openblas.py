"""matmul beside OpenBLAS's sgemm."""

import os
import platform
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ours
from comparison import THREAD_COUNTS, Comparison, alternate, as_rate, fastest, output_of

# Size, least ratio, pairs.
TARGETS = [(256, 0.80, 9), (1024, 0.90, 9), (2048, 0.90, 9)]

# OpenBLAS falls back to a slow kernel on a processor newer than itself, so the
# likely ones are tried by name. The empty name is its own choice.
X86_KERNELS = ["", "Haswell", "Zen", "SkylakeX", "Cooperlake"]


def run_peer(build: Path, n: int, threads: int, kernel: str) -> tuple[str, float]:
    env = {k: v for k, v in os.environ.items() if not k.startswith(("OPENBLAS_", "GOTO_"))}
    env["OPENBLAS_NUM_THREADS"] = str(threads)
    if kernel:
        env["OPENBLAS_CORETYPE"] = kernel
    command = [str(build / "bench/openblas_peer"), str(n), str(ours.SAMPLING_SECONDS)]
    name, seconds = output_of(command, env).split()
    return name, float(seconds)


def peer_seconds(build: Path, n: int, threads: int, kernel: str) -> float:
    return run_peer(build, n, threads, kernel)[1]


def compare(build: Path) -> Iterator[Comparison]:
    kernels = X86_KERNELS if platform.machine() == "x86_64" else [""]
    kernel = fastest(kernels, partial(peer_seconds, build, 1024, 1), tries=2)
    name = run_peer(build, 256, 1, kernel)[0]
    for n, least, count in TARGETS:
        for threads in THREAD_COUNTS:
            pairs = alternate(
                partial(ours.median_seconds, build, "matmul", n=n, threads=threads),
                partial(peer_seconds, build, n, threads, kernel),
                count,
            )
            case = f"matmul n={n} threads={threads}"
            yield Comparison(case, f"OpenBLAS {name}", pairs, as_rate(2 * n**3, "GFLOP/s"), least)
