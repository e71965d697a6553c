"""A trace as the message of proto/profile.proto."""

import statistics
import zlib
from typing import List

from adapters.layers import kinds
from adapters.layers.graph import Graph, Node
from adapters.layers.trace import Step, Trace
from adapters.protocol import Failed, Json

# With these, a report stays within what the agent reads.
MOST_LAYERS, LONGEST_NAME, MOST_NODES = 6000, 160, 24000


def _hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "replace"))


def _text(text: str, most: int) -> str:
    """The end of a name tells more than its start."""
    data = text.encode("utf-8", "replace")
    return data.decode() if len(data) <= most else "..." + data[-most:].decode("utf-8", "ignore")


def _nodes_of(step: Step, graph: Graph) -> List[Node]:
    """The main one first."""
    nodes = [graph.nodes[at] for at in step.nodes]
    if step.own and not (nodes and all(node.size() for node in nodes if node.is_product)):
        nodes = [node for node in nodes if node.name != step.own.name]
        nodes.insert(0, step.own)
    return sorted(nodes, key=lambda node: not node.is_product)


def _layer(step: Step, graph: Graph) -> Json:
    nodes, times = _nodes_of(step, graph), sorted(step.times_s)
    # A mean sees through whole microseconds, and the middle half through stalls.
    middle = times[(len(times) + 1) // 4 : len(times) - (len(times) + 1) // 4]
    layer: Json = {
        "name": step.name,
        "op": step.op,
        "kind": step.kind,
        "time_s": float(f"{sum(middle) / len(middle):.4g}"),
        "spread_s": float(f"{middle[-1] - middle[0]:.2g}"),
        "ran_on": step.ran_on,
        "precision": step.precision,
        "node_names": [_hash(node.name) for node in nodes],
        "node_sizes": [_hash(node.size()) for node in nodes],
    }
    if not nodes:
        # The runtime added it, and will to a twin as well.
        layer.update(node_names=[_hash(step.name)], node_sizes=[_hash(step.op)])
    counted = [node for node in nodes if node.is_product] or nodes[:1]
    layer["flops"] = sum(node.flops() for node in counted)
    if step.kind != kinds.PARTITION and nodes:
        # Where it stands for an operator, the model's own words are the user's.
        layer.update(name=nodes[0].name or step.name, op=nodes[0].op, kind=nodes[0].kind)
        if step.keeps_op and not nodes[0].is_product:
            layer.update(op=step.op, kind=step.kind)
        layer["bytes"] = sum(node.bytes(step.precision) for node in counted)
    layer.update(name=_text(layer["name"], LONGEST_NAME), op=_text(layer["op"], 40))
    return layer


def as_message(trace: Trace) -> Json:
    layers = [_layer(step, trace.graph) for step in trace.steps if step.times_s]
    if not layers:
        raise Failed("the profiler saw no layer run")
    # The cheapest are left unattributed.
    order = sorted(range(len(layers)), key=lambda at: -layers[at]["time_s"])[:MOST_LAYERS]
    room = MOST_NODES
    for layer in map(layers.__getitem__, order):
        del layer["node_names"][max(room, 1) :], layer["node_sizes"][max(room, 1) :]
        room -= len(layer["node_names"])
    return {
        "layers": [layers[at] for at in sorted(order)],
        "method": trace.method,
        "asked_for": trace.asked_for,
        "inference_s": statistics.median(trace.inferences_s or [0]),
        "flops": trace.graph.flops(),
        "probed_on": "cpu" if trace.asked_for == "cpu" else trace.probed_on,
    }
