"""Runs each operator as a model of its own, on what the ones before it gave."""

import os
import shutil
import struct
from typing import Any, Dict, List, Set

from adapters.arrays import as_arrays
from adapters.layers.graph import Node
from adapters.layers.trace import repeat
from adapters.protocol import Request
from runtimes.litert import schema
from runtimes.litert.adapter import LiteRt
from runtimes.litert.graph import ModelFile


class OperatorsAlone:
    """It patches one copy of the file, so that time and disk do not grow with each operator."""

    def __init__(self, model: ModelFile, session: LiteRt, request: Request) -> None:
        self.model, self.session = model, session
        self.path = os.path.join(request.cache_dir, "alone.tflite")
        shutil.copyfile(session.model_path, self.path)
        self.values: Dict[int, Any] = {}

    def set_inputs(self, inputs: List[bytes]) -> None:
        form = self.session.form
        for spec, array in zip(form["inputs"], as_arrays(form, inputs, encoded=True)):
            self.values[spec["index"]] = array

    def _keep_only(self, operators: List[int], inputs: List[int], outputs: List[int]) -> None:
        graph = self.model.graph
        first = graph.places(schema.GRAPH_OPERATORS, 4).start
        links = [
            self.model.operators[each].at - first - 4 * at for at, each in enumerate(operators)
        ]
        with open(self.path, "r+b") as file:

            def write_list(at: int, numbers: List[int]) -> None:
                file.seek(at)
                file.write(struct.pack(f"<I{len(numbers)}i", len(numbers), *numbers))

            write_list(first - 4, links)
            # Links lead only forwards, so the new lists go at the end.
            end = len(self.model.data) + -len(self.model.data) % 4
            for field, tensors in ((schema.GRAPH_INPUTS, inputs), (schema.GRAPH_OUTPUTS, outputs)):
                write_list(end, tensors)
                file.seek(graph.place(field))
                file.write(struct.pack("<I", end - graph.place(field)))
                end += 4 + 4 * len(tensors)

    def time(self, node: Node, operators: List[int], enough_s: float) -> List[float]:
        """`operators` has the node's own place, after those that unpack its weights."""
        sources: Set[int] = {index for index in self.values.keys() & node.sources}
        results: List[Any] = list(node.results)
        self._keep_only(operators, sorted(sources), results)
        graph = self.session.open(self.path)
        for index in sources:
            shape = list(self.values[index].shape)
            if shape != self.model.tensors[index].numbers(schema.TENSOR_SHAPE):
                graph.resize_tensor_input(index, shape)
        graph.allocate_tensors()
        for index in sources:
            graph.set_tensor(index, self.values[index])
        times = repeat(graph.invoke, enough_s=enough_s)
        self.values.update((index, graph.get_tensor(index)) for index in results)
        return times

    def forget(self, tensors: List[Any]) -> None:
        for index in tensors:
            self.values.pop(index, None)
