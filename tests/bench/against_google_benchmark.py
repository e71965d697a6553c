"""The median that `boardbench run` reports beside Google Benchmark's, for one kernel."""

import json
import os
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from comparison import Comparison, alternate, as_milliseconds, output_of

# Short runs and many of them: the closer together a pair is, the less the machine drifts.
SUITE = """
budget = "300ms"

[[case]]
workload = "matmul"
backend = "cpu"
n = 256
"""


def our_seconds(build: Path, folder: Path) -> float:
    command = [str(build / "bin/boardbench"), "run", str(folder / "suite.toml"), "--json"]
    results = json.loads(output_of([*command, "--lab", folder / "lab", "--out", folder]))
    return float(results["results"][0]["median_s"])


def peer_seconds(build: Path) -> float:
    options = ["--benchmark_format=json", "--benchmark_min_time=0.001"]
    options += ["--benchmark_repetitions=250", "--benchmark_filter=Matmul256"]
    runs = json.loads(output_of([build / "bench/google_benchmark_peer", *options]))["benchmarks"]
    nanoseconds = [run["real_time"] for run in runs if run["run_type"] == "iteration"]
    return float(statistics.median(nanoseconds)) / 1e9


def compare(build: Path) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "suite.toml").write_text(SUITE)
        # Cores differ from moment to moment by more than 2%, so both sides get the same one.
        allowed = os.sched_getaffinity(0)
        os.sched_setaffinity(0, {max(allowed)})
        try:
            pairs = alternate(partial(our_seconds, build, folder), partial(peer_seconds, build), 61)
        finally:
            os.sched_setaffinity(0, allowed)
    yield Comparison(
        "median of matmul n=256", "Google Benchmark", pairs, as_milliseconds, least=0.98, most=1.02
    )
