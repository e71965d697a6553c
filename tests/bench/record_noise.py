"""Adds four runs of unchanged code to the recordings that the gate's trials replay.

Each recording gets a run on an idle core and one beside a neighbour. Call it ten times or more,
over hours. Choose methods on design.csv alone, and quote held_out.csv alone.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from shared_machine import keep_to_one_core, neighbour, write_script

# A reference of 0 was not timed.
HEADER = "run,case,neighbour,round_us,cpu_us,preemptions,reference_us,charged_ms"


def cases(folder: Path, model: Path, steps: int) -> dict[str, str]:
    """A script's rounds are single runs, so that they can be replayed either way."""
    command = json.dumps([*write_script(folder), str(steps)])
    return {
        "native": 'workload = "linreg"\nbackend = "cpu"',
        "script": f'workload = "command"\ncommand = {command}\nruns = 1\nbudget = "7s"',
        "model": f'workload = "inference"\nbackend = "litert"\nmodel = "{model.resolve()}"',
    }


def rows(program: Path, folder: Path, name: str, case: str, disturbed: bool) -> Iterator[str]:
    (folder / "suite.toml").write_text(f'precision = "0%"\n[[case]]\n{case}\n')
    command = [str(program.resolve()), "run", "suite.toml", "--json", "--lab", "lab"]
    with neighbour(disturbed):
        run = json.loads(
            subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
        )
    for one in run["results"][0]["rounds"]:
        figures = (
            1e6 * statistics.median(one["samples_s"]),
            1e6 * one["cpu_s"],
            one.get("preemptions", 0),
            1e6 * one.get("reference_kernel_s", 0),
            1e3 * one["charged_s"],
        )
        cells = ",".join(f"{figure:.6g}" for figure in figures)
        yield f"{run['run_id'][:15]},{name},{int(disturbed)},{cells}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boardbench", type=Path)
    parser.add_argument("model", type=Path, help="a .tflite file")
    parser.add_argument("steps", type=int, help="of the script; the same each time")
    parser.add_argument("--to", type=Path, default=Path(__file__).parents[1] / "reports/gate/noise")
    arguments = parser.parse_args()
    keep_to_one_core()
    for disturbed in (False, True):
        for half in ("design", "held_out"):
            with (
                tempfile.TemporaryDirectory() as name,
                open(arguments.to / f"{half}.csv", "a") as to,
            ):
                if to.tell() == 0:
                    print(HEADER, file=to)
                for case in cases(Path(name), arguments.model, arguments.steps).items():
                    to.writelines(rows(arguments.boardbench, Path(name), *case, disturbed))


if __name__ == "__main__":
    main()
