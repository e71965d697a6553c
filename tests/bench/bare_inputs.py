"""Inputs for a model that nothing is known of: noise, and photographs if it takes images."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from bare_runtimes import Feed, Input
from PIL import Image
from public_model_runs import LINES

IMAGE_SIDE = 128
FLOAT_RANGES = ((0, 1), (-1, 1), (0, 8))


def shape_of(spec: Input, inputs: list[Input], length: int) -> list[int]:
    batches = {each.shape[0] for each in inputs if each.shape} - {None}

    def size(axis: int, given: int | str | None) -> int:
        if isinstance(given, int):
            return given
        if axis == 0 or given in batches:
            return 1
        if len(spec.shape) == 4:
            return IMAGE_SIDE
        return length if given or axis == len(spec.shape) - 1 else 1

    return [size(axis, given) for axis, given in enumerate(spec.shape)]


def noise(spec: Input, shape: list[int], turn: int, length: int, ids: int, random: Any) -> Any:
    if spec.dtype.kind in "OSU":
        lines = [LINES[(turn + index) % len(LINES)] for index in range(math.prod(shape))]
        return np.array(lines, spec.dtype).reshape(shape)
    fixed = {"sr": 16000, "speed": 1, "attention_mask": 1, "token_type_ids": 0}
    if spec.name in fixed or "length" in spec.name:
        return np.full(shape, fixed.get(spec.name, length), spec.dtype)
    if spec.dtype.kind == "f":
        values = random.uniform(*FLOAT_RANGES[turn % len(FLOAT_RANGES)], shape)
    elif spec.dtype.kind == "b":
        values = random.integers(0, 2, shape)
    elif spec.dtype.itemsize <= 2:
        limits = np.iinfo(spec.dtype)
        values = random.integers(limits.min, limits.max + 1, shape)
    else:
        values = random.integers(1 if math.prod(shape) == 1 else 0, ids, shape)
    return np.asarray(values, spec.dtype)


def photograph(path: Path, like: Any) -> Any:
    """None if `like` is no batch of images."""
    if like.ndim != 4 or (like.dtype.kind != "f" and like.dtype.itemsize != 1):
        return None
    planar = like.shape[3] not in (1, 3)
    height, width, channels = (*like.shape[2:], like.shape[1]) if planar else like.shape[1:]
    if channels not in (1, 3) or min(height, width) < 16:
        return None
    with Image.open(path) as image:
        resized = image.convert("RGB" if channels == 3 else "L").resize((width, height))
    pixels = np.asarray(resized, np.float32).reshape(height, width, channels)
    pixels = pixels / 255 if like.dtype.kind == "f" else pixels + np.iinfo(like.dtype).min
    pixels = pixels.transpose(2, 0, 1) if planar else pixels
    return np.ascontiguousarray(np.broadcast_to(pixels, like.shape), like.dtype)


def make_feeds(
    inputs: list[Input], count: int, length: int, ids: int, photographs: list[Path]
) -> list[Feed]:
    """`length` is for dynamic sizes, and wide integers stay below `ids`."""
    random = np.random.default_rng(0)
    feeds = [
        {s.name: noise(s, shape_of(s, inputs, length), turn, length, ids, random) for s in inputs}
        for turn in range(count)
    ]
    for path in photographs:
        images = {name: photograph(path, like) for name, like in feeds[0].items()}
        if images := {name: image for name, image in images.items() if image is not None}:
            feeds.append(feeds[0] | images)
    return feeds
