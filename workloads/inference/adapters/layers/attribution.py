"""Finds which of a model's operators each step stands for, through fusion and renaming."""

import bisect
import re
from collections import defaultdict, deque
from typing import Deque, Dict, Iterable, List, Optional, Set

from adapters.layers import kinds
from adapters.layers.graph import Graph
from adapters.layers.trace import Step

# How many operators after a product may be fused into it.
LONGEST_FUSION = 6


class Attribution:
    """Fills in the steps' `nodes`. Each operator goes to one step at most."""

    def __init__(self, graph: Graph, steps: List[Step]) -> None:
        self.graph, self.steps = graph, steps
        self.owners = {at: number for number, step in enumerate(steps) for at in step.nodes}
        # Steps that stand for operators, but bear none's name.
        self.unnamed: Set[int] = set()

    def give(self, at: int, number: int) -> None:
        if self.owners.setdefault(at, number) == number and at not in self.steps[number].nodes:
            self.steps[number].nodes.append(at)

    def _way_back(self, at: int) -> List[int]:
        """To the product that an operator was fused into; empty if there is none."""
        ways = [[at]]
        for _ in range(LONGEST_FUSION):
            ways = [way for way in ways if way[-1] not in self.owners]
            for way in ways:
                if self.graph.nodes[way[-1]].is_product:
                    return way
            ways = [
                [*way, earlier]
                for way in ways
                for earlier in self.graph.producers[way[-1]][:2]
                if len(set(self.graph.consumers[earlier])) == 1
                or self.graph.nodes[way[-1]].kind != kinds.ELEMENTWISE
            ]
        return []

    def _named(self, name: str) -> Optional[int]:
        """Runtimes add words of their own, as in "fused conv1" and "relu_out_nchwc"."""
        name = re.sub("^(fused |InsertedPrecisionFreeCast_)", "", name)
        for _ in range(4):
            if name in self.graph.places:
                return self.graph.places[name]
            name = re.sub("[_/][^_/]*/?$", "", name)
        return None

    def by_name(self) -> "Attribution":
        # Those that kept their names go first, lest a helper that is named after one take it.
        for exact in (True, False):
            for number, step in enumerate(self.steps):
                at = self.graph.places.get(step.name) if exact else self._named(step.name)
                if at is None or step.nodes:
                    continue
                node = self.graph.nodes[at]
                if step.kind in kinds.PRODUCTS:
                    for each in self._way_back(at):
                        self.give(each, number)
                elif exact or not (node.is_product or step.kind in (kinds.LAYOUT, kinds.COPY)):
                    self.give(at, number)
        return self

    def by_kind(self) -> "Attribution":
        """For products that were given names of the runtime's own."""
        nodes, numbers = self.graph.nodes, []
        for number, step in enumerate(self.steps):
            if step.kind not in kinds.PRODUCTS or any(nodes[at].is_product for at in step.nodes):
                continue
            ways = (self._way_back(at) for own in step.nodes for at in self.graph.producers[own])
            way = next(filter(None, ways), [])
            numbers += [] if way else [number]
            for at in way:
                self.give(at, number)
        places = [at for at, node in enumerate(nodes) if node.is_product and at not in self.owners]
        for at, number in zip(places, numbers) if len(numbers) == len(places) else ():
            self.give(at, number)
        return self

    def in_order(self, numbers: Iterable[int], places: Iterable[int]) -> "Attribution":
        """For steps that only name their kernels, but run in the order of these operators."""
        waiting: Dict[str, Deque[int]] = defaultdict(deque)
        for at in places:
            if at not in self.owners:
                node = self.graph.nodes[at]
                waiting[_family(node.kind, node.op)].append(at)
        products, passed = waiting[kinds.MATMUL], -1
        for number in numbers:
            step = self.steps[number]
            queue = waiting[_family(step.kind, step.op)]
            # Those before the last product were fused away, and those after the next are not due.
            while queue and queue[0] < passed:
                queue.popleft()
            if queue is products and queue:
                passed = queue.popleft()
                self.give(passed, number)
            elif queue and (not products or queue[0] < products[0]):
                self.give(queue.popleft(), number)
        return self

    def fill_gaps(self, numbers: List[int], places: List[int]) -> None:
        """A kernel of a vague name, such as "Copy", takes an operator between its neighbours'."""
        free = deque(at for at in places if at not in self.owners)
        vague: List[int] = []

        def hand_out(end: int) -> None:
            while free and free[0] < end:
                at = free.popleft()
                moves = self.graph.nodes[at].kind == kinds.OTHER
                if vague and moves == (self.steps[vague[0]].kind == kinds.OTHER):
                    self.give(at, vague.pop(0))
            vague.clear()

        for number in numbers:
            step = self.steps[number]
            if step.nodes:
                hand_out(step.nodes[0])
            elif step.kind not in (kinds.CONVERSION, kinds.LAYOUT):
                vague.append(number)
        hand_out(len(self.graph.nodes))

    def partition(self, numbers: List[int]) -> Dict[int, List[int]]:
        """The operators that are left, each for the first of these steps that has its inputs."""
        parts: Dict[int, List[int]] = {number: [] for number in numbers}
        ready_at: List[int] = []
        for at, producers in enumerate(self.graph.producers):
            number = self.owners.get(at)
            if number is None and numbers:
                earliest = max((ready_at[each] for each in producers if each < at), default=0)
                number = numbers[min(bisect.bisect_left(numbers, earliest), len(numbers) - 1)]
                parts[number].append(at)
            ready_at.append(number or 0)
        return parts

    def _join(self, at: int, neighbours: List[int]) -> None:
        numbers = [self.owners[each] for each in neighbours if each in self.owners]
        if at in self.owners or not numbers:
            return
        number = max(numbers)
        if self.graph.nodes[at].is_product:
            # Only what is no product itself holds several, as an attention does.
            for number in (each for each in numbers if self.steps[each].kind == kinds.OTHER):
                self.give(at, number)
        else:
            self.give(at, number + 1 if number + 1 in self.unnamed else number)

    def _is_gate(self, at: int) -> bool:
        """As the sigmoid in x * sigmoid(x), which is fused with what follows."""
        sources = set(self.graph.producers[at])
        return self.graph.nodes[at].kind == kinds.ACTIVATION and any(
            sources.intersection(self.graph.producers[each]) for each in self.graph.consumers[at]
        )

    def finish(self) -> None:
        """What no step is named after was fused into a neighbour."""
        whole = [at for at, step in enumerate(self.steps) if step.kind == kinds.PARTITION]
        for number, places in self.partition(whole).items():
            self.steps[number].nodes += places
            self.owners.update(dict.fromkeys(places, number))
        nodes, added = self.graph.nodes, (kinds.LAYOUT, kinds.CONVERSION, kinds.COPY)
        self.unnamed = {
            at for at, step in enumerate(self.steps) if not step.nodes and step.kind not in added
        }
        for at, node in enumerate(nodes):
            if not (re.match("pad|dequantize", kinds.plain(node.op)) or self._is_gate(at)):
                self._join(at, self.graph.producers[at])
        for at in reversed(range(len(nodes))):
            self._join(at, self.graph.consumers[at])


def _family(kind: str, op: str) -> str:
    """A runtime may run a 1x1 convolution as a matrix product, and a mean as a pooling."""
    if kind in kinds.PRODUCTS:
        return kinds.MATMUL
    if kind != kinds.OTHER:
        return kind
    # Kernels that only move values go by many names.
    name = kinds.plain(op)
    return next((word for word in ("softmax", "pad", "resize", "slice") if word in name), name[:3])
