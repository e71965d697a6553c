"""The models of public_models.tsv, and which of them a folder has."""

import csv
import hashlib
from dataclasses import dataclass
from pathlib import Path

SIDES = ("design", "held-out")
ENDINGS = (".tflite", ".onnx", ".ort")


@dataclass(frozen=True)
class Model:
    file: str
    address: str
    sha256: str
    kind: str
    # Those held out were collected after the check's bars were chosen.
    side: str


def listed() -> list[Model]:
    with Path(__file__).with_name("public_models.tsv").open(newline="") as table:
        return [Model(**row) for row in csv.DictReader(table, delimiter="\t")]


def find(models: list[Model], folder: Path) -> dict[Model, Path]:
    """By digest, under any name and in any subfolder."""
    paths = {}
    for path in sorted(folder.rglob("*")):
        if path.suffix in ENDINGS and path.is_file():
            with path.open("rb") as file:
                paths[hashlib.file_digest(file, "sha256").hexdigest()] = path.resolve()
    return {model: paths[model.sha256] for model in models if model.sha256 in paths}
