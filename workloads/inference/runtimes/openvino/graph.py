"""A model's graph, as OpenVINO read it."""

import re
from collections import defaultdict
from typing import Any, Dict, List

from adapters.layers import kinds
from adapters.layers.graph import (
    Graph,
    Node,
    Tensor,
    inner_size,
    recurrent_products,
    without_constants,
)
from adapters.layers.trace import Step
from adapters.protocol import Request
from runtimes.litert.graph import ModelFile
from runtimes.onnxruntime import graph as onnx_graph


def _tensors(ports: List[Any]) -> List[Tensor]:
    """Empty if a size is known only at run time."""
    if any(port.get_partial_shape().is_dynamic for port in ports):
        return []
    return [
        Tensor(list(port.get_shape()), port.get_element_type().get_type_name()) for port in ports
    ]


def _count_products(node: Node) -> None:
    data, weights, result = node.inputs[0], node.inputs[1], node.outputs[0]
    if node.op == "MatMul":
        node.multiply_adds = result.elements * inner_size(data, result)
    elif re.match("LSTM|GRU|RNN", node.op):
        node.multiply_adds = recurrent_products(data, node.inputs[-3:-1])
    elif re.fullmatch("(Group)?Convolution(BackpropData)?", node.op):
        spread = data if "Backprop" in node.op else result
        node.multiply_adds = spread.elements // spread.shape[1] * weights.elements
        if node.op == "GroupConvolution" and weights.shape[2] == 1:
            node.kind = kinds.DEPTHWISE


def _node(op: Any) -> Node:
    sources = [port.get_node().get_name() for port in op.input_values()]
    if op.get_type_name() == "ReadValue":
        sources = []
    node = Node(op.get_friendly_name(), op.get_type_name(), sources, [op.get_name()])
    node.inputs, node.outputs = _tensors(op.input_values()), _tensors(op.outputs())
    node.is_opaque = node.op in ("If", "Loop", "TensorIterator")
    if node.is_product and node.inputs and node.outputs:
        _count_products(node)
    return node


def read_graph(model: Any) -> Graph:
    # What follows from sizes alone is a constant too.
    ends = ("Constant", "Parameter", "Result", "ShapeOf")
    nodes = [_node(op) for op in model.get_ordered_ops() if op.get_type_name() not in ends]
    return Graph(without_constants(nodes, (op.get_name() for op in model.get_parameters())))


def _is_made_up(name: str) -> bool:
    return bool(re.fullmatch(r"([A-Z][A-Za-z]+_)?\d+", name))


def restore_names(graph: Graph, steps: List[Step], request: Request) -> None:
    """OpenVINO gives an ONNX operator's name to its bias, and drops a LiteRT operator's."""
    form = request.plan["model"]
    by_weights: Dict[int, List[str]] = defaultdict(list)
    if form["format"] == "tflite":
        for node in reversed(ModelFile(request.files["model"], form).nodes({})):
            if node.is_product and len(node.inputs) > 1:
                by_weights[node.inputs[1].elements].append(node.name)
    for node in graph.nodes:
        own = by_weights[node.inputs[1].elements] if node.is_product and node.inputs else []
        node.name = own.pop() if own else re.sub("/WithoutBiases$", "", node.name)
    for nodes in ([graph.nodes[at] for at in step.nodes] for step in steps):
        name = next((node.name for node in nodes if not _is_made_up(node.name)), "")
        for node in nodes if name else ():
            node.name = name if _is_made_up(node.name) else node.name


def borrow_sizes(graph: Graph, request: Request) -> None:
    """Those that are known only at run time, from ONNX Runtime if the board has it."""
    unknown = [node for node in graph.nodes if node.is_product and node.multiply_adds is None]
    if not unknown or request.plan["model"]["format"] != "onnx":
        return
    surveyed = {node.name: node for node in onnx_graph.read_graph(request).nodes}
    for node in unknown:
        same = surveyed.get(node.name)
        if same and same.is_product:
            node.inputs, node.outputs = same.inputs, same.outputs
            node.kind, node.multiply_adds = same.kind, same.multiply_adds
