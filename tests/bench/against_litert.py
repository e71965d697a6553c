"""MobileNet v2 through `boardbench run`, beside a bare invoke() loop and MLPerf's LoadGen.

Each turn of either side is a fresh process with the same LiteRT, image and length.
"""

import json
import math
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from comparison import BenchError, Comparison, Pairs, alternate, as_milliseconds, output_of

MODEL = "mobilenet_v2_1.0_224_quant.tflite"
IMAGE = "cat.bmp"
EGYPTIAN_CAT = 286
# Enough for a p90, with room for warm-up.
INFERENCES_FOR_P90 = 200


def find(name: str) -> Path:
    folder = Path(os.environ.get("BOARDBENCH_MODELS") or Path(__file__).parents[3] / "shared/data")
    for path in folder.rglob(name):
        return path.resolve()
    raise BenchError(
        f"{folder} lacks {name}; run `./dev models fetch --out DIR`, and set BOARDBENCH_MODELS=DIR"
    )


def ours(build: Path, seconds: float) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        suite = Path(folder, "suite.toml")
        suite.write_text(
            f'[[case]]\nworkload = "inference"\nbackend = "litert"\nduration = "{seconds}s"\n'
            f"model = {json.dumps(str(find(MODEL)))}\ninput = {json.dumps(str(find(IMAGE)))}\n"
        )
        report = output_of(
            [build / "bin/boardbench", "run", suite, "--json", "--out", folder, "--lab", folder],
            env=os.environ | {"BOARDBENCH_PYTHON": sys.executable},
        )
    result: dict[str, Any] = json.loads(report)["results"][0]
    if result["status"] != "ok" or result["metrics"]["top1"] != EGYPTIAN_CAT:
        raise BenchError(f"boardbench did not see the cat: {result.get('reason', 'another class')}")
    return result


def peer(method: str, seconds: float) -> float:
    script = Path(__file__).with_name("litert_peer.py")
    said = output_of([sys.executable, script, method, find(MODEL), find(IMAGE), str(seconds)])
    latency, top = said.split()[-2:]
    if int(top) != EGYPTIAN_CAT:
        raise BenchError(f"the peer took the cat for class {top}")
    return float(latency)


def side_by_side(build: Path, key: str, method: str, seconds: float, count: int) -> Pairs:
    def our_figure() -> float:
        result = ours(build, seconds)
        if result.get(key) is None:
            raise BenchError(f"too few inferences for {key}; try again on a quiet machine")
        return float(result[key])

    return alternate(our_figure, lambda: peer(method, seconds), count)


def compare_with_loop(build: Path) -> Iterator[Comparison]:
    pairs = side_by_side(build, "median_s", "loop", seconds=1, count=41)
    yield Comparison(
        "MobileNet v2 median", "bare invoke() loop", pairs, as_milliseconds, 0.98, 1.02
    )


def compare_with_loadgen(build: Path) -> Iterator[Comparison]:
    seconds = math.ceil(INFERENCES_FOR_P90 * peer("loop", 1))
    pairs = side_by_side(build, "p90_s", "loadgen", seconds, count=31)
    yield Comparison(
        "MobileNet v2 p90", "MLPerf LoadGen, single stream", pairs, as_milliseconds, 0.95, 1.05
    )
