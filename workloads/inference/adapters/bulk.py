"""The two steps that touch every number of a large output.

They take NumPy only if the runtime has loaded it, since TensorRT's boards may lack one that works.
"""

import sys
from itertools import compress, count
from typing import List

from adapters.tensors import Output


def places_above(output: Output, floor: float, start: int, step: int = 1) -> List[int]:
    """Of every `step`th value from `start` on, those above `floor`, counted from 0."""
    limit = float(floor / output.scale + output.zero_point if output.scale else floor)
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return list(compress(count(), map(limit.__lt__, output.stored()[start::step])))
    values = numpy.frombuffer(output.data, output.type)[start::step].astype("float64")
    return list(numpy.flatnonzero(values > limit).tolist())


def best_channels(output: Output, channels: int, planar: bool) -> bytes:
    """For each pixel, the first of its highest channels."""
    numpy = sys.modules.get("numpy")
    if numpy is not None:
        values = numpy.frombuffer(output.data, output.type)
        grid = values.reshape(channels, -1).T if planar else values.reshape(-1, channels)
        return bytes(grid.argmax(1).astype("uint8").tobytes())
    stored = output.stored()
    area = len(stored) // channels
    planes = [
        stored[channel * area : (channel + 1) * area] if planar else stored[channel::channels]
        for channel in range(channels)
    ]
    return bytes(pixel.index(max(pixel)) for pixel in zip(*planes))
