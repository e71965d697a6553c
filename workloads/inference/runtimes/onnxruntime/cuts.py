"""Cuts an ONNX model where it quantises or chooses. Other cuts would undo ONNX Runtime's fusions.

The numbers of fields are onnx.proto's.
"""

from typing import List, NamedTuple, Set

from adapters.check.cuts import Apart, Cuts, Layer
from adapters.protocol import Json
from adapters.tensors import Output
from runtimes.onnxruntime.wire import (
    GRAPH_INPUT,
    GRAPH_NODE,
    GRAPH_OUTPUT,
    MODEL_GRAPH,
    NODE_INPUT,
    NODE_KIND,
    NODE_OUTPUT,
    each_of,
    fields,
    texts,
)

TYPES = {
    "float32": 1,
    "uint8": 2,
    "int8": 3,
    "uint16": 4,
    "int16": 5,
    "int32": 6,
    "int64": 7,
    "float16": 10,
    "float64": 11,
}
# The starts of operators' names.
CUT_BEFORE = (b"DynamicQuantize", b"ArgMax", b"ArgMin", b"TopK", b"NonMaxSuppression")
CUT_AFTER = (b"QuantizeLinear", b"QLinear")
# These hide values too, but are cut only at the model's end, where no fusion takes them in.
LAST_CUT_BEFORE = (
    b"Softmax",
    b"Hardmax",
    b"Sigmoid",
    b"Tanh",
    b"Greater",
    b"Less",
    b"Round",
    b"Sign",
)
MOVES = (b"Cast", b"Identity", b"Reshape", b"Flatten", b"Squeeze", b"Unsqueeze", b"Transpose")


def _field(number: int, contents: bytes) -> bytes:
    head, size = [number << 3 | 2], len(contents)
    while size >= 0x80:
        head.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*head, size]) + contents


def _end(field: int, name: str, kind: str = "") -> bytes:
    """An input or output of the graph."""
    typed = _field(2, _field(1, bytes([8, TYPES[kind]]))) if kind else b""
    return _field(field, _field(1, name.encode()) + typed)


def _twin(name: str) -> str:
    return name + " on the reference"


class Node(NamedTuple):
    kind: bytes
    inputs: List[str]
    outputs: List[str]


def _node(data: memoryview) -> Node:
    kind = b"".join(each_of(data, NODE_KIND))
    return Node(kind, texts(data, NODE_INPUT), texts(data, NODE_OUTPUT))


def _last_cuts(nodes: List[Node], outputs: List[str]) -> Set[str]:
    ends, cut = set(outputs), set()
    for node in reversed(nodes):
        if ends.intersection(node.outputs):
            if node.kind.startswith(MOVES):
                ends.add(node.inputs[0])
            elif node.kind.startswith(LAST_CUT_BEFORE):
                cut.update(node.inputs)
    return cut


class OnnxCuts(Cuts):
    def __init__(self, model: bytes, form: Json) -> None:
        self.model = model
        self.outputs = [spec["name"] for spec in form["outputs"]]
        (self.graph,) = each_of(memoryview(model), MODEL_GRAPH)
        live: Set[str] = {spec["name"] for spec in form["inputs"]}
        self.is_loose = False
        made: List[str] = []
        nodes = list(map(_node, each_of(self.graph, GRAPH_NODE)))
        cut = _last_cuts(nodes, self.outputs)
        for kind, inputs, outputs in nodes:
            # These read what they do not list, and rounding grows inside them.
            has_subgraphs = kind in (b"If", b"Loop", b"Scan")
            self.is_loose |= has_subgraphs
            if has_subgraphs or live.intersection(inputs):
                live.update(outputs)
                made += outputs
                if kind.startswith(CUT_BEFORE):
                    cut.update(inputs[:2] if kind == b"NonMaxSuppression" else inputs[:1])
                elif kind.startswith(CUT_AFTER):
                    cut.update(outputs)
        self.taps = [{"name": name, "scale": 0.0, "zero_point": 0} for name in made if name in cut]

    def tapped(self) -> bytes:
        """A message that comes twice is read as one."""
        more = [tap["name"] for tap in self.taps if tap["name"] not in self.outputs]
        return self.model + _field(MODEL_GRAPH, b"".join(_end(GRAPH_OUTPUT, name) for name in more))

    def apart(self, seen: List[Output]) -> Apart:
        """Each node writes to twins of its outputs, and its readers get what was seen."""
        names = {tap["name"].encode() for tap in self.taps}

        def renamed(node: memoryview) -> bytes:
            return b"".join(
                _field(number, _twin(str(name, "utf-8")).encode())
                if number == NODE_OUTPUT and bytes(name) in names
                else whole
                for number, name, whole in fields(node)
            )

        graph = [
            _field(number, renamed(contents)) if number == GRAPH_NODE else whole
            for number, contents, whole in fields(self.graph)
            if number != GRAPH_OUTPUT
        ]
        layers = [
            Layer(number, {**tap, "name": _twin(tap["name"])}, self.is_loose)
            for number, tap in enumerate(self.taps)
        ]
        graph += [_end(GRAPH_INPUT, each.name, each.type) for each in seen]
        graph += [_end(GRAPH_OUTPUT, layer.twin["name"]) for layer in layers]
        rest = [
            whole for number, _, whole in fields(memoryview(self.model)) if number != MODEL_GRAPH
        ]
        return Apart(
            b"".join([*rest, _field(MODEL_GRAPH, b"".join(graph))]), layers, is_whole=False
        )
