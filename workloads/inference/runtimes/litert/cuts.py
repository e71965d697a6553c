"""Cuts a LiteRT model after every operator."""

from fractions import Fraction
from typing import List, Set

from adapters.check.cuts import Apart, Cuts, Layer
from adapters.protocol import Json
from adapters.tensors import Output
from runtimes.litert import schema
from runtimes.litert.flat_table import Table, replace_list

# uint8, int8 and int4.
NARROW_TYPES, INT32 = (3, 9, 17), 2
ALIGNMENT = 64


def _scales(tensor: Table) -> List[float]:
    steps = tensor.table(schema.TENSOR_QUANTIZATION)
    return steps.numbers(schema.QUANTIZATION_SCALE, "f") if steps else []


def _describe(tensor: Table, index: int) -> Json:
    steps, scales = tensor.table(schema.TENSOR_QUANTIZATION), _scales(tensor)
    zeros = steps.numbers(schema.QUANTIZATION_ZERO_POINT, "q") if steps else []
    kind = schema.TYPES[tensor.number(schema.TENSOR_TYPE, "B")]
    is_quantised = len(scales) == len(zeros) == 1 and "int" in kind
    return {
        "name": tensor.text(schema.TENSOR_NAME),
        "index": index,
        "type": kind,
        "scale": scales[0] if is_quantised else 0.0,
        "zero_point": zeros[0] if is_quantised else 0,
    }


def _share_of_ties(factor: float) -> float:
    """At most, of whole numbers times that. Kernels break a tie each their own way."""
    near = Fraction(factor).limit_denominator(64)
    return 2 / near.denominator if abs(near - factor) < 1e-4 else 0


class LiteRtCuts(Cuts):
    def __init__(self, model: bytes, form: Json) -> None:
        self.model = model
        root = Table(model, 0)
        self.codes = root.tables(schema.MODEL_CODES)
        self.graph = root.tables(schema.MODEL_SUBGRAPHS)[form["subgraph"]]
        self.tensors = self.graph.tables(schema.GRAPH_TENSORS)
        self.operators = self.graph.tables(schema.GRAPH_OPERATORS)
        self.taps = []
        # What follows from the weights alone must stay constant, or other kernels would run.
        self.live: Set[int] = set(self.graph.numbers(schema.GRAPH_INPUTS))
        for operator in self.operators:
            inputs, outputs = map(
                operator.numbers, (schema.OPERATOR_INPUTS, schema.OPERATOR_OUTPUTS)
            )
            if not inputs or self.live.intersection(inputs):
                self.live.update(outputs)
                self.taps += [
                    _describe(self.tensors[index], index)
                    for index in outputs
                    if self.tensors[index].number(schema.TENSOR_TYPE, "B") in schema.TYPES
                ]

    def tapped(self) -> bytes:
        data = bytearray(self.model)
        outputs = self.graph.numbers(schema.GRAPH_OUTPUTS)
        more = [tap["index"] for tap in self.taps if tap["index"] not in outputs]
        replace_list(data, self.graph, schema.GRAPH_OUTPUTS, outputs + more)
        return bytes(data)

    def _layer(self, operator: Table, code: Table, tap: int, twin: int) -> Layer:
        spec = {**self.taps[tap], "index": twin}
        number = schema.builtin_number(code)
        inputs = [index for index in operator.numbers(schema.OPERATOR_INPUTS) if index >= 0]
        weights = [self.tensors[index] for index in inputs[1:] if index not in self.live]
        is_narrow = any(each.number(schema.TENSOR_TYPE, "B") in NARROW_TYPES for each in weights)
        # Each kernel for int8 weights and wider activations rounds those its own way.
        if number in schema.WITH_SUBGRAPHS or (is_narrow and not spec["type"].endswith("int8")):
            return Layer(tap, spec, is_loose=True)
        # On ARM, sums for uint8 are scaled coarsely.
        if spec["type"] != "int8" or not spec["scale"]:
            return Layer(tap, spec)
        if number in (schema.ADD, schema.SUB):
            steps = [
                a for index in inputs if index in self.live for a in _scales(self.tensors[index])
            ]
            grains = [_share_of_ties(step / spec["scale"]) for step in steps]
            return Layer(tap, spec, grain=min(grains, default=1))
        # A bias has the scale of the sum that it joins.
        biases = [
            _scales(each) for each in weights if each.number(schema.TENSOR_TYPE, "B") == INT32
        ]
        if is_narrow and len(biases) == 1 and biases[0]:
            return Layer(tap, spec, grain=max(biases[0]) / spec["scale"])
        return Layer(tap, spec)

    def apart(self, seen: List[Output]) -> Apart:
        """Each operator writes to twins of its outputs, and its readers get what was seen."""
        data = bytearray(self.model)
        numbers = {tap["index"]: number for number, tap in enumerate(self.taps)}
        tensors, operators, layers = self.tensors[:], [], []
        for operator in self.operators:
            code = self.codes[operator.number(schema.OPERATOR_CODE, "I")]
            # The reference lacks a custom operator, or shares its kernel.
            if code.place(schema.CODE_CUSTOM_NAME):
                continue
            operators.append(operator)
            outputs = operator.numbers(schema.OPERATOR_OUTPUTS)
            for at, index in enumerate(outputs):
                if index in numbers:
                    outputs[at] = len(tensors)
                    tensors.append(self.tensors[index])
                    layers.append(self._layer(operator, code, numbers[index], outputs[at]))
            if outputs:
                replace_list(data, operator, schema.OPERATOR_OUTPUTS, outputs)
        replace_list(
            data,
            self.graph,
            schema.GRAPH_INPUTS,
            self.graph.numbers(schema.GRAPH_INPUTS) + list(numbers),
        )
        replace_list(
            data, self.graph, schema.GRAPH_OUTPUTS, [layer.twin["index"] for layer in layers]
        )

        # Lists of tables must come before them, so these lead into a second copy.
        copy = bytes(data)
        copy_at = len(data) + 4 * (2 + len(tensors) + len(operators))
        copy_at += -copy_at % ALIGNMENT
        for field, tables in ((schema.GRAPH_TENSORS, tensors), (schema.GRAPH_OPERATORS, operators)):
            first = len(data) + 4
            links = [copy_at + each.at - first - 4 * at for at, each in enumerate(tables)]
            replace_list(data, self.graph, field, links)
        are_outputs_tapped = all(
            index in numbers for index in self.graph.numbers(schema.GRAPH_OUTPUTS)
        )
        is_whole = are_outputs_tapped and len(operators) == len(self.operators)
        model = bytes(data.ljust(copy_at, b"\0")) + copy
        return Apart(model, layers, is_whole)
