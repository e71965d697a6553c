"""Runs clang-tidy on source files, in as few translation units as they can share.

Most of clang-tidy's time goes to the library headers that the files have in common. Files of
different folders cannot clash, as each folder has a namespace, and each file of tests is given one.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDED = re.compile(r'^#include "(.*)"', re.M)
MAIN = re.compile(r"^int main\(", re.M)
# Folders that include the same libraries. Two units of each kind keep two cores busy.
TOGETHER = [
    ("agent/", "coordinator/"),
    ("common/", "reports/", "workloads/"),
    ("tests/common/stats/", "tests/coordinator/tables/", "tests/reports/"),
    ("tests/agent/", "tests/common/", "tests/coordinator/", "tests/fuzz/", "tests/workloads/"),
]
# The stand-in defines what the product declares.
APART = "tests/workloads/cuda/"
KEPT_FLAG = re.compile(r"-(I|isystem|D|std=|m|include(?!.*cmake_pch))")


@dataclass
class Unit:
    flags: dict[str, None] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)


def make_units(files: list[Path], build: Path) -> list[Unit]:
    # A file that is built once for each instruction set is checked as the last of them.
    builds: dict[Path, tuple[Path, list[str]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        command = re.sub(r" -Xclang \S+", "", entry["command"])
        words = shlex.split(re.sub(r" (-isystem|-include) ", r" \1", command))
        compiled = Path(entry["file"])
        is_unity = compiled.parent.name == "Unity"
        for source in INCLUDED.findall(compiled.read_text()) if is_unity else [compiled]:
            builds[Path(source).resolve()] = (compiled, list(filter(KEPT_FLAG.match, words)))
    units: dict[tuple[str, ...] | Path, Unit] = {}
    have_main: set[tuple[str, ...]] = set()
    for file in files:
        if file not in builds:
            sys.exit(f"{file} is in no CMake target, so it cannot be checked")
        compiled, flags = builds[file]
        name = str(file.relative_to(ROOT))
        shared = next((folders for folders in TOGETHER if name.startswith(folders)), None)
        is_main = bool(MAIN.search(file.read_text()))
        apart = name.startswith(APART) or file.stem == "kernels"
        if not shared or apart or (is_main and shared in have_main):
            unit = units.setdefault(compiled, Unit())
        else:
            unit = units.setdefault(shared, Unit())
            have_main |= {shared} if is_main else set()
        unit.flags |= dict.fromkeys(flags)
        unit.files.append(file)
    return sorted(units.values(), key=lambda unit: -len(unit.files))


def inclusion(file: Path) -> str:
    line = f'#include "{file}"  // NOLINT\n'
    if not file.stem.endswith("_test") or "namespace boardbench {" not in file.read_text():
        return line
    headers = "".join(re.findall(r"^#include .*\n", file.read_text(), re.M))
    own = f"boardbench::{file.parent.name}_{file.stem}"
    return f"{headers}#define boardbench {own}\n{line}#undef boardbench\n"


def findings(unit: Unit) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as source:
        source.writelines(map(inclusion, unit.files))
        source.flush()
        config = f"--config-file={ROOT / '.clang-tidy'}"
        done = subprocess.run(
            ["clang-tidy", "--quiet", config, source.name, "--", *unit.flags],
            capture_output=True,
            text=True,
        )
    if done.returncode == 0:
        return ""
    return done.stdout + done.stderr or f"clang-tidy failed on {unit.files}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    units = make_units([file.resolve() for file in arguments.files], arguments.build)
    failed = False
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for text in pool.map(findings, units):
            print(text, end="", flush=True)
            failed = failed or bool(text)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
