"""What `serve` costs as runs, boards and visitors grow."""

import json
import re
import sys
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from comparison import BenchError, Comparison, Pairs, alternate, as_milliseconds
from many_agents import start_agents
from report_scale import SHAPE, megabytes, store_made_up_run
from store_scale import FEW, MANY, fill_few_and_many

BOARDS = 200
MOST_BYTES = 150e6
CASE_COUNTS = (25, 50, 100)
# Those that need most memory.
DOWNLOADS = ("csv", "csv-samples", "json", "prometheus")
VISITORS = 50
ROUNDS = 6
# Of the server's calls to one board.
INTERVAL_S = 5


@contextmanager
def new_lab(build: Path) -> Iterator[Any]:
    sys.path.append(str(Path(__file__).parents[1] / "e2e"))
    from harness import Lab

    with tempfile.TemporaryDirectory(dir=build) as name, Lab(Path(name)) as lab:
        yield lab


def seconds_for(page: Any, path: str) -> float:
    begin = time.perf_counter()
    page.get(path)
    return time.perf_counter() - begin


def compare_runs(build: Path) -> Iterator[Comparison]:
    with new_lab(build) as lab:
        from serving import serve

        case_id = fill_few_and_many(build / "bin/boardbench", lab.root)
        # {0} is the latest run, and {1} the one before it.
        pages = {
            "boards": "/",
            "runs": "/runs",
            "search by case": "/runs?q=vector_add",
            "vain search": "/runs?q=nothing",
            "a report": "/runs/{0}",
            "a download": "/runs/{0}?format=csv",
            "history": "/history",
            "one case": f"/history?case={case_id}",
            "compare": "/compare?old={1}&new={0}",
            "metrics": "/metrics",
        }
        with ExitStack() as stack:
            sides = [
                (stack.enter_context(serve(lab, "--lab", lab.root / name)), count)
                for name, count in [("many", MANY), ("few", FEW)]
            ]
            for name, path in pages.items():
                many, few = (
                    partial(seconds_for, page, path.format(f"copy-{n - 1}", f"copy-{n - 2}"))
                    for page, n in sides
                )
                yield Comparison(
                    name,
                    f"the same with {FEW} runs, not {MANY:,}",
                    alternate(many, few, 101),
                    as_milliseconds,
                    least=0.5,
                )


def peak_bytes(page: Any) -> float:
    status = Path(f"/proc/{page.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024


def await_boards(page: Any) -> None:
    from harness import wait_until

    def all_up() -> bool:
        metrics = page.get("/metrics").text
        return len(re.findall(r"^boardbench_board_up\{.*\} 1$", metrics, re.M)) == BOARDS

    wait_until(all_up, "every board to answer")


def store_run_of(build: Path, lab: Any, cases: int) -> str:
    store_made_up_run(build, lab.root, [*SHAPE, f"cases={cases}", f"seed={cases}"])
    return str(json.loads(lab.call("runs", "--json").stdout)["runs"][0]["run_id"])


def compare_memory(build: Path) -> Iterator[Comparison]:
    """Real agents hold a run that is not collected, and made-up ones are stored."""
    with new_lab(build) as lab, ExitStack() as stack:
        from serving import serve

        start_agents(build, lab.root, stack, BOARDS)
        case = (
            '[[case]]\nworkload = "vector_add"\nbackend = "cpu"\nmax_rounds = 6\nbudget = "1ms"\n'
        )
        suite = lab.write("suite.toml", f"{case}n = {list(range(1000, 1010))}\n")
        stored = {cases: store_run_of(build, lab, cases) for cases in CASE_COUNTS}
        detached = lab.call("run", suite, "--detach").stdout.strip()
        looks = ["/", f"/runs/{detached}", "/runs", "/history", "/metrics"] * VISITORS
        peaks: dict[str, list[float]] = defaultdict(list)
        for _ in range(ROUNDS):
            with serve(lab) as page, ThreadPoolExecutor(VISITORS) as visitors:
                await_boards(page)
                list(visitors.map(page.get, looks))
                peaks["pages"].append(peak_bytes(page))
                for cases, run in stored.items():
                    reports = [f"/runs/{run}", f"/compare?old={run}&new={run}"]
                    reports += [f"/runs/{run}?format={kind}" for kind in DOWNLOADS]
                    list(visitors.map(partial(page.get, method="HEAD"), reports + looks))
                    peaks[f"reports of {cases} cases"].append(peak_bytes(page))
    for what, own in peaks.items():
        limits = Pairs(own, [MOST_BYTES] * ROUNDS)
        yield Comparison(f"{BOARDS} boards, {what}", "the limit", limits, megabytes, least=1)


def compare_calls(build: Path) -> Iterator[Comparison]:
    """A relay counts all that a real agent is asked while it runs a job."""
    with new_lab(build) as lab:
        from harness import ENDLESS_SUITE, wait_until
        from relay import Relay
        from serving import serve

        calls: list[str] = []

        def count(message: Any) -> None:
            if message.DESCRIPTOR.name.endswith("Request"):
                calls.append(message.DESCRIPTOR.name)

        Relay(lab, lab.add_agent("board"), count)
        run = lab.call("run", lab.write("suite.toml", ENDLESS_SUITE), "--detach").stdout.strip()

        def keep_open(over: threading.Event) -> None:
            while not over.wait(1):
                for path in ("/", f"/runs/{run}?view=progress", "/metrics"):
                    page.get(path)

        def calls_with(visitors: int) -> float:
            # Midway between two calls, so that no window gains one by its edge.
            before = len(calls)
            wait_until(lambda: len(calls) > before, "a call")
            time.sleep(INTERVAL_S / 2)
            before, over = len(calls), threading.Event()
            with ThreadPoolExecutor(visitors) as pool:
                looks = pool.map(keep_open, [over] * visitors)
                time.sleep(3 * INTERVAL_S)
                counted = len(calls) - before
                over.set()
                list(looks)
            if counted == 0:
                raise BenchError("the board was not asked")
            return counted

        with serve(lab) as page:
            pairs = alternate(partial(calls_with, VISITORS), partial(calls_with, 1), ROUNDS)
    yield Comparison(f"{VISITORS} pages open", "one page", pairs, "{:.0f} calls".format, least=1)
