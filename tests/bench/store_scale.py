"""`runs`, `report` and `compare` with 1,000 runs stored, beside the same with 100."""

import json
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from comparison import Comparison, alternate, as_milliseconds, output_of

FEW, MANY = 100, 1000
# Small runs are the hard case: little else hides what grows with their number.
SUITE = """
budget = "50ms"

[[case]]
workload = "vector_add"
backend = "cpu"
n = [1000, 2000, 4000, 8000]
"""
COMMANDS = [["runs"], ["report", "--format", "html"], ["compare", "latest~1", "latest"]]


def seconds(program: Path, lab: Path, arguments: list[str]) -> float:
    begin = time.perf_counter()
    output_of([program, *arguments, "--lab", lab])
    return time.perf_counter() - begin


def fill(program: Path, lab: Path, results: str, count: int) -> None:
    """Stores copies of one real run, an hour apart."""
    run = json.loads(results)
    copy = lab.with_suffix(".json")
    for number in range(count):
        dates = {key: run[key] + 3600 * number for key in ("started_unix_s", "finished_unix_s")}
        copy.write_text(json.dumps(run | dates).replace(run["run_id"], f"copy-{number}"))
        output_of([program, "import", copy, "--lab", lab])


def fill_few_and_many(program: Path, folder: Path) -> str:
    """Makes two labs of those names, and returns the id of one of their cases."""
    (folder / "suite.toml").write_text(SUITE)
    where: list[str | Path] = ["--lab", folder / "source", "--out", folder]
    results = output_of([program, "run", folder / "suite.toml", "--json", *where])
    fill(program, folder / "few", results, FEW)
    fill(program, folder / "many", results, MANY)
    return str(json.loads(results)["results"][0]["case_id"])


def compare(build: Path) -> Iterator[Comparison]:
    program = build / "bin/boardbench"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        fill_few_and_many(program, folder)
        for command in COMMANDS:
            pairs = alternate(
                partial(seconds, program, folder / "many", command),
                partial(seconds, program, folder / "few", command),
                31,
            )
            case = f"{command[0]}, {MANY:,} runs"
            yield Comparison(case, f"the same with {FEW} runs", pairs, as_milliseconds, least=0.5)
