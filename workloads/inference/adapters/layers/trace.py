"""What a runtime's profiler saw."""

import time
from typing import Callable, List, NamedTuple, Optional

from adapters.layers import kinds
from adapters.layers.graph import Graph, Node

# A profiler stops after the first if it has the fewest inferences, and after the second anyway.
ENOUGH_S, LONGEST_S = 0.3, 3.0
FEWEST, MOST = 5, 200


class Step:
    """One layer, as the runtime ran it."""

    def __init__(self, name: str, op: str, ran_on: str = "cpu", precision: str = "") -> None:
        self.name, self.op, self.kind = name, op, kinds.kind_of(op)
        self.ran_on, self.precision = ran_on, precision
        # `op` says more than the model's own operator does, as "LayerNormalization" for a Mul.
        self.keeps_op = False
        # One for each inference.
        self.times_s: List[float] = []
        # The places in the graph of the operators that it stands for.
        self.nodes: List[int] = []
        # What the runtime itself says of its sizes, for where the graph is silent.
        self.own: Optional[Node] = None


class Trace(NamedTuple):
    method: str
    # As in Step.ran_on.
    asked_for: str
    steps: List[Step]
    graph: Graph
    # Whole inferences, while the steps were timed.
    inferences_s: List[float]
    # The back end whose probes give the limits where it ran, if any does.
    probed_on: str = ""


def repeat(
    infer: Callable[[], object],
    after: Callable[[], object] = lambda: None,
    most: int = MOST,
    enough_s: float = ENOUGH_S,
) -> List[float]:
    """The times of the inferences after the first, each of which `after` follows."""
    infer()
    times: List[float] = []
    began = time.monotonic()
    while True:
        start = time.monotonic()
        infer()
        times.append(time.monotonic() - start)
        after()
        spent_s = time.monotonic() - began
        if spent_s >= LONGEST_S or (
            len(times) >= FEWEST and (spent_s >= enough_s or len(times) >= most)
        ):
            return times
