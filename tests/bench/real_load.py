"""Frames at a fixed rate beside MLPerf's LoadGen, and `streams = "max"` beside trying each number.

LoadGen has no fixed rate: its Server scenario draws Poisson arrivals. So its single stream is held
back, after each result, until the camera's next frame. It then times an inference from the moment
of waking, where boardbench times it from the frame's arrival, and counts the rate itself.
"""

import json
import math
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from against_litert import IMAGE, MODEL, find, peer
from comparison import (
    ALL_THREADS,
    BenchError,
    Comparison,
    Pairs,
    alternate,
    as_milliseconds,
    output_of,
)

FRAMES_FOR_P99 = 1000
SMALL_MODEL = "mobilenet_v1_0.25_128_quant.tflite"
# As in the adapter's search.
TRIAL_FRAMES, MOST_DROPPED = 200, 0.01
RUNTIMES = Path(__file__).resolve().with_name("runtimes")
# By back end: as many as its median time would allow.
AIMED_STREAMS = {"steady": 20, "litert": 28}


def our_round(build: Path, model: str, **keys: object) -> dict[str, Any]:
    """The adapter's own report, which has each frame's latency beside its service time."""
    keys = {"backend": "litert"} | keys
    keys |= {"model": str(find(model)), "input": str(find(IMAGE)), "profile": False}
    with tempfile.TemporaryDirectory() as folder:
        suite, python, report = (Path(folder, name) for name in ("suite.toml", "python", "report"))
        suite.write_text(
            '[[case]]\nworkload = "inference"\n'
            + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
        )
        python.write_text(f'#!/bin/sh\n"{sys.executable}" "$@" 3>{report}\ncat {report} >&3\n')
        python.chmod(0o755)
        output_of(
            [build / "bin/boardbench", "run", suite, "--out", folder, "--lab", folder],
            env=os.environ
            | {"BOARDBENCH_PYTHON": str(python), "BOARDBENCH_RUNTIMES": str(RUNTIMES)},
        )
        found: dict[str, Any] = json.loads(report.read_text())
    if "streams" not in found:
        raise BenchError(found["reason"])
    return found


def paced(build: Path, model: str, interval: float, frames: int, **keys: object) -> dict[str, Any]:
    return our_round(
        build, model, interval=f"{interval}s", duration=f"{frames * interval:.3f}s", **keys
    )


def p99(values: list[float]) -> float:
    return sorted(values)[math.ceil(0.99 * len(values)) - 1]


def own_delays(report: dict[str, Any], interval: float) -> list[float]:
    """From arrival to the start, for frames that found the model free."""
    latencies, services = report["streams"][0]["latencies_s"], report["samples_s"]
    return [
        latency - service
        for before, latency, service in zip([0, *latencies], latencies, services, strict=False)
        if before < interval
    ]


def as_fps(seconds: float) -> str:
    return f"{1 / seconds:.2f} fps"


def compare_at_a_rate(build: Path) -> Iterator[Comparison]:
    service = peer("loop", 1)
    interval = round(2 * service, 3)
    periods, delays = Pairs([], []), []

    def ours() -> float:
        report = paced(build, MODEL, interval, FRAMES_FOR_P99)
        periods.ours.append(1 / report["metrics"]["stream_fps"])
        delays.extend(own_delays(report, interval))
        return p99(report["streams"][0]["latencies_s"])

    def theirs() -> float:
        period, tail = paced_peer(interval, FRAMES_FOR_P99)
        periods.peer.append(period)
        return tail

    case, name = f"A frame every {1e3 * interval:g} ms", "MLPerf LoadGen, held to the rate"
    tails = alternate(ours, theirs, 9)
    yield Comparison(case, name, periods, as_fps, 0.95, 1.05)
    yield Comparison("  its p99", name, tails, as_milliseconds, 0.95, 1.05)
    each = len(delays) // 9
    own = [p99(delays[at * each : (at + 1) * each]) for at in range(9)]
    yield Comparison("  pacing's p99", "1 ms", Pairs(own, [1e-3] * 9), as_milliseconds, 1)

    short = round(0.6 * service, 4)
    rates = alternate(
        lambda: 1 / paced(build, MODEL, short, 400)["metrics"]["stream_fps"],
        lambda: paced_peer(short, 400)[0],
        15,
    )
    yield Comparison(f"A frame every {1e3 * short:g} ms", name, rates, as_fps, 0.95, 1.05)


def paced_peer(interval: float, frames: int) -> tuple[float, float]:
    """The mean time between results, and the p99."""
    script = Path(__file__).with_name("litert_peer.py")
    words: list[str | Path] = [find(MODEL), find(IMAGE), str(frames * interval), str(interval)]
    period, tail, _ = output_of([sys.executable, script, "paced", *words]).split()[-3:]
    return float(period), float(tail)


def one_at_a_time(build: Path, backend: str, interval: float) -> int:
    count = 0
    while True:
        streams = paced(
            build, SMALL_MODEL, interval, TRIAL_FRAMES, streams=count + 1, backend=backend
        )["streams"]
        if any(each["dropped"] > MOST_DROPPED * each["frames"] for each in streams):
            return count
        count += 1


def search_meets_targets(build: Path, backend: str, attempts: int = 3) -> bool:
    """The exhaustive search is charged only its frames, as if it loaded its instances for free."""
    service = statistics.median(paced(build, SMALL_MODEL, 0.01, 100, backend=backend)["samples_s"])
    at_once = ALL_THREADS if backend == "litert" else 1
    interval = round(AIMED_STREAMS[backend] * service / at_once, 3)
    print(f"\n{SMALL_MODEL} on {backend}, a frame every {1e3 * interval:g} ms")
    gaps, shares = [], []
    for _ in range(attempts):
        start = time.monotonic()
        keys = {"interval": f"{interval}s", "streams": "max", "min_rounds": 1, "max_rounds": 1}
        found = our_round(build, SMALL_MODEL, backend=backend, **keys)["metrics"]["max_streams"]
        took = time.monotonic() - start
        most = one_at_a_time(build, backend, interval)
        theirs = (most + 1) * TRIAL_FRAMES * interval
        print(f"max: {found} in {took:.1f} s; one at a time: {most} in {theirs:.1f} s", flush=True)
        gaps.append(abs(found - most))
        shares += [took / theirs] * (most >= 16)
    met = statistics.median(gaps) <= 1 and bool(shares) and statistics.median(shares) <= 1 / 3
    print("Within one, in a third of the time at 16 or more:", "met" if met else "MISSED")
    return met
