"""ONNX Runtime's own profiler."""

import os
import re
from collections import OrderedDict
from typing import Dict, List

from adapters.layers import kinds
from adapters.layers.attribution import Attribution
from adapters.layers.graph import Node
from adapters.layers.trace import MOST, Step, Trace, repeat
from adapters.protocol import Json, Observations, Request
from adapters.tensors import read_batch
from runtimes.onnxruntime.adapter import PROVIDERS, OnnxProfile
from runtimes.onnxruntime.graph import is_layer, name_of, read_graph, tensors_of

# Writing and reading more would take longer than the inferences.
MOST_EVENTS = 4000
# A reshape that takes longer is copying.
IDLE, LONGEST_IDLE_US = ("Reshape", "Flatten", "Squeeze", "Unsqueeze", "Shape"), 50
NESTING = ("If", "Loop", "Scan", "SequenceMap", "BeamSearch", "GreedySearch")


def _step(event: Json) -> Step:
    op = event["args"]["op_name"]
    inputs = tensors_of(event, "input")
    in_integers = re.search("Integer|DynamicQuantize(MatMul|LSTM)|QAttention", op)
    precision = "int8" if in_integers else kinds.precision_of(inputs[0].type) if inputs else ""
    on_cpu = event["args"].get("provider", PROVIDERS["cpu"]) == PROVIDERS["cpu"]
    step = Step(name_of(event), op, "cpu" if on_cpu else "gpu", precision)
    step.keeps_op = True
    if step.kind not in (*kinds.PRODUCTS, kinds.PARTITION):
        step.own = Node(step.name, op)
        step.own.inputs, step.own.outputs = inputs, tensors_of(event, "output")
    return step


def _overhead_us(events: List[Json]) -> int:
    """What the profiler itself adds to each layer: nearly all the time of one that does nothing."""
    idle = sorted(
        each["dur"] for each in filter(is_layer, events) if each["args"]["op_name"] in IDLE
    )
    return max(0, int(idle[len(idle) // 4]) - 1) if idle and idle[0] < LONGEST_IDLE_US else 0


def read_steps(events: List[Json]) -> List[Step]:
    """Without the first inference. A loop keeps only the time that its body does not have."""
    steps: Dict[str, Step] = OrderedDict()
    ended: List[Json] = []
    spent_us: Dict[str, int] = {}
    inferences, overhead_us = 0, _overhead_us(events)
    # Each is written when it ends.
    for event in events:
        if is_layer(event):
            own_us = event["dur"]
            while ended and ended[-1]["ts"] >= event["ts"] and event["args"]["op_name"] in NESTING:
                # It takes as long again between a loop's layers.
                own_us -= ended.pop()["dur"] + overhead_us
            ended.append(event)
            if event["name"] not in steps:
                steps[event["name"]] = _step(event)
            spent_us[event["name"]] = spent_us.get(event["name"], 0) + max(own_us - overhead_us, 0)
        elif event["name"] == "model_run":
            for name, step in steps.items() if inferences else ():
                step.times_s.append(spent_us.get(name, 0) / 1e6)
            ended, spent_us, inferences = [], {}, inferences + 1
    return list(steps.values())


def trace(request: Request) -> Trace:
    # A GPU's layers would otherwise be timed only until they are queued.
    os.environ["CUDA_LAUNCH_BLOCKING"] = "1"
    graph, form = read_graph(request), request.plan["model"]
    profiled = OnnxProfile(request, form, Observations())
    infer = profiled.set_inputs(read_batch(form, request.files))
    passes = sum(node.passes for node in graph.nodes)
    inferences_s = repeat(infer, most=min(MOST, MOST_EVENTS // max(passes, 1)))
    steps = read_steps(profiled.events())
    Attribution(graph, steps).by_name().by_kind().finish()
    asked_for = "cpu" if profiled.provider() == "cpu" else "gpu"
    return Trace("ONNX Runtime's profiler", asked_for, steps, graph, inferences_s, "cuda")


PROFILERS = [trace]
