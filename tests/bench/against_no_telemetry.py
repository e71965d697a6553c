"""An agent that records telemetry beside one that does not.

Both read a constructed AGX Xavier, which has the most sensor files. Those are ordinary files here,
so the time that a board's drivers take to answer is not in the figures.
"""

import json
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from agents import RunningAgent
from comparison import Comparison, Pairs, alternate, as_milliseconds, output_of

CASE = '[[case]]\nworkload = "peak_flops"\nbackend = "cpu"\nthreads = "all"\n'
# The longest round that a budget buys, and a run of the default length.
ONE_ROUND = 'budget = "1s"\nmax_rounds = 1\n' + CASE
DEFAULT_RUN = 'budget = "2s"\nprecision = "0%"\nmin_rounds = 12\nmax_rounds = 12\n' + CASE


def make_board(root: Path) -> None:
    script = f"import constructed_boards as c; c.Board(c.Path({str(root)!r}), 'agx-xavier-jp4')"
    environment = {"PYTHONPATH": str(Path(__file__).parents[1] / "e2e")}
    output_of([sys.executable, "-B", "-c", script], env=environment)
    for name in ("stat", "vmstat"):
        (root / "proc" / name).symlink_to(f"/proc/{name}")


def median_seconds(agent: RunningAgent, suite: Path) -> float:
    return float(json.loads(agent.run(suite, "--json"))["results"][0]["median_s"])


def share_of_a_core(agent: RunningAgent, suite: Path) -> float:
    start, used = time.monotonic(), agent.cpu_seconds()
    agent.run(suite)
    return (agent.cpu_seconds() - used) / (time.monotonic() - start)


def compare(build: Path) -> Iterator[Comparison]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        make_board(folder / "board")
        options = [f"--root={folder / 'board'}"]
        program = build / "bin/boardbench-agent"
        on = stack.enter_context(RunningAgent(build, program, folder / "on", options))
        off = stack.enter_context(
            RunningAgent(build, program, folder / "off", [*options, "--no-telemetry"])
        )
        suite = folder / "suite.toml"

        suite.write_text(DEFAULT_RUN)
        shares = alternate(
            partial(share_of_a_core, on, suite), partial(share_of_a_core, off, suite), 7
        )
        # As a ratio: what is left of a core with telemetry, over what is left without.
        left = Pairs(
            [1 / (1 - share) for share in shares.ours], [1 / (1 - share) for share in shares.peer]
        )
        yield Comparison(
            "agent's share of a core",
            "no telemetry",
            left,
            lambda inverse: f"{100 * (1 - 1 / inverse):.2f}%",
            least=0.995,
        )

        suite.write_text(ONE_ROUND)
        pairs = alternate(
            partial(median_seconds, on, suite), partial(median_seconds, off, suite), 41
        )
        yield Comparison(
            "median of peak_flops", "no telemetry", pairs, as_milliseconds, least=0.99, most=1.01
        )
