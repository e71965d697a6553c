"""Renders a stored run of 200 devices by 100 cases in each format, and opens its page.

The run is made up, with as many samples as a budget of 2 s gives. Each format is written to a
pipe, so no disk's speed is in the figures.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from comparison import BenchError, Comparison, Pairs, output_of

SHAPE = ["devices=200", "cases=100", "round_s=0.067", "failures"]
# Those that have every sample are as large as the run. JSON is held against the page.
SUMMARIES = ["html", "text", "md", "csv", "junit", "gbench"]
WHOLE = ["json", "csv-samples"]
LIMIT_S = 3.0
LIMIT_MEMORY_BYTES = 500e6
LIMIT_PAGE_BYTES = 15e6
ROUNDS = 6


def seconds_and_peak_bytes(command: list[str | Path], code: int = 0) -> tuple[float, float]:
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        while process.stdout.read(1 << 20):
            pass
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != code:
        raise BenchError(f"{command[1]} ended with {process.returncode}")
    return time.monotonic() - start, usage.ru_maxrss * 1024


def megabytes(count: float) -> str:
    return f"{count / 1e6:.1f} MB"


def against(
    case: str,
    figures: list[float],
    limit: float,
    describe: Callable[[float], str],
    least: float = 1,
) -> Comparison:
    peer = "the limit" if least else "the page's limit, for scale"
    return Comparison(case, peer, Pairs(figures, [limit] * ROUNDS), describe, least=least)


def store_made_up_run(build: Path, folder: Path, shape: list[str]) -> None:
    """In the folder's `lab`."""
    with (folder / "results.json").open("wb") as file:
        maker = build / "tests/make_up_run"
        if not maker.exists() or subprocess.call([maker, "json", *shape], stdout=file) != 0:
            raise BenchError(f"{maker} made no run; `./dev bench` builds it")
    output_of([build / "bin/boardbench", "import", folder, "--lab", folder / "lab"])
    (folder / "results.json").unlink()


def compare(build: Path) -> Iterator[Comparison]:
    sys.path.append(str(Path(__file__).parents[1] / "e2e"))
    import browser
    from large_runs import adopt_imported_runs

    seconds = "{:.2f} s".format
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        program, lab = build / "bin/boardbench", ["--lab", str(folder / "lab")]
        store_made_up_run(build, folder, SHAPE)

        runs: dict[str, list[tuple[float, float]]] = {kind: [] for kind in SUMMARIES + WHOLE}
        for _ in range(ROUNDS):
            for kind, own in runs.items():
                own.append(seconds_and_peak_bytes([program, "report", "--format", kind, *lab]))
        beside = Pairs([run[0] for run in runs["json"]], [run[0] for run in runs["html"]])
        yield Comparison("json, time", "the page", beside, seconds, least=1)
        for kind, own in runs.items():
            times, peaks = [run[0] for run in own], [run[1] for run in own]
            yield against(f"{kind}, time", times, LIMIT_S, seconds, least=int(kind in SUMMARIES))
            yield against(f"{kind}, memory", peaks, LIMIT_MEMORY_BYTES, megabytes)

        # `resume` of a complete run does what `run` does once it has measured.
        adopt_imported_runs(folder / "lab")
        others: dict[str, list[str | Path]] = {
            "end of a run": ["resume", "--out", folder],
            "compare": ["compare", "latest", "latest"],
        }
        for what, arguments in others.items():
            # The run has failures, for which both exit with 1.
            command: list[str | Path] = [program, *arguments, *lab]
            peaks = [seconds_and_peak_bytes(command, code=1)[1] for _ in range(ROUNDS)]
            yield against(f"{what}, memory", peaks, LIMIT_MEMORY_BYTES, megabytes)

        page = folder / "report.html"
        output_of([program, "report", "--out", page, *lab])
        yield against("page, size", [page.stat().st_size] * ROUNDS, LIMIT_PAGE_BYTES, megabytes)
        if browser.WHY_NO_BROWSER:
            raise BenchError(browser.WHY_NO_BROWSER)
        times = [browser.seconds_to_open(page) for _ in range(ROUNDS)]
        yield against("page, opening", times, LIMIT_S, seconds)
