"""Measures boardbench beside its peers, and says which targets it meets.

Exits with 1 if a comparison could not be made, or if a whole interval misses its target.
"""

import argparse
import math
import statistics
import sys
from pathlib import Path

import against_blas
import against_cuda
import against_google_benchmark
import against_home_made
import against_layers
import against_likwid
import against_litert
import against_no_telemetry
import against_tensorflow
import deploy_time
import gate_live
import idle_agent
import lab_page
import language_models
import large_file
import layer_times
import many_agents
import many_files
import many_images
import neon_model
import overhead
import public_models
import real_load
import report_scale
import slow_core
import store_scale
from comparison import BenchError, Comparison

PEERS = {
    "blas": against_blas.compare,
    "neon-model": neon_model.compare,
    "narrow-model": neon_model.compare_narrow,
    "narrow-layers": against_layers.compare,
    "slow-core": slow_core.compare,
    "likwid": against_likwid.compare,
    "tensorflow": against_tensorflow.compare,
    "invoke-loop": against_litert.compare_with_loop,
    "loadgen": against_litert.compare_with_loadgen,
    "fixed-rate": real_load.compare_at_a_rate,
    "llama-bench": language_models.compare,
    "profile": layer_times.compare,
    "deploy": deploy_time.compare,
    "google-benchmark": against_google_benchmark.compare,
    "cuda": against_cuda.compare,
    "no-telemetry": against_no_telemetry.compare,
    "idle": idle_agent.compare,
    "overhead": overhead.compare,
    "home-made": against_home_made.compare,
    "many-agents": many_agents.compare,
    "many-files": many_files.compare,
    "many-images": many_images.compare,
    "large-file": large_file.compare,
    "report": report_scale.compare,
    "store": store_scale.compare,
    "serve-runs": lab_page.compare_runs,
    "serve-boards": lab_page.compare_memory,
    "serve-visitors": lab_page.compare_calls,
}
# These print tables of their own.
OTHERS = ("gate", "public-models", "layers", "max-streams", "llm-check")

ROW = "{:<24} {:<37} {:>14} {:>14}  {:<26} {:<12} {}"
HEADINGS = ("Case", "Peer", "Ours", "Peer's", "Speed ratio (95%)", "Target", "Verdict")


def ratio_text(ratio: float) -> str:
    return f"{ratio:.0f}" if ratio >= 100 else f"{ratio:.3f}"


def row(comparison: Comparison) -> str:
    pairs = comparison.pairs
    low, high = pairs.interval()
    bounded = math.isfinite(comparison.most)
    verdict = "met" if comparison.met() else "MISSED"
    return ROW.format(
        comparison.case,
        comparison.peer,
        comparison.describe(statistics.median(pairs.ours)),
        comparison.describe(statistics.median(pairs.peer)),
        f"{ratio_text(pairs.ratio())} ({ratio_text(low)} to {ratio_text(high)})",
        f"{comparison.least:g} to {comparison.most:g}" if bounded else f">= {comparison.least:g}",
        verdict if comparison.settled() else f"{verdict}, within noise",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help="from `cmake --preset bench`")
    parser.add_argument("--only", choices=[*PEERS, *OTHERS], help="this part alone")
    parser.add_argument("--attempts", type=int, default=10, help="of the gate, 2 minutes each")
    parser.add_argument("--models", type=Path, help="a folder with those of public_models.tsv")
    arguments = parser.parse_args()

    build = arguments.build.resolve()
    if arguments.only not in OTHERS:
        print(ROW.format(*HEADINGS))
    failed = False
    for name in [arguments.only] if arguments.only else [*PEERS, *OTHERS]:
        try:
            if name == "gate":
                failed |= not gate_live.measure(build, arguments.attempts)
                continue
            if name == "public-models":
                failed |= not public_models.meets_targets(build, arguments.models)
                continue
            if name == "max-streams":
                for backend in real_load.AIMED_STREAMS:
                    failed |= not real_load.search_meets_targets(build, backend)
                continue
            if name == "llm-check":
                failed |= not language_models.check_is_right(build)
                continue
            if name == "layers":
                failed |= not layer_times.meets_targets(build, arguments.models)
                continue
            for comparison in PEERS[name](build):
                print(row(comparison), flush=True)
                failed |= comparison.settled() and not comparison.met()
        except BenchError as error:
            print(f"{name}: not measured: {error}", flush=True)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
