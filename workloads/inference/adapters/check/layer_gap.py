"""How far one layer's values lie from the reference's, given the same inputs."""

import importlib
import math
from enum import IntEnum

from adapters.check.cuts import Layer
from adapters.tensors import Output

# Of a layer's size, for doubt and for a fault.
EXACT, HALF, LOOSE = (0.003, 0.02), (0.03, 0.2), (0.1, 0.9)
# Libraries approximate exp and its like to this.
NEGLIGIBLE = 1e-6
# Beyond a layer's grain, for chance.
SPARE_SHARE, SPARE_VALUES = 0.05, 3


class Rating(IntEnum):
    SOUND = 0
    # It differs, but its values are too small to tell anything by.
    UNKNOWN = 1
    DOUBTFUL = 2
    WRONG = 3


class Gap:
    """Summed over the inputs. A runtime that can be cut brings NumPy."""

    def __init__(self, layer: Layer, example: Output, in_fp16: bool) -> None:
        self.layer = layer
        self.name = example.name
        is_narrow = example.type in ("int8", "uint8")
        self.in_steps = is_narrow and not layer.is_loose
        is_loose = layer.is_loose or example.type not in ("float32", "float16")
        self.bars = LOOSE if is_loose else HALF if in_fp16 or example.type == "float16" else EXACT
        # A tie may go either way.
        self.is_choice = example.is_discrete and not is_narrow
        self.step = int(is_narrow or example.scale > 0)
        self.unit = example.scale or 1.0
        self.count = self.moved = 0
        self.worst = self.errors = self.sizes = 0.0

    def add(self, ours: Output, theirs: Output) -> None:
        numpy = importlib.import_module("numpy")
        a, b = (
            numpy.frombuffer(each.data, each.type).astype("f8") - each.zero_point
            for each in (ours, theirs)
        )
        # Masks are made of infinities. One that reaches an output is found there.
        finite = numpy.isfinite(a) & numpy.isfinite(b)
        a, b = a[finite], b[finite]
        gaps = abs(a - b)
        self.count += a.size
        self.moved += int(numpy.count_nonzero(gaps))
        self.worst = max(self.worst, float(gaps.max()) if a.size else 0)
        self.errors += float(numpy.square(numpy.maximum(gaps - self.step, 0)).sum())
        self.sizes += float(numpy.square(b).sum())

    @property
    def share(self) -> float:
        return math.sqrt(self.errors / self.sizes) if self.sizes else float(self.errors > 0)

    def _is_shifted(self) -> bool:
        """More values have moved than rounding explains, as by a zero point a little off."""
        return self.moved > SPARE_VALUES + (self.layer.grain + SPARE_SHARE) * self.count

    def rating(self) -> Rating:
        if self.in_steps:
            steps = self.worst + self._is_shifted()
            doubtful, wrong = steps > 1, steps > 2
        else:
            doubtful, wrong = (self.share > bar for bar in self.bars)
        if not doubtful:
            return Rating.SOUND
        if self.worst * self.unit < NEGLIGIBLE:
            return Rating.UNKNOWN
        return Rating.WRONG if wrong and not self.is_choice else Rating.DOUBTFUL

    def describe(self) -> str:
        if not self.in_steps:
            how_far = f"by {100 * self.share:.3g}%"
        elif self.worst > 1:
            how_far = f"by up to {self.worst:.0f} steps"
        else:
            how_far = f"by a step in {self.moved} of {self.count} values"
        # Converters join the names of all that they fuse.
        name = self.name.split(";")[0]
        return f'from the same inputs, the layer "{name}" differs from the reference\'s {how_far}'
