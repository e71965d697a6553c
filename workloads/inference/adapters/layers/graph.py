"""A model's operators as its file has them, each with its operations and bytes."""

import functools
import heapq
import operator
import re
from typing import Dict, Hashable, Iterable, List, NamedTuple, Optional, Sequence

from adapters.layers import kinds


def product(sizes: Iterable[int]) -> int:
    return functools.reduce(operator.mul, sizes, 1)


class Tensor(NamedTuple):
    shape: Sequence[int]
    # Such as "float32", "float" or "u8".
    type: str

    @property
    def elements(self) -> int:
        return product(self.shape)

    @property
    def width(self) -> float:
        bits = re.search(r"\d+", self.type)
        return int(bits[0]) / 8 if bits else {"bool": 1, "double": 8}.get(self.type, 4)


def inner_size(left: Tensor, result: Tensor) -> int:
    """Of a matrix product, whose left side may be transposed."""
    is_turned = min(len(left.shape), len(result.shape)) > 1 and (
        left.shape[-1] == result.shape[-2] != left.shape[-2]
    )
    return left.shape[-2 if is_turned else -1]


def recurrent_products(data: Tensor, weights: Iterable[Tensor]) -> int:
    """Each step of a sequence meets every weight once."""
    return product(data.shape[:-1]) * sum(each.elements for each in weights)


class Node:
    def __init__(
        self, name: str, op: str, sources: Sequence[Hashable] = (), results: Sequence[Hashable] = ()
    ) -> None:
        """`sources` and `results` are whatever the file knows tensors by."""
        self.name, self.op, self.kind = name, op, kinds.kind_of(op)
        self.sources, self.results = sources, results
        self.inputs: List[Tensor] = []
        self.outputs: List[Tensor] = []
        # In one pass; None where nothing tells. Only for kinds.PRODUCTS.
        self.multiply_adds: Optional[int] = None
        # In one inference, as in a loop.
        self.passes = 1
        # It holds operators that are not in the graph.
        self.is_opaque = self.kind == kinds.PARTITION

    @property
    def is_product(self) -> bool:
        return self.kind in kinds.PRODUCTS

    @property
    def made(self) -> int:
        return sum(each.elements for each in self.outputs)

    def flops(self) -> int:
        """An operator that only moves values has none, and a simple one has one for each."""
        if self.is_product:
            return 2 * (self.multiply_adds or 0) * self.passes
        computes = self.kind in (kinds.ACTIVATION, kinds.ELEMENTWISE, kinds.POOLING)
        most = max((each.elements for each in self.inputs + self.outputs), default=0)
        return most * self.passes if computes or self.kind == kinds.CONVERSION else 0

    def bytes(self, precision: str) -> float:
        """A quantised graph describes in floats what its runtime keeps narrow."""
        if self.is_opaque:
            return 0
        picks = re.match("gather|embedding|.*slice|shape|size", kinds.plain(self.op))
        widest = {"int8": 1, "fp16": 2}.get(precision, 8) if self.kind != kinds.CONVERSION else 8
        tensors = self.outputs * 2 if picks else self.inputs + self.outputs
        return self.passes * sum(each.elements * min(each.width, widest) for each in tensors)

    def size(self) -> str:
        """The same whatever the format, layout and precision; empty if it is unknown."""
        if not self.outputs or (self.is_product and not self.multiply_adds):
            return ""
        kind = kinds.plain(self.op) if self.kind == kinds.OTHER else self.kind
        return f"{self.multiply_adds if self.is_product else kind} {self.made}"


class Graph:
    def __init__(self, nodes: List[Node]) -> None:
        self.nodes = nodes
        maker = {result: at for at, node in enumerate(nodes) for result in node.results}
        # By place in `nodes`.
        self.producers = [[maker[key] for key in node.sources if key in maker] for node in nodes]
        self.consumers: List[List[int]] = [[] for _ in nodes]
        for at, producers in enumerate(self.producers):
            for producer in producers:
                self.consumers[producer].append(at)
        # Runtimes name a layer after an operator in it, or a tensor that it makes.
        self.places: Dict[Hashable, int] = {**maker}
        self.places.update((node.name, at) for at, node in enumerate(nodes) if node.name)

    def flops(self) -> int:
        """Of its products, or 0 if any is unknown."""
        products = [node for node in self.nodes if node.is_product]
        if any(node.is_opaque for node in self.nodes) or any(
            node.multiply_adds is None for node in products
        ):
            return 0
        return sum(node.flops() for node in products)


def _in_order(nodes: List[Node]) -> List[Node]:
    """Each after those that it reads. Some converters leave a file otherwise."""
    graph = Graph(nodes)
    waits_for = list(map(len, graph.producers))
    ready, ordered = [at for at, count in enumerate(waits_for) if not count], []
    while ready:
        at = heapq.heappop(ready)
        ordered.append(nodes[at])
        for later in graph.consumers[at]:
            waits_for[later] -= 1
            if not waits_for[later]:
                heapq.heappush(ready, later)
    return ordered if len(ordered) == len(nodes) else nodes


def without_constants(nodes: List[Node], inputs: Iterable[Hashable]) -> List[Node]:
    """What follows from the weights alone is worked out when a model is loaded."""
    live, kept = set(inputs), []
    for node in _in_order(nodes):
        if node.is_opaque or not node.sources or live.intersection(node.sources):
            live.update(node.results)
            kept.append(node)
    return kept
