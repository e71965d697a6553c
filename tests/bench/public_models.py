"""Runs the listed public models that a folder has, soundly and with faults in the runtime.

Exits with 1 if a target is missed. Needs a Python with LiteRT, ONNX Runtime, onnx and Pillow.
"""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from comparison import BenchError
from public_model_list import SIDES, Model, find, listed
from public_model_runs import TIMEOUT_SECONDS, environment, run_as_told, run_once
from public_model_summary import Outcome, report

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared/data"
IMAGE_ENDINGS = (".bmp", ".jpeg", ".jpg", ".png")


def probe(path: Path, *words: str, wrapped: bool = False) -> dict[str, Any]:
    try:
        done = subprocess.run(
            [sys.executable, str(Path(__file__).with_name("bare_probe.py")), str(path), *words],
            env=environment("" if wrapped else None),
            capture_output=True,
            text=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return {"error": f"no answer in {TIMEOUT_SECONDS} s"}
    if done.returncode < 0:
        return {"error": f"the runtime ended with signal {-done.returncode}"}
    if done.returncode > 0:
        raise BenchError(f"the bare runtime could not be tried: {done.stderr[-500:]}")
    found: dict[str, Any] = json.loads(done.stdout.splitlines()[-1])
    return found


def photographs(folder: Path) -> list[str]:
    return [str(path) for path in sorted(folder.glob("*")) if path.suffix in IMAGE_ENDINGS][:4]


def try_model(model: Model, path: Path, folder: Path, how: argparse.Namespace) -> Iterator[Outcome]:
    outcome = partial(Outcome, model.file, model.side)
    if error := probe(path).get("error"):
        yield outcome("", "not-bare", error)
        return
    programs = how.bin.resolve()
    sound = run_as_told(programs, path, folder)
    yield outcome("", sound.outcome, sound.reason, sound.options)
    if how.no_faults:
        return
    if not sound.is_ok():
        yield outcome("all", "unplanted", "the sound run is not ok, so a fault would show nothing")
        return

    words = ["--faults", "--signature", sound.options.get("signature", sound.signature)]
    words += ["--choice", str(int(model.sha256[:8], 16)), *["--every-output"] * how.every_output]
    truth = probe(path, *words, "--photographs", *photographs(how.photographs), wrapped=True)
    if "error" in truth:
        yield outcome("all", "unplanted", truth["error"])
    elif not truth["deterministic"]:
        yield outcome("all", "random")
    for fault, changes in truth.get("changes", {}).items():
        if changes:
            run = run_once(programs, path, folder, sound.options, fault)
            yield outcome(fault, run.outcome, run.reason, run.options)
        else:
            yield outcome(fault, "harmless")


def measure(how: argparse.Namespace) -> bool:
    wanted = [
        model
        for model in listed()
        if how.side in (None, model.side) and any(text in model.file for text in how.name or [""])
    ]
    found = find(wanted, how.models)
    if not found:
        print(
            f"public-models: skipped: {how.models} has none of the {len(wanted)} models wanted; "
            "download them from the addresses in tests/bench/public_models.tsv, and give --models"
        )
        return True
    if not (how.bin / "boardbench").is_file():
        raise BenchError(f"{how.bin} has no boardbench; `./dev build` makes it")
    print(
        f"Found {len(found)} of {len(wanted)} public models, "
        f"and {len(photographs(how.photographs))} photographs",
        flush=True,
    )

    outcomes = []
    if how.record and how.record.exists():
        outcomes = [Outcome(**json.loads(line)) for line in how.record.read_text().splitlines()]
    names = {model.file for model in found}
    outcomes = [each for each in outcomes if each.model in names]
    left = [model for model in found if all(each.model != model.file for each in outcomes)]
    deadline = time.monotonic() + how.stop_after
    for done, model in enumerate(left):
        if done and time.monotonic() > deadline:
            print(f"Stopped with {len(left) - done} models to go")
            return False
        with tempfile.TemporaryDirectory() as folder:
            new = list(try_model(model, found[model], Path(folder), how))
        outcomes += new
        # A model's lines go together, so that an interrupted one is tried again whole.
        if how.record:
            with how.record.open("a") as record:
                record.write("".join(json.dumps(asdict(each)) + "\n" for each in new))
    return report(outcomes)


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--bin", type=Path, default=ROOT / "build/bin", help="the folder with boardbench")
    add("--models", type=Path, default=os.environ.get("BOARDBENCH_MODELS") or DATA)
    add("--photographs", type=Path, default=DATA / "images", help="a folder, to judge faults on")
    add("--side", choices=SIDES)
    add("--name", action="append", help="only files whose listed name has this; may be repeated")
    add("--no-faults", action="store_true", help="only see which models run")
    add("--every-output", action="store_true", help="zero each in turn, not one by the digest")
    add("--record", type=Path, help="gets a JSON line for each outcome; its models are not rerun")
    add("--stop-after", type=float, default=math.inf, help="seconds, after which no model starts")
    return parser.parse_args(words)


def meets_targets(build: Path, models: Path | None) -> bool:
    return measure(parse([f"--bin={build / 'bin'}", *([f"--models={models}"] if models else [])]))


if __name__ == "__main__":
    try:
        sys.exit(int(not measure(parse(sys.argv[1:]))))
    except BenchError as error:
        sys.exit(f"public-models: not measured: {error}")
