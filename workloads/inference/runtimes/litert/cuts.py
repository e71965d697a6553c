"""Cuts a LiteRT model after every operator. The numbers of fields are its schema's."""

import struct
from typing import Any, List, Optional, Sequence, Set

from adapters.check.cuts import Apart, Cuts, Layer
from adapters.protocol import Json
from adapters.tensors import Output

MODEL_CODES, MODEL_SUBGRAPHS = 1, 2
CODE_OLD_NUMBER, CODE_CUSTOM_NAME, CODE_NUMBER = 0, 1, 3
# IF, WHILE, and StableHLO's loop and composite, inside which rounding grows.
WITH_SUBGRAPHS = (118, 119, 200, 206)
GRAPH_TENSORS, GRAPH_INPUTS, GRAPH_OUTPUTS, GRAPH_OPERATORS = range(4)
OPERATOR_CODE, OPERATOR_INPUTS, OPERATOR_OUTPUTS = range(3)
TENSOR_TYPE, TENSOR_NAME, TENSOR_QUANTIZATION = 1, 3, 4
QUANTIZATION_SCALE, QUANTIZATION_ZERO_POINT = 2, 3
TYPES = {
    0: "float32",
    1: "float16",
    2: "int32",
    3: "uint8",
    4: "int64",
    6: "bool",
    7: "int16",
    9: "int8",
}
# uint8, int8 and int4.
NARROW_TYPES, INT32 = (3, 9, 17), 2
ALIGNMENT = 64


class Table:
    """In a FlatBuffer. Not every LiteRT brings the library, or its own schema."""

    def __init__(self, data: bytes, link: int) -> None:
        self.data = data
        self.at = self._follow(link)

    def _read(self, code: str, at: int) -> Any:
        return struct.unpack_from("<" + code, self.data, at)[0]

    def _follow(self, link: int) -> int:
        return link + int(self._read("I", link))

    def place(self, field: int) -> int:
        """0 if the field is absent."""
        layout = self.at - self._read("i", self.at)
        entry = 4 + 2 * field
        offset = self._read("H", layout + entry) if entry < self._read("H", layout) else 0
        return int(offset and self.at + offset)

    def _items(self, field: int, size: int) -> range:
        if not self.place(field):
            return range(0)
        start = self._follow(self.place(field))
        return range(start + 4, start + 4 + size * self._read("I", start), size)

    def number(self, field: int, code: str) -> int:
        return int(self.place(field) and self._read(code, self.place(field)))

    def numbers(self, field: int, code: str = "i") -> List[Any]:
        return [self._read(code, at) for at in self._items(field, struct.calcsize(code))]

    def table(self, field: int) -> Optional["Table"]:
        return Table(self.data, self.place(field)) if self.place(field) else None

    def tables(self, field: int) -> List["Table"]:
        return [Table(self.data, link) for link in self._items(field, 4)]


def _replace(data: bytearray, table: Table, field: int, numbers: Sequence[int]) -> None:
    """Links lead only forwards, so a new list goes at the end."""
    data += bytes(-len(data) % 4)
    struct.pack_into("<I", data, table.place(field), len(data) - table.place(field))
    data += struct.pack(f"<I{len(numbers)}i", len(numbers), *numbers)


def _scales(tensor: Table) -> List[float]:
    steps = tensor.table(TENSOR_QUANTIZATION)
    return steps.numbers(QUANTIZATION_SCALE, "f") if steps else []


def _describe(tensor: Table, index: int) -> Json:
    steps, scales = tensor.table(TENSOR_QUANTIZATION), _scales(tensor)
    zeros = steps.numbers(QUANTIZATION_ZERO_POINT, "q") if steps else []
    kind = TYPES[tensor.number(TENSOR_TYPE, "B")]
    is_quantised = len(scales) == len(zeros) == 1 and "int" in kind
    return {
        "name": bytes(tensor.numbers(TENSOR_NAME, "B")).decode("utf-8", "replace"),
        "index": index,
        "type": kind,
        "scale": scales[0] if is_quantised else 0.0,
        "zero_point": zeros[0] if is_quantised else 0,
    }


class LiteRtCuts(Cuts):
    def __init__(self, model: bytes, form: Json) -> None:
        self.model = model
        root = Table(model, 0)
        self.codes = root.tables(MODEL_CODES)
        self.graph = root.tables(MODEL_SUBGRAPHS)[form["subgraph"]]
        self.tensors = self.graph.tables(GRAPH_TENSORS)
        self.operators = self.graph.tables(GRAPH_OPERATORS)
        self.taps = []
        # What follows from the weights alone must stay constant, or other kernels would run.
        self.live: Set[int] = set(self.graph.numbers(GRAPH_INPUTS))
        for operator in self.operators:
            inputs, outputs = map(operator.numbers, (OPERATOR_INPUTS, OPERATOR_OUTPUTS))
            if not inputs or self.live.intersection(inputs):
                self.live.update(outputs)
                self.taps += [
                    _describe(self.tensors[index], index)
                    for index in outputs
                    if self.tensors[index].number(TENSOR_TYPE, "B") in TYPES
                ]

    def tapped(self) -> bytes:
        data = bytearray(self.model)
        outputs = self.graph.numbers(GRAPH_OUTPUTS)
        more = [tap["index"] for tap in self.taps if tap["index"] not in outputs]
        _replace(data, self.graph, GRAPH_OUTPUTS, outputs + more)
        return bytes(data)

    def _layer(self, operator: Table, code: Table, tap: int, twin: int) -> Layer:
        weights = [
            self.tensors[index]
            for index in operator.numbers(OPERATOR_INPUTS)[1:]
            if index >= 0 and index not in self.live
        ]
        kinds = [each.number(TENSOR_TYPE, "B") for each in weights]
        spec = {**self.taps[tap], "index": twin}
        if max(code.number(CODE_OLD_NUMBER, "b"), code.number(CODE_NUMBER, "i")) in WITH_SUBGRAPHS:
            return Layer(tap, spec, is_loose=True)
        if not any(kind in NARROW_TYPES for kind in kinds):
            return Layer(tap, spec)
        if not spec["type"].endswith("int8"):
            # Each kernel for int8 weights and wider activations rounds those its own way.
            return Layer(tap, spec, is_loose=True)
        # A bias has the scale of the sum that it joins. On ARM, sums for uint8 are scaled coarsely.
        biases = [_scales(each) for each, kind in zip(weights, kinds) if kind == INT32]
        if len(biases) == 1 and biases[0] and spec["scale"] and spec["type"] == "int8":
            return Layer(tap, spec, grain=max(biases[0]) / spec["scale"])
        return Layer(tap, spec)

    def apart(self, seen: List[Output]) -> Apart:
        """Each operator writes to twins of its outputs, and its readers get what was seen."""
        data = bytearray(self.model)
        numbers = {tap["index"]: number for number, tap in enumerate(self.taps)}
        tensors, operators, layers = self.tensors[:], [], []
        for operator in self.operators:
            code = self.codes[operator.number(OPERATOR_CODE, "I")]
            # The reference lacks a custom operator, or shares its kernel.
            if code.place(CODE_CUSTOM_NAME):
                continue
            operators.append(operator)
            outputs = operator.numbers(OPERATOR_OUTPUTS)
            for at, index in enumerate(outputs):
                if index in numbers:
                    outputs[at] = len(tensors)
                    tensors.append(self.tensors[index])
                    layers.append(self._layer(operator, code, numbers[index], outputs[at]))
            if outputs:
                _replace(data, operator, OPERATOR_OUTPUTS, outputs)
        _replace(data, self.graph, GRAPH_INPUTS, self.graph.numbers(GRAPH_INPUTS) + list(numbers))
        _replace(data, self.graph, GRAPH_OUTPUTS, [layer.twin["index"] for layer in layers])

        # Lists of tables must come before them, so these lead into a second copy.
        copy = bytes(data)
        copy_at = len(data) + 4 * (2 + len(tensors) + len(operators))
        copy_at += -copy_at % ALIGNMENT
        for field, tables in ((GRAPH_TENSORS, tensors), (GRAPH_OPERATORS, operators)):
            first = len(data) + 4
            links = [copy_at + each.at - first - 4 * at for at, each in enumerate(tables)]
            _replace(data, self.graph, field, links)
        model = bytes(data.ljust(copy_at, b"\0")) + copy
        return Apart(model, layers, is_whole=len(operators) == len(self.operators))
