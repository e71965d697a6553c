"""bandwidth and peak_flops beside likwid-bench."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ours
from comparison import THREAD_COUNTS, BenchError, Comparison, alternate, as_rate, fastest, output_of

# likwid-bench's names for the instruction sets that the runner reports.
SUFFIXES = {"avx512": "avx512_fma", "avx2": "avx_fma", "sse2": "sse", "neon": "neon"}


@dataclass(frozen=True)
class Probe:
    workload: str
    params: dict[str, float]
    # Bytes or floating-point operations in one operation of ours.
    amount: float
    unit: str
    families: list[str]
    rate_label: str
    # The working set is shared by the threads, or each thread has one.
    shared_kb: int = 0
    kb_per_thread: int = 0


PROBES = [
    # Both count 12 bytes for each float, and neither the read that precedes a cached store.
    Probe(
        "bandwidth",
        {"n": 16_000_000},
        12 * 16_000_000,
        "GB/s",
        ["stream_sp", "stream_sp_mem"],
        "MByte/s",
        shared_kb=192_000,
    ),
    Probe(
        "peak_flops",
        {"n": 393_216, "steps": 1024},
        2 * 393_216 * 1024,
        "GFLOP/s",
        ["peakflops_sp"],
        "MFlops/s",
        kb_per_thread=16,
    ),
]


def peer_seconds(probe: Probe, threads: int, kernel: str) -> float:
    """The time that one operation of ours would take at the kernel's rate."""
    kilobytes = probe.shared_kb + probe.kb_per_thread * threads
    iterations = 50 if probe.shared_kb else 300_000
    group = f"N:{kilobytes}kB:{threads}"
    # The runner asks for huge pages, so the peer gets them too.
    env = os.environ | {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
    text = output_of(["likwid-bench", "-t", kernel, "-W", group, "-i", str(iterations)], env)
    rate = re.search(rf"^{probe.rate_label}:\s+([0-9.]+)", text, re.MULTILINE)
    if rate is None:
        raise BenchError(f"likwid-bench printed no {probe.rate_label} for {kernel}")
    return probe.amount / (float(rate[1]) * 1e6)


def candidates(probe: Probe, isa: str) -> list[str]:
    """The kernels that do the same work at the same width, with and without FMA."""
    listed = [line.split()[0] for line in output_of(["likwid-bench", "-a"]).splitlines() if line]
    suffixes = sorted({SUFFIXES[isa], SUFFIXES[isa].removesuffix("_fma")})
    names = [f"{family}_{suffix}" for family in probe.families for suffix in suffixes]
    return [name for name in names if name in listed] or probe.families[:1]


def compare(build: Path) -> Iterator[Comparison]:
    isa = ours.run_round(build, "vector_add", n=1)["details"]["isa"]
    for probe in PROBES:
        for threads in THREAD_COUNTS:
            kernel = fastest(candidates(probe, isa), partial(peer_seconds, probe, threads), tries=1)
            pairs = alternate(
                partial(
                    ours.median_seconds, build, probe.workload, threads=threads, **probe.params
                ),
                partial(peer_seconds, probe, threads, kernel),
                count=9,
            )
            case = f"{probe.workload} threads={threads}"
            rate = as_rate(probe.amount, probe.unit)
            yield Comparison(case, f"likwid-bench {kernel}", pairs, rate, least=0.90)
