"""IDX files of bytes, as MNIST has them, plain or gzipped."""

from __future__ import annotations

import gzip
import math
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from models_errors import BadInputError

UNSIGNED_BYTES = b"\0\0\x08"


def read_idx(path: Path, rank: int, what: str) -> Any:
    try:
        data = path.read_bytes()
        if data.startswith(b"\x1f\x8b"):
            data = gzip.decompress(data)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BadInputError(f"{path} is cut short or damaged; download it again") from error
    except OSError as error:
        raise BadInputError(f"cannot read {path}: {error.strerror}") from error
    start = 4 + 4 * rank
    if not data.startswith(UNSIGNED_BYTES + bytes([rank])) or len(data) < start:
        raise BadInputError(
            f"{path} is not an IDX file of {what}; see whether two files are swapped"
        )
    shape = struct.unpack(f">{rank}I", data[4:start])
    if len(data) - start != math.prod(shape):
        raise BadInputError(
            f"{path} should hold {math.prod(shape)} bytes of {what}, and holds "
            f"{len(data) - start}; download it again"
        )
    if len(data) == start:
        raise BadInputError(f"{path} holds no {what}")
    return np.frombuffer(data, np.uint8, offset=start).reshape(shape)


def write_idx(path: Path, values: Any) -> None:
    header = UNSIGNED_BYTES + struct.pack(f">B{values.ndim}I", values.ndim, *values.shape)
    path.write_bytes(header + values.tobytes())
