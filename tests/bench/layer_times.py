"""What a profile costs, and whether its layers are right on public models."""

import functools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import public_model_list
from comparison import BenchError, Comparison, Pairs, as_milliseconds, output_of
from public_model_runs import environment

HERE = Path(__file__).resolve().parent
MOBILENET = HERE.parents[2] / "shared/data/tflite/mobilenet_v2_1.0_224_quant.tflite"
PAIRS, MOST_EXTRA_S = 24, 2.0
MODELS, SUM_WITHIN, TOP = 20, 0.15, 5
# Of the time of the profiler's own top five: near ties may swap places.
TOP_COVERS = 0.95
# A smaller model's layers are below the profilers' microsecond.
LEAST_BYTES = 200_000
TWIN_LUCK = 1.15

Json = dict[str, Any]


def run(build: Path, model: Path, **keys: object) -> Json:
    lines = [
        'budget = "1s"',
        "min_rounds = 3",
        "[[case]]",
        'workload = "inference"',
        f'model = "{model}"',
    ]
    lines += [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "suite.toml").write_text("\n".join(lines))
        command = [str(build / "bin/boardbench"), "run", "suite.toml", "--json", "--lab", "lab"]
        done = subprocess.run(command, cwd=folder, env=environment(None), capture_output=True)
    found: Json = json.loads(done.stdout or '{"results": []}')
    return found


def compare(build: Path) -> Iterator[Comparison]:
    if not MOBILENET.exists():
        raise BenchError(f"{MOBILENET} is missing")
    medians, lengths = Pairs([], []), Pairs([], [])
    for pair in range(PAIRS):
        for profile in (True, False)[:: 1 if pair % 2 else -1]:
            began = time.monotonic()
            (result,) = run(build, MOBILENET, profile=profile)["results"]
            if ("layers" in result) != profile:
                raise BenchError(f"profile = {profile} was not heeded")
            (lengths.ours if profile else lengths.peer).append(time.monotonic() - began)
            (medians.ours if profile else medians.peer).append(result["median_s"])
    yield Comparison(
        "MobileNet v2's median", "profile = false", medians, as_milliseconds, 0.99, 1.01
    )
    allowed = Pairs(lengths.ours, [seconds + MOST_EXTRA_S for seconds in lengths.peer])
    yield Comparison("its whole run", "profile = false, and 2 s", allowed, as_milliseconds, 1)


def top_of(times: list[float]) -> list[int]:
    return sorted(range(len(times)), key=lambda at: -times[at])[:TOP]


def against_own_profiler(result: Json, model: Path) -> tuple[int, float]:
    """How many of the top five are the same, and how much of the profiler's they cover."""
    peer = [sys.executable, str(HERE / "own_profilers.py"), result["backend"], str(model)]
    theirs = json.loads(output_of(peer))
    ours = [layer["time_s"] for layer in result["layers"]]
    if len(ours) != len(theirs):
        raise BenchError(f"{model.name} has {len(ours)} layers, and {len(theirs)} in the profiler")
    time_of = functools.partial(map, theirs.__getitem__)
    covered = sum(time_of(top_of(ours))) / sum(time_of(top_of(theirs)))
    return len(set(top_of(ours)) & set(top_of(theirs))), covered


def blames_a_twin(build: Path, model: Path) -> bool:
    """Real twins tie, and a tie is not explained. So the second is made surely slower."""
    twins = [run(build, model, min_rounds=1, max_rounds=1)["results"][0] for _ in "ab"]
    results = []
    for device, twin, factor in zip("ab", twins, (1, TWIN_LUCK), strict=True):
        rounds = [{"samples_s": [factor * twins[0]["median_s"]]}] * 30
        rounds[0] = rounds[0] | {"profile": twin["rounds"][0]["profile"]}
        results.append({"device": device, "case_id": "m", "status": "ok", "rounds": rounds})
    document = {"schema": 1, "run_id": "twins", "devices": [{"name": "a"}, {"name": "b"}]}
    cases = [{"case_id": "m", "task": {"name": "m", "precision": twins[0]["precision"]}}]
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(document | {"cases": cases, "results": results}, file)
        file.flush()
        report = output_of([build / "bin/boardbench", "report", file.name, "--format", "json"])
    (gap,) = [each for each in json.loads(report)["findings"] if each["kind"] == "layers"]
    return bool(gap["culprits"]) or any(row["stands_out"] for row in gap["layers"])


def meets_targets(build: Path, folder: Path | None) -> bool:
    if folder is None:
        raise BenchError("give --models a folder with the models of public_models.tsv")
    found = public_model_list.find(public_model_list.listed(), folder).values()
    sums, covers = [], []
    print(f"{'Model':<52} {'Runtime':<12} {'Median':>10}  Sum  Top five")
    models = [path for path in found if path.stat().st_size >= LEAST_BYTES][:MODELS]
    for model in models:
        own = "litert" if model.suffix == ".tflite" else "onnxruntime"
        for result in run(build, model, backend=[own, "openvino"])["results"]:
            row = f"{model.name[:52]:<52} {result['backend']:<12}"
            if "layers" not in result:
                print(row, result.get("layers_missing") or result["status"], flush=True)
                continue
            sums.append(result["profile"]["sum_s"] / result["median_s"])
            try:
                same, covered = against_own_profiler(result, model)
                covers.append(covered)
                top = f"{same} the same, covering {covered:.2f}"
            except BenchError as error:
                top = "not compared: " + str(error).splitlines()[-1][:80]
            median = as_milliseconds(result["median_s"])
            print(f"{row} {median:>10} {sums[-1]:.2f}  {top}", flush=True)
    if not covers:
        raise BenchError(f"{folder} has none of the models")
    near = sum(abs(each - 1) <= SUM_WITHIN for each in sums)
    agreed = sum(each >= TOP_COVERS for each in covers)
    middle = statistics.median(sums)
    print(f"Sums before fitting: median {middle:.2f}, {near} of {len(sums)} within 15%")
    print(f"Top five: {agreed} of {len(covers)} cover {TOP_COVERS} of the profiler's own")
    blamed = [model.name for model in models if blames_a_twin(build, model)]
    print(f"Twins: {len(blamed)} of {len(models)} get a culprit", *blamed)
    return agreed == len(covers) and not blamed
