"""A segmenter's mask, from its outputs."""

from functools import reduce
from operator import itemgetter, mul
from typing import List, Sequence

from adapters.answers import Mask, Misread, are_probabilities, items_of
from adapters.bulk import best_channels
from adapters.protocol import Json
from adapters.tensors import Output

WHITE_IS_ONE = bytes([*range(255), 1])


def _stored_classes(output: Output, area: int) -> bytes:
    lowest_bytes = output.data[:: len(output.data) // area]
    if len(output.data) - output.data.count(0) != area - lowest_bytes.count(0):
        raise Misread("the model gives a pixel a class outside 0 to 255; leave `labels` out")
    return lowest_bytes.translate(WHITE_IS_ONE)


def _classes_of_one_channel(output: Output, area: int) -> bytes:
    """It holds the class, or else the probability or the logit of class 1."""
    if output.is_discrete:
        return _stored_classes(output, area)
    values = output.values()
    least, most = min(values), max(values)
    if least >= 0 and most <= 255 and not any(value % 1 for value in values):
        return bytes(map(int, values)).translate(WHITE_IS_ONE)
    threshold = 0.5 if least >= 0 and most <= 1.01 else 0.0
    return bytes(map(threshold.__lt__, values))


def _size_of(head: Json, output: Output) -> Sequence[int]:
    shape = output.shape
    size = shape[1:3] if len(shape) == 4 and not head["planar"] else shape[-2:]
    if len(size) != 2 or not 0 < size[0] * size[1] * head["channels"] == reduce(mul, shape):
        raise Misread(f"the model gave no mask, but {shape}; leave `labels` out")
    return size


def read_masks(head: Json, outputs: List[Output], batch: int) -> List[Mask]:
    """For each input of the batch."""
    masks = []
    for item in items_of(outputs, head["output"], batch):
        height, width = _size_of(head, item)
        if head["channels"] == 1:
            classes = _classes_of_one_channel(item, height * width)
        else:
            classes = best_channels(item, head["channels"], head["planar"])
        masks.append(Mask(height, width, classes))
    return masks


def may_be_a_picture(head: Json, outputs: List[Output], batch: int) -> bool:
    """A model that denoises, colours or gauges depth gives one, in the shape of a mask."""
    output = items_of(outputs, head["output"], batch)[0]
    _size_of(head, output)
    stored, channels = output.stored(), head["channels"]
    if channels == 3:
        pixel = stored[:: len(stored) // 3] if head["planar"] else stored[:3]
        return not are_probabilities(pixel, output)
    if channels > 1 or output.is_discrete:
        return False
    values = output.values()
    return (min(values) < 0 or max(values) > 1.01) and any(value % 1 for value in values)


def _nearest(count: int, start: int, length: int, whole: int, pixels: int) -> List[int]:
    """Of `pixels` across `whole`, those under `count` even steps through a part of it."""
    return [
        (2 * count * start + (2 * step + 1) * length) * pixels // (2 * count * whole)
        for step in range(count)
    ]


def resampled(mask: Mask, head: Json, window: Sequence[int], height: int, width: int) -> bytes:
    """The part of it that lies on a window of the model's input, by the nearest pixels."""
    top, left, window_height, window_width = window
    rows = _nearest(height, top, window_height, head["height"], mask.height)
    columns = _nearest(width, left, window_width, head["width"], mask.width)
    # Given one column, itemgetter would return no tuple.
    pick = itemgetter(*columns, 0)
    lines = {
        row: bytes(pick(mask.classes[row * mask.width : (row + 1) * mask.width]))[:-1]
        for row in set(rows)
    }
    return b"".join(lines[row] for row in rows)
