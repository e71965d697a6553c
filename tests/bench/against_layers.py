"""peak_flops in int8 and fp16 beside large real layers on the same core. None may be faster."""

import importlib.util
import os
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ours
from comparison import Comparison, alternate, as_rate, output_of

PEER = Path(__file__).with_name("layer_peer.py")
PAIRS = 7
CHAINS, STEPS = 393_216, 1024
# LiteRT's Python has no switch for arithmetic in fp16.
RUNTIMES = {"int8": ["litert", "onnxruntime", "openvino"], "fp16": ["onnxruntime", "openvino"]}


def our_seconds(build: Path, dtype: str) -> float:
    """For one operation, at best, as a model's layers are held against it."""
    report = ours.run_round(build, "peak_flops", n=CHAINS, steps=STEPS, threads=1, dtype=dtype)
    return float(min(report["samples_s"])) / (2 * CHAINS * STEPS)


def peer_seconds(*arguments: str) -> float:
    return float(output_of([sys.executable, PEER, "time", *arguments]).split()[-1])


def compare_in(build: Path, dtype: str, folder: str) -> Iterator[Comparison]:
    try:
        our_seconds(build, dtype)
    except ours.UnsupportedError as error:
        print(f"{dtype} is left out: {error}", flush=True)
        return
    layers = output_of([sys.executable, PEER, "make", folder, dtype]).splitlines()[-1].split()
    for runtime in RUNTIMES[dtype]:
        if runtime == "openvino" and importlib.util.find_spec(runtime) is None:
            print("OpenVINO is left out, as it is not installed.", flush=True)
            continue
        for layer in layers:
            peer = partial(peer_seconds, folder, dtype, layer, runtime)
            pairs = alternate(partial(our_seconds, build, dtype), peer, PAIRS)
            case = f"peak_flops {dtype}"
            yield Comparison(case, f"{runtime}, {layer}", pairs, as_rate(1, "GOP/s"), least=1.0)


def compare(build: Path) -> Iterator[Comparison]:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        for dtype in RUNTIMES:
            with tempfile.TemporaryDirectory() as folder:
                yield from compare_in(build, dtype, folder)
    finally:
        os.sched_setaffinity(0, allowed)
