"""ONNX Runtime's own profiler."""

import os
import re
from collections import OrderedDict
from typing import Any, Dict, List

from adapters.layers import kinds
from adapters.layers.attribution import Attribution
from adapters.layers.graph import Node
from adapters.layers.trace import MOST, Step, Trace, repeat
from adapters.protocol import Json, Observations, Request
from adapters.tensors import read_batch
from runtimes.onnxruntime.adapter import PROVIDERS, OnnxRuntime
from runtimes.onnxruntime.graph import (
    is_layer,
    name_of,
    read_events,
    survey_graph,
    tensors_of,
    with_profiling,
)

# Writing and reading more would take longer than the inferences.
MOST_EVENTS = 4000
NESTING = ("If", "Loop", "Scan", "SequenceMap", "BeamSearch", "GreedySearch")


class Profiled(OnnxRuntime):
    def options(self) -> Any:
        return with_profiling(super().options(), self.request)


def _step(event: Json) -> Step:
    op = event["args"]["op_name"]
    inputs = tensors_of(event, "input")
    in_integers = re.search("Integer|DynamicQuantize(MatMul|LSTM)|QAttention", op)
    precision = "int8" if in_integers else kinds.precision_of(inputs[0].type) if inputs else ""
    on_cpu = event["args"].get("provider", PROVIDERS["cpu"]) == PROVIDERS["cpu"]
    step = Step(name_of(event), op, "cpu" if on_cpu else "gpu", precision)
    if step.kind in (kinds.LAYOUT, kinds.CONVERSION, kinds.COPY):
        step.own = Node(step.name, op)
        step.own.inputs, step.own.outputs = inputs, tensors_of(event, "output")
    return step


def read_steps(events: List[Json]) -> List[Step]:
    """Without the first inference. A loop keeps only the time that its body does not have."""
    steps: Dict[str, Step] = OrderedDict()
    ended: List[Json] = []
    spent_us: Dict[str, int] = {}
    inferences = 0
    # Each is written when it ends.
    for event in events:
        if is_layer(event):
            own_us = event["dur"]
            while ended and ended[-1]["ts"] >= event["ts"] and event["args"]["op_name"] in NESTING:
                own_us -= ended.pop()["dur"]
            ended.append(event)
            if event["name"] not in steps:
                steps[event["name"]] = _step(event)
            spent_us[event["name"]] = spent_us.get(event["name"], 0) + max(own_us, 0)
        elif event["name"] == "model_run":
            for name, step in steps.items() if inferences else ():
                step.times_s.append(spent_us.get(name, 0) / 1e6)
            ended, spent_us, inferences = [], {}, inferences + 1
    return list(steps.values())


def trace(request: Request) -> Trace:
    # A GPU's layers would otherwise be timed only until they are queued.
    os.environ["CUDA_LAUNCH_BLOCKING"] = "1"
    graph, form = survey_graph(request), request.plan["model"]
    profiled = Profiled(request, form, Observations())
    infer = profiled.set_inputs(read_batch(form, request.files))
    passes = sum(node.passes for node in graph.nodes)
    inferences_s = repeat(infer, most=min(MOST, MOST_EVENTS // max(passes, 1)))
    steps = read_steps(read_events(profiled.session))
    Attribution(graph, steps).by_name().by_kind().finish()
    asked_for = "cpu" if profiled.provider() == "cpu" else "gpu"
    return Trace("ONNX Runtime's profiler", asked_for, steps, graph, inferences_s, "cuda")


PROFILERS = [trace]
