"""Runs clang-tidy on source files, several at a time in one translation unit.

Nearly all of clang-tidy's time goes to the library headers that the files have in common, so a
batch costs little more than one file. A batch that does not compile, as when two files use one
private name, is halved until it does.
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
from functools import cache
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LARGEST_BATCH = 40

# The name that a line starting in column 0 defines, unless it is a member's.
DEFINITION = re.compile(
    r"^(?!namespace|TEST|static_assert)\w[^(={\n]*?(?<![:\w])(\w+)(?: final)?(?: :|\[| ?[(={])",
    re.M,
)
INCLUDED = re.compile(r'#include "(.*)"')
CLASH = re.compile(r".*\[clang-diagnostic-.*")
SPECIAL = re.compile(r" -(m|fPIC|fvisibility|include)")


@dataclass
class Batch:
    directory: Path
    flags: tuple[str, ...]
    files: list[Path] = field(default_factory=list)
    private: set[str] = field(default_factory=set)
    seen: set[str] = field(default_factory=set)


def read_commands(build: Path) -> dict[Path, list[tuple[str, ...]]]:
    """For each file, the flags of each of its builds."""
    commands: dict[Path, list[tuple[str, ...]]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = tuple(words[1 : words.index("-o")])
        file = Path(entry["file"])
        batched = INCLUDED.findall(file.read_text()) if file.parent.name == "batches" else [file]
        for source in batched:
            commands.setdefault((ROOT / source).resolve(), []).append(flags)
    return commands


@cache
def names_in(file: Path) -> frozenset[str]:
    return frozenset(DEFINITION.findall(file.read_text()))


@cache
def names_included_by(file: Path) -> frozenset[str]:
    headers = [ROOT / name for name in INCLUDED.findall(file.read_text())]
    return frozenset().union(*(names_in(h) | names_included_by(h) for h in headers if h.is_file()))


def share_flags(builds: dict[Path, tuple[str, ...]]) -> dict[Path, tuple[str, ...]]:
    """Gives all ordinary files the same flags, with every folder and macro of any of them."""
    ordinary = [file for file, flags in builds.items() if not SPECIAL.search(" ".join(flags))]
    shared = {
        flag: None
        for file in ordinary
        for before, word in pairwise(("", *builds[file]))
        if (flag := before + word if before == "-isystem" else word) != "-isystem"
        and flag.startswith(("-I", "-isystem", "-D", "-std="))
    }
    return builds | dict.fromkeys(ordinary, tuple(shared))


def make_batches(files: list[Path], build: Path) -> list[Batch]:
    commands = read_commands(build)
    for file in files:
        if file not in commands:
            sys.exit(f"{file} is in no CMake target, so it cannot be checked")
    batches: list[Batch] = []
    # A file that is built once for each instruction set is checked as the last of them.
    for file, flags in share_flags({file: commands[file][-1] for file in files}).items():
        private = names_in(file) - names_included_by(file)
        seen = names_in(file) | names_included_by(file)
        for batch in batches:
            clashes = private & batch.seen or seen & batch.private
            if batch.flags == flags and len(batch.files) < LARGEST_BATCH and not clashes:
                break
        else:
            batch = Batch(build, flags)
            batches.append(batch)
        batch.files.append(file)
        batch.private |= private
        batch.seen |= seen
    return sorted(batches, key=lambda batch: -len(batch.files))


def findings(batch: Batch, files: list[Path]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as unit:
        unit.writelines(f'#include "{file}"  // NOLINT\n' for file in files)
        unit.flush()
        source = str(files[0]) if len(files) == 1 else unit.name
        config = f"--config-file={ROOT / '.clang-tidy'}"
        done = subprocess.run(
            ["clang-tidy", "--quiet", config, source, "--", *batch.flags],
            cwd=batch.directory,
            capture_output=True,
            text=True,
        )
    if done.returncode == 0:
        return ""
    clashed = CLASH.search(done.stdout)
    if len(files) == 1 or not clashed:
        return done.stdout + done.stderr or f"clang-tidy failed on {files}\n"
    print(f"halving a batch: {clashed[0]}", file=sys.stderr)
    half = len(files) // 2
    return findings(batch, files[:half]) + findings(batch, files[half:])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()
    batches = make_batches([file.resolve() for file in arguments.files], arguments.build)
    failed = False
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for text in pool.map(lambda batch: findings(batch, batch.files), batches):
            print(text, end="", flush=True)
            failed = failed or bool(text)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
