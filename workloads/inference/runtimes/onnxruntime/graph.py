"""An ONNX model's graph. Its file seldom has the sizes, so they come from an unoptimised run."""

import mmap
from collections import OrderedDict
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
from adapters.protocol import Json, Observations, Request
from adapters.tensors import read_batch
from runtimes.onnxruntime import wire
from runtimes.onnxruntime.adapter import OnnxProfile, OnnxReference

SUFFIX = "_kernel_time"


def is_layer(event: Json) -> bool:
    return bool(event["cat"] == "Node" and event["name"].endswith(SUFFIX))


def name_of(event: Json) -> str:
    return str(event["name"][: -len(SUFFIX)])


def tensors_of(event: Json, side: str) -> List[Tensor]:
    described = event["args"].get(side + "_type_shape", [])
    return [Tensor(shape, kind) for each in described for kind, shape in each.items()]


class Survey(OnnxProfile, OnnxReference):
    def options(self) -> Any:
        options = super().options()
        # Packed weights have no shape in the profile.
        options.add_session_config_entry("session.disable_prepacking", "1")
        return options


def read_nodes(request: Request) -> List[Node]:
    """Of the main graph, without sizes. One without a name gets ONNX Runtime's."""
    if request.plan["model"]["ort"]:
        return []
    with open(request.files["model"], "rb") as file:
        model = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    nodes: List[Node] = []
    for message in wire.each_of(wire.each_of(model, wire.MODEL_GRAPH)[-1], wire.GRAPH_NODE):
        op = "".join(wire.texts(message, wire.NODE_KIND))
        if op != "Constant":
            name = "".join(wire.texts(message, wire.NODE_NAME)) or f"{op}_{len(nodes)}"
            ends = [wire.texts(message, side) for side in (wire.NODE_INPUT, wire.NODE_OUTPUT)]
            sources, results = ([name for name in names if name] for names in ends)
            nodes.append(Node(name, op, sources, results))
            # These read what they do not list.
            nodes[-1].is_opaque = op in ("If", "Loop", "Scan")
    return nodes


def _count_products(node: Node) -> None:
    data, result = node.inputs[0], node.outputs[0]
    if node.kind == kinds.MATMUL:
        if node.op in ("LSTM", "GRU", "RNN", "DynamicQuantizeLSTM"):
            node.multiply_adds = recurrent_products(data, node.inputs[1:3])
        elif "MatMul" in node.op or "Gemm" in node.op:
            node.multiply_adds = result.elements * inner_size(data, result)
        return
    weights = next((each for each in node.inputs[1:] if len(each.shape) > 2), None)
    if weights and weights.elements:
        each_meets = weights.elements // weights.shape[0]
        node.multiply_adds = (data if "Transpose" in node.op else result).elements * each_meets
        if weights.shape[1] == 1 < data.shape[1] and "Transpose" not in node.op:
            node.kind = kinds.DEPTHWISE


def _describe(node: Node, event: Json) -> None:
    node.inputs, node.outputs = tensors_of(event, "input"), tensors_of(event, "output")
    if node.is_product and node.inputs and node.outputs:
        _count_products(node)


def _bare_graph(request: Request) -> Graph:
    inputs = [spec["name"] for spec in request.plan["model"]["inputs"]]
    return Graph(without_constants(read_nodes(request), inputs))


def _survey_graph(request: Request) -> Graph:
    form = request.plan["model"]
    survey = Survey(request, form, Observations())
    survey.infer(read_batch(form, request.files))
    in_file = read_nodes(request)
    listed = {node.name: node for node in in_file}
    ran: Dict[str, Node] = OrderedDict()
    for event in filter(is_layer, survey.events()):
        name = name_of(event)
        if name in ran:
            ran[name].passes += 1
        else:
            ran[name] = listed.get(name) or Node(name, event["args"]["op_name"])
            _describe(ran[name], event)
    # The rest are inside a loop, a branch or a function, and take the place of that.
    inner = [node for name, node in ran.items() if name not in listed]
    outer = without_constants(in_file, (spec["name"] for spec in form["inputs"]))
    for node in outer:
        node.is_opaque = False
    return Graph(outer + inner)


def read_graph(request: Request) -> Graph:
    """Without sizes, if ONNX Runtime is missing or cannot run the model on the CPU."""
    try:
        return _survey_graph(request)
    except Exception:
        return _bare_graph(request)
