"""A LiteRT model on one thread, timed without boardbench. Prints seconds and the top class.

Usage: litert_peer.py loop|loadgen MODEL IMAGE SECONDS
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from PIL import Image

WARM_UP_INFERENCES = 5


def median_of_loop(invoke: Callable[[], None], seconds: float) -> float:
    times = []
    over_at = time.perf_counter() + seconds
    while (start := time.perf_counter()) < over_at:
        invoke()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def p90_of_loadgen(invoke: Callable[[], None], seconds: float) -> float:
    """Of the single-stream scenario, as measured: without the margin of its early stopping."""
    import mlperf_loadgen as loadgen

    def issue(queries: Sequence[Any]) -> None:
        for query in queries:
            invoke()
            loadgen.QuerySamplesComplete([loadgen.QuerySampleResponse(query.id, 0, 0)])

    settings = loadgen.TestSettings()
    settings.scenario = loadgen.TestScenario.SingleStream
    settings.mode = loadgen.TestMode.PerformanceOnly
    settings.min_duration_ms = round(seconds * 1000)
    settings.min_query_count = 100
    system = loadgen.ConstructSUT(issue, lambda: None)
    samples = loadgen.ConstructQSL(1, 1, lambda _: None, lambda _: None)
    with tempfile.TemporaryDirectory() as folder:
        logging = loadgen.LogSettings()
        logging.log_output.outdir = folder
        logging.enable_trace = False
        loadgen.StartTestWithLogSettings(system, samples, settings, logging)
        lines = Path(folder, "mlperf_log_detail.txt").read_text().splitlines()
    loadgen.DestroyQSL(samples)
    loadgen.DestroySUT(system)
    entries = (json.loads(line.removeprefix(":::MLLOG")) for line in lines)
    results = {entry["key"]: entry["value"] for entry in entries}
    if results["result_validity"] != "VALID":
        sys.exit(f"LoadGen calls its run invalid: {results.get('result_invalid_reason')}")
    return float(results["result_90.00_percentile_latency_ns"]) / 1e9


def main(method: str, model: str, image: str, seconds: str) -> None:
    litert = Interpreter(model, num_threads=1)
    litert.allocate_tensors()
    (entry,), (result,) = litert.get_input_details(), litert.get_output_details()
    size = entry["shape"][2:0:-1]
    pixels = Image.open(image).convert("RGB").resize(size, Image.Resampling.BILINEAR)
    litert.set_tensor(entry["index"], np.asarray(pixels)[np.newaxis])
    litert.invoke()
    top = litert.get_tensor(result["index"]).argmax()
    for _ in range(WARM_UP_INFERENCES):
        litert.invoke()
    measure = {"loop": median_of_loop, "loadgen": p90_of_loadgen}[method]
    print(measure(litert.invoke, float(seconds)), top)


if __name__ == "__main__":
    main(*sys.argv[1:])
