"""The default linreg beside the same training in TensorFlow's graph mode."""

import importlib.util
import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import ours
from comparison import BenchError, Comparison, alternate, as_milliseconds


def compare(build: Path) -> Iterator[Comparison]:
    if importlib.util.find_spec("tensorflow") is None:
        raise BenchError("TensorFlow is not installed; `./dev bench` installs it")
    fit = ours.run_round(build, "linreg")["metrics"]
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("tensorflow_peer.py")],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"TF_CPP_MIN_LOG_LEVEL": "3", "CUDA_VISIBLE_DEVICES": ""},
    ) as peer:

        def train() -> float:
            assert peer.stdin is not None and peer.stdout is not None
            print(file=peer.stdin, flush=True)
            answer = peer.stdout.readline().split()
            if not answer:
                raise BenchError("TensorFlow ended early")
            seconds, weight, bias = map(float, answer)
            if max(abs(weight - fit["w0"]), abs(bias - fit["b"])) > 1e-4:
                raise BenchError(f"TensorFlow ended at {weight} and {bias}, boardbench at {fit}")
            return seconds

        # Its start-up must be over before anything is timed.
        train()
        pairs = alternate(partial(ours.median_seconds, build, "linreg"), train, count=6)
    yield Comparison("linreg", "TensorFlow graph mode", pairs, as_milliseconds, least=500)
