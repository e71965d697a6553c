"""A user's calibration data, as the values that the model takes."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
from models_errors import BadInputError, gist
from models_idx import read_idx
from PIL import Image, ImageOps

IMAGE_SUFFIXES = (".bmp", ".jpeg", ".jpg", ".png")


def normalized(pixels: Any, scheme: str) -> Any:
    """As the inference workload's key `normalize` does it."""
    if scheme in ("imagenet", "caffe") and pixels.shape[-1] != 3:
        raise BadInputError(f"--normalize {scheme} needs a model that takes three channels")
    schemes = {
        "raw": lambda p: p,
        "unit": lambda p: p / 255,
        "signed": lambda p: p / 127.5 - 1,
        "imagenet": lambda p: (p / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225),
        "caffe": lambda p: p[..., ::-1] - (103.939, 116.779, 123.68),
    }
    return schemes[scheme](pixels.astype(np.float32)).astype(np.float32)


def is_image_shape(shape: tuple[int, ...]) -> bool:
    """Without the batch."""
    return len(shape) == 2 or (len(shape) == 3 and shape[2] in (1, 3))


def spread(items: Any, count: int) -> Any:
    """From all over, since sets are often sorted by class."""
    return [items[i] for i in np.linspace(0, len(items) - 1, min(count, len(items)), dtype=int)]


def images_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path] if path.suffix.lower() in IMAGE_SUFFIXES else []
    return sorted(
        file
        for file in path.rglob("*")
        if file.suffix.lower() in IMAGE_SUFFIXES
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )


def open_image(path: Path) -> Any:
    try:
        with Image.open(path) as image:
            if image.mode.startswith("I"):
                return Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            return ImageOps.exif_transpose(image).convert("RGB")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise BadInputError(f"{path} is no readable image ({gist(error)}); take it out") from error


def fitted(image: Any, shape: tuple[int, ...]) -> Any:
    image = image.convert("RGB" if shape[2:] == (3,) else "L")
    return np.asarray(image.resize((shape[1], shape[0]), Image.Resampling.BILINEAR)).reshape(shape)


def open_array(path: Path) -> Any:
    try:
        array = np.load(path, mmap_mode="r", allow_pickle=False)
    # NumPy lets its tokenizer's errors through.
    except Exception as error:
        raise BadInputError(f"cannot read {path} as an .npy file: {gist(error)}") from error
    if not isinstance(array, np.ndarray):
        raise BadInputError(f"{path} is an archive of arrays; save one with numpy.save")
    return array


def holds_pixels(path: Path) -> bool:
    """Or else numbers that the model takes as they are."""
    arrays = [path] if path.suffix.lower() == ".npy" else []
    if path.is_dir() and not images_in(path):
        arrays = sorted(path.glob("*.npy"))
    return all(open_array(array).dtype == np.uint8 for array in arrays)


def read_array(path: Path, shape: tuple[int, ...], count: int) -> Any:
    array = open_array(path)
    if array.shape == shape:
        array = array[np.newaxis]
    if (
        array.size == 0
        or array.ndim == 0
        or array.shape[1:] not in (shape, shape[:-1])
        or array[0].size != np.prod(shape)
    ):
        raise BadInputError(
            f"{path} has the shape {array.shape}, but the model takes inputs of the shape {shape}"
        )
    chosen = np.stack(spread(array, count)).reshape(-1, *shape)
    if chosen.dtype.kind not in "fiu" or not np.isfinite(chosen).all():
        raise BadInputError(f"{path} must hold finite numbers")
    return chosen


def read_calibration(path: Path, shape: tuple[int, ...], scheme: str, count: int) -> Any:
    """Up to `count` inputs of `shape`. Bytes are pixels; other numbers are taken as they are."""
    if path.suffix.lower() == ".npy":
        array = read_array(path, shape, count)
        return normalized(array, scheme) if array.dtype == np.uint8 else array.astype(np.float32)
    if not is_image_shape(shape):
        raise BadInputError(f"an input of the shape {shape} is no image; calibrate with .npy")
    if files := images_in(path):
        images = (open_image(file) for file in spread(files, count))
    elif path.is_dir():
        raise BadInputError(f"{path} has no JPEG, PNG or BMP image")
    else:
        images = (Image.fromarray(rows) for rows in spread(read_idx(path, 3, "images"), count))
    return normalized(np.stack([fitted(image, shape) for image in images]), scheme)
