"""Runs clang-tidy on source files, a top-level folder at a time in one translation unit.

Much of clang-tidy's time goes to the library headers that the files have in common. Files of
different folders cannot clash, as each folder has a namespace. Tests share one, and programs each
have a main(), so those stay in the units that CMake made.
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
KEPT_FLAG = re.compile(r"-(I|isystem|D|std=|m|include(?!.*cmake_pch))")


@dataclass
class Unit:
    flags: dict[str, None] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)


def make_units(files: list[Path], build: Path) -> list[Unit]:
    # A file that is built once for each instruction set is checked as the last of them.
    builds: dict[Path, tuple[Path, list[str]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(re.sub(r" (-isystem|-include) ", r" \1", entry["command"]))
        compiled = Path(entry["file"])
        is_unity = compiled.parent.name == "Unity"
        for source in INCLUDED.findall(compiled.read_text()) if is_unity else [compiled]:
            builds[Path(source).resolve()] = (compiled, list(filter(KEPT_FLAG.match, words)))
    units: dict[str | Path, Unit] = {}
    for file in files:
        if file not in builds:
            sys.exit(f"{file} is in no CMake target, so it cannot be checked")
        compiled, flags = builds[file]
        top = file.relative_to(ROOT).parts[0]
        is_apart = top in ("tests", "deploy") or file.stem.endswith(("main", "kernels"))
        unit = units.setdefault(compiled if is_apart else top, Unit())
        unit.flags |= dict.fromkeys(flags)
        unit.files.append(file)
    return sorted(units.values(), key=lambda unit: -len(unit.files))


def findings(unit: Unit) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as source:
        source.writelines(f'#include "{file}"  // NOLINT\n' for file in unit.files)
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
