"""The folder that a command fills, and the suite in it."""

from __future__ import annotations

import contextlib
import hashlib
import json
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from models_errors import BadInputError

SUITE = "suite.toml"
MARK = "# Written by `boardbench models`, which will overwrite it if run again."


def toml_value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def receipt(file: Path) -> str:
    """The suite's line for a file as it was written, so that a later call knows its own."""
    return f"# sha256 {hashlib.sha256(file.read_bytes()).hexdigest()} {toml_value(file.name)}"


class Output:
    """Files are made in `staging`, so that a failure leaves the folder as it was."""

    def __init__(self, folder: Path, staging: Path) -> None:
        self.folder = folder
        self.staging = staging
        self.lines = [MARK]
        # Files of an earlier call, made from other weights.
        self.outdated: list[str] = []

    def add_case(self, keys: Mapping[str, object], left_out: str = "") -> None:
        """With a reason in `left_out`, the case is written as a comment."""
        lines = ["[[case]]", *(f"{key} = {toml_value(value)}" for key, value in keys.items())]
        if left_out:
            lines = [f"# {line}" for line in [*left_out.splitlines(), *lines]]
        self.lines += ["", *lines]

    def publish(self) -> None:
        made = {file.name: receipt(file) for file in sorted(self.staging.iterdir())}
        suite = self.folder / SUITE
        earlier = suite.read_text("utf-8", "replace").splitlines() if suite.is_file() else []
        present = {file.name: file for file in self.folder.iterdir()}
        own = {
            name
            for name, file in present.items()
            if file.is_file()
            and (name in made or any(line.endswith(toml_value(name)) for line in earlier))
            and receipt(file) in [made.get(name), *earlier]
        }
        if foreign := sorted((made.keys() & present.keys()) - own):
            raise BadInputError(
                f"{present[foreign[0]]} is not as boardbench wrote it, and would be lost; "
                "move it away, or choose another --out"
            )
        for name in own.intersection(self.outdated):
            present[name].unlink()
        kept = [receipt(present[name]) for name in sorted(own - {*made, *self.outdated})]
        lines = [*self.lines, "", *made.values(), *kept]
        (self.staging / SUITE).write_text("\n".join(lines) + "\n", encoding="utf-8")
        for file in sorted(self.staging.iterdir()):
            print(file.replace(self.folder / file.name))
        print(f"Compare them with: boardbench run {shlex.quote(str(self.folder / SUITE))}")


@contextlib.contextmanager
def output_in(name: str) -> Iterator[Output]:
    folder = Path(name)
    suite = folder / SUITE
    if suite.is_file() and not suite.read_bytes().startswith(MARK.encode()):
        raise BadInputError(f"{suite} is your own, and would be overwritten; choose another --out")
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".new-", dir=folder))
    except OSError as error:
        raise BadInputError(
            f"cannot write in {folder}: {error.strerror}; choose another --out"
        ) from error
    try:
        output = Output(folder, staging)
        yield output
        output.publish()
    finally:
        shutil.rmtree(staging)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
