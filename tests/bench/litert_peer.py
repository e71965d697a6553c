"""A LiteRT model on one thread, timed without boardbench. Prints seconds and the top class.

Usage: litert_peer.py loop|loadgen MODEL IMAGE SECONDS
       litert_peer.py paced MODEL IMAGE SECONDS INTERVAL
"""

import json
import math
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


def single_stream(invoke: Callable[[], None], seconds: float, interval: float = 0) -> Any:
    """With `interval`, LoadGen cannot issue a query before the next frame has arrived."""
    import mlperf_loadgen as loadgen

    # When the first frame arrived, and the number of the last that was taken.
    began, frame = math.nan, -1

    def issue(queries: Sequence[Any]) -> None:
        nonlocal began, frame
        for query in queries:
            start = time.monotonic()
            invoke()
            loadgen.QuerySamplesComplete([loadgen.QuerySampleResponse(query.id, 0, 0)])
            if interval:
                began = start if frame < 0 else began
                frame = max(frame + 1, int((start - began) / interval))
                time.sleep(max(0, began + (frame + 1) * interval - time.monotonic()))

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
    return results


def p90_of_loadgen(invoke: Callable[[], None], seconds: float) -> float:
    """As measured: without the margin of its early stopping."""
    return float(single_stream(invoke, seconds)["result_90.00_percentile_latency_ns"]) / 1e9


def main(method: str, model: str, image: str, seconds: str, interval: str = "0") -> None:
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
    if method == "paced":
        results = single_stream(litert.invoke, float(seconds), float(interval))
        period = 1 / results["result_qps_with_loadgen_overhead"]
        print(period, results["result_99.00_percentile_latency_ns"] / 1e9, top)
        return
    measure = {"loop": median_of_loop, "loadgen": p90_of_loadgen}[method]
    print(measure(litert.invoke, float(seconds)), top)


if __name__ == "__main__":
    main(*sys.argv[1:])
