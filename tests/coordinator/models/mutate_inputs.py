"""Feeds damaged files to the readers of `boardbench models`, in the current folder.

Each must give finite values of the right shape, or an error in words.
"""

import gzip
import random
from pathlib import Path

import numpy as np
from models_calibration import read_calibration
from models_errors import BadInputError
from models_idx import write_idx
from PIL import Image

SHAPE = (4, 4, 1)
TRIES = 200


def samples() -> list[Path]:
    pixels = np.arange(48, dtype=np.uint8).reshape(3, 4, 4)
    write_idx(Path("idx"), pixels)
    Path("idx.gz").write_bytes(gzip.compress(Path("idx").read_bytes(), mtime=0))
    np.save("values.npy", pixels.astype(np.float32))
    Image.fromarray(pixels[0]).save("image.png")
    return [Path(name) for name in ("idx", "idx.gz", "values.npy", "image.png")]


def is_accepted(path: Path) -> bool:
    try:
        values = read_calibration(path, SHAPE, "unit", count=10)
    except BadInputError as error:
        assert path.name in str(error)
        return False
    assert values.shape[1:] == SHAPE and len(values) > 0 and np.isfinite(values).all()
    return True


def main() -> None:
    chance = random.Random(1)
    for path in samples():
        assert is_accepted(path)
        sound = path.read_bytes()
        accepted = 0
        for _ in range(TRIES):
            at = chance.randrange(len(sound))
            rest = chance.choice([sound[at + 1 :], sound[at + 1 :], sound[at:], b""])
            path.write_bytes(sound[:at] + chance.randbytes(1) + rest)
            accepted += is_accepted(path)
        assert accepted < TRIES


if __name__ == "__main__":
    main()
