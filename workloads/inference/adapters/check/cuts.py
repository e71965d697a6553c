"""What a format of model must offer, for its layers to be checked one by one."""

from abc import ABC, abstractmethod
from typing import List, NamedTuple

from adapters.protocol import Json
from adapters.tensors import Output


class Layer(NamedTuple):
    # The number of the tap that it writes, and the output where the reference writes instead.
    tap: int
    twin: Json
    # Sound kernels may differ by more than rounding.
    is_loose: bool = False
    # The most of its values that two sound ways of rounding make differ.
    grain: float = 1.0


class Apart(NamedTuple):
    """A model that takes the taps as further inputs, and works out each from those before it."""

    model: bytes
    layers: List[Layer]
    # No operator or output is left out.
    is_whole: bool


class Cuts(ABC):
    """Two rewritings of a model. Neither changes an operator or a weight."""

    # The tensors at the cuts, in the order computed, and described as a form's outputs are.
    taps: List[Json]

    @abstractmethod
    def tapped(self) -> bytes:
        """The model, with `taps` as further outputs."""

    @abstractmethod
    def apart(self, seen: List[Output]) -> Apart:
        """`seen` has an example of each tap."""
