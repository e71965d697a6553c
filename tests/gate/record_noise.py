"""Adds one run of unchanged code to a recording of this machine's noise.

Call it a dozen times or more, minutes or days apart. The gate's simulations are fitted to it.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

# The twins' rounds are as long as those of any case with a budget of 20 s.
SUITE = """
precision = "0%"

[[case]]
name = "old"
workload = "linreg"
backend = "cpu"
budget = "20s"
max_rounds = 10

[[case]]
name = "new"
against = "old"
workload = "linreg"
backend = "cpu"
budget = "20s"
max_rounds = 10

[[case]]
name = "memory"
workload = "vector_add"
backend = "cpu"
budget = "2s"
max_rounds = 10
"""


def microseconds(seconds: float) -> str:
    return f"{seconds * 1e6:.5g}"


def measure(program: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "suite.toml").write_text(SUITE)
        command = [str(program.resolve()), "run", "suite.toml", "--json", "--lab", "lab"]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=True)
    run: dict[str, Any] = json.loads(done.stdout)
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boardbench", type=Path)
    parser.add_argument("--to", type=Path, default=Path(__file__).with_name("noise.csv"))
    arguments = parser.parse_args()
    run = measure(arguments.boardbench)
    with arguments.to.open("a") as recording:
        if recording.tell() == 0:
            print("run,case,round_us,reference_us", file=recording)
        for result in run["results"]:
            for one in result["rounds"]:
                median = microseconds(statistics.median(one["samples_s"]))
                reference = one.get("reference_kernel_s")
                cells = [median, microseconds(reference) if reference else ""]
                print(run["run_id"][:15], result["name"], *cells, sep=",", file=recording)


if __name__ == "__main__":
    main()
