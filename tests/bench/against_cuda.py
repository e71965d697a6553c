"""On a real GPU: matmul beside cuBLAS called directly, and vector_add beside a copy."""

import statistics
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ours
from comparison import Comparison, alternate, as_rate, output_of

PAIRS = 9
MATRIX_SIZES = [1024, 2048]
# Far beyond any GPU's cache, and within a 2 GB Nano.
VECTOR_SIZE = 24_000_000


def our_seconds(build: Path, workload: str, n: int) -> float:
    return float(statistics.median(ours.run_round(build, workload, "cuda", n=n)["samples_s"]))


def peer_seconds(*arguments: object) -> float:
    script = Path(__file__).with_name("cuda_peer.py")
    command = [sys.executable, script, ours.SAMPLING_SECONDS, *arguments]
    return float(output_of(list(map(str, command))))


def compare(build: Path) -> Iterator[Comparison]:
    try:
        details = ours.run_round(build, "matmul", "cuda", n=16)["details"]
    except ours.UnsupportedError as error:
        print(f"cuda: skipped: {error}")
        return
    if details["gpu"].startswith("stand-in"):
        print("cuda: skipped: the stand-in driver's times are no GPU's")
        return

    # A copy reads and writes each byte, so half as many make the same traffic.
    traffic = 12 * VECTOR_SIZE
    pairs = alternate(
        partial(our_seconds, build, "vector_add", VECTOR_SIZE),
        partial(peer_seconds, "copy", traffic // 2),
        PAIRS,
    )
    peer = f"copy on {details['gpu']}"
    yield Comparison("vector_add cuda", peer, pairs, as_rate(traffic, "GB/s"), 0.90)

    if "fallback" in details:
        print(f"cuda: matmul skipped: {details['fallback']}")
        return
    major = details["kernel"].removeprefix("cublas ").partition(".")[0]
    for n in MATRIX_SIZES:
        pairs = alternate(
            partial(our_seconds, build, "matmul", n),
            partial(peer_seconds, "sgemm", n, major),
            PAIRS,
        )
        rate = as_rate(2 * n**3, "GFLOP/s")
        yield Comparison(f"matmul cuda n={n}", details["kernel"], pairs, rate, 0.97, 1.03)
