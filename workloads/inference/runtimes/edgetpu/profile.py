"""An Edge TPU shows no layers, so its part of the model is timed as one."""

from adapters.layers import kinds
from adapters.layers.attribution import Attribution
from adapters.layers.graph import Graph, without_constants
from adapters.layers.trace import Trace
from adapters.protocol import Request
from runtimes.edgetpu.adapter import EdgeTpu
from runtimes.litert.graph import ModelFile
from runtimes.litert.profile import each_alone


def trace(request: Request) -> Trace:
    found = each_alone(request, EdgeTpu)._replace(asked_for="edgetpu")
    for step in found.steps:
        if step.kind == kinds.PARTITION:
            step.name, step.ran_on, step.precision = "the mapped part", "edgetpu", "int8"
    twin = request.plan.get("reference")
    if not twin or twin["format"] != request.plan["model"]["format"]:
        return found
    # The model that it was compiled from tells what the part holds.
    model = ModelFile(request.files[twin["file"]], twin)
    graph = Graph(without_constants(model.nodes({}), model.inputs))
    for step in found.steps:
        step.own = None if step.kind == kinds.PARTITION else found.graph.nodes[step.nodes[0]]
        step.nodes = []
    Attribution(graph, found.steps).by_name().finish()
    return found._replace(graph=graph)


PROFILERS = [trace]
