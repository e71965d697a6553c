"""What scoring a model costs, against a tenth as many labelled images."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from comparison import BenchError, Comparison, Pairs, alternate, output_of

FEW, MANY = 100, 1000
MOST_TIMES_THE_TIME = 11
# The images' names and boxes do take room.
MOST_TIMES_THE_MEMORY = 1.1
PAIRS = 6
SUITE = """max_rounds = 1
budget = "10ms"
[[case]]
workload = "inference"
backend = "onnxruntime"
model = "{kind}.onnx"
input = "images"
labels = "{kind}"
first_label = 0
count = {count}
"""


def peak_bytes_until_end(process: subprocess.Popen[bytes]) -> int:
    """Its own, where the kernel's account would have its parent's and its children's."""
    peak = 0
    while process.poll() is None:
        found = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) << 10 if found else peak
        time.sleep(0.01)
    return peak


def seconds_for(build: Path, folder: Path, kind: str, count: int, peaks: list[float]) -> float:
    suite = folder / "suite.toml"
    suite.write_text(SUITE.format(kind=kind, count=count))
    with tempfile.TemporaryDirectory() as lab:
        start = time.monotonic()
        with subprocess.Popen(
            [build / "bin/boardbench", "run", suite, "--out", lab, "--lab", lab],
            env=os.environ | {"BOARDBENCH_PYTHON": sys.executable},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            peaks.append(peak_bytes_until_end(process))
        seconds = time.monotonic() - start
        if process.returncode != 0:
            raise BenchError(f"the run with {kind} ended with {process.returncode}")
        (result,) = json.loads(Path(lab, "results.json").read_text())["results"]
    if result["metrics"].get("accuracy_inputs") != count:
        raise BenchError(f"not all of the {count} images with {kind} were scored")
    return seconds


def compare_on(build: Path, folder: Path, kind: str) -> Iterator[Comparison]:
    many: list[float] = []
    few: list[float] = []
    times = alternate(
        lambda: seconds_for(build, folder, kind, MANY, many),
        lambda: MOST_TIMES_THE_TIME * seconds_for(build, folder, kind, FEW, few),
        PAIRS,
    )
    case = f"{MANY} images, {kind}"
    peer = f"{MOST_TIMES_THE_TIME} times the run with {FEW}"
    yield Comparison(case, peer, times, lambda seconds: f"{seconds:.1f} s", least=1)
    peaks = Pairs(many, [MOST_TIMES_THE_MEMORY * peak for peak in few])
    peer = f"{MOST_TIMES_THE_MEMORY} times the peak memory with {FEW}"
    yield Comparison(case, peer, peaks, lambda size: f"{size / 2**20:.1f} MiB", least=1)


def compare(build: Path) -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        script = Path(__file__).with_name("make_labelled_images.py")
        output_of([sys.executable, script, folder, str(MANY)])
        for kind in ("boxes", "masks"):
            yield from compare_on(build, Path(folder), kind)
