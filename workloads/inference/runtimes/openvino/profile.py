"""OpenVINO's performance counters."""

from collections import OrderedDict
from typing import Any, Dict, List

from adapters.layers import kinds
from adapters.layers.attribution import Attribution
from adapters.layers.graph import Graph
from adapters.layers.trace import Step, Trace, repeat
from adapters.protocol import Json, Observations, Request
from adapters.tensors import read_batch
from runtimes.openvino.adapter import OpenVino
from runtimes.openvino.arithmetic import kernel_precision
from runtimes.openvino.graph import borrow_sizes, read_graph, restore_names

# A counter has whole microseconds, so a shorter layer's inferences cannot be told apart.
BLOCKS, SHORTEST_FOR_BLOCKS_S = 5, 50e-6


class Counted(OpenVino):
    def properties(self) -> Json:
        return {**super().properties(), "PERF_COUNT": "YES"}


def means_of_blocks(running_means: List[float]) -> List[float]:
    """A counter is the mean of all inferences so far. Its first reading is of two, still cold."""
    sums = [(count + 2) * mean for count, mean in enumerate(running_means)]
    last = len(sums) - 1
    blocks = min(last, BLOCKS if running_means[-1] >= SHORTEST_FOR_BLOCKS_S else 1)
    ends = [last * block // blocks for block in range(blocks + 1)] if blocks else []
    means = [max(0.0, sums[end] - sums[at]) / (end - at) for at, end in zip(ends, ends[1:])]
    return means or running_means


def _attribute(graph: Graph, steps: List[Step], compiled: Any) -> None:
    attribution = Attribution(graph, steps).by_name()
    try:
        layers = compiled.get_runtime_model().get_ordered_ops()
    except RuntimeError:
        layers = []
    facts = {layer.get_friendly_name(): layer.get_rt_info() for layer in layers}
    for number, step in enumerate(steps):
        if step.name in facts and "originalLayersNames" in facts[step.name]:
            for name in facts[step.name]["originalLayersNames"].astype(str).split(","):
                if name in graph.places and step.kind != kinds.LAYOUT:
                    attribution.give(graph.places[name], number)
    attribution.by_kind().finish()


def trace(request: Request) -> Trace:
    form = request.plan["model"]
    session = Counted(request, form, Observations())
    steps: Dict[str, Step] = OrderedDict()

    def read_counters() -> None:
        for info in session.infer_request.profiling_info:
            if info.status != info.Status.EXECUTED:
                continue
            if info.node_name not in steps:
                precision = kernel_precision(info.exec_type)
                step = Step(info.node_name, info.node_type, session.processor(), precision)
                steps[info.node_name] = step
            steps[info.node_name].times_s.append(info.real_time.total_seconds())

    inferences_s = repeat(session.set_inputs(read_batch(form, request.files)), read_counters)
    ran, graph = list(steps.values()), read_graph(session.model)
    for step in ran:
        step.times_s = means_of_blocks(step.times_s)
    _attribute(graph, ran, session.compiled)
    restore_names(graph, ran, request)
    borrow_sizes(graph, request)
    return Trace("OpenVINO's counters", session.processor(), ran, graph, inferences_s)


PROFILERS = [trace]
