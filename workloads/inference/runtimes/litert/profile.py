"""LiteRT's own profiler, and where there is none, each operator alone."""

import itertools
import os
from typing import Dict, Hashable, List, Tuple, Type

from adapters.layers import kinds
from adapters.layers.attribution import Attribution
from adapters.layers.graph import Graph, Node, without_constants
from adapters.layers.trace import ENOUGH_S, Step, Trace, repeat
from adapters.protocol import Failed, Observations, Request, Unsupported
from adapters.tensors import read_batch
from runtimes.litert import c_profiler
from runtimes.litert.adapter import LiteRt, import_litert
from runtimes.litert.alone import OperatorsAlone
from runtimes.litert.graph import ModelFile, precision_of, sized_nodes


def _read(request: Request) -> Tuple[ModelFile, List[Node], Graph]:
    model = ModelFile(request.files["model"], request.plan["model"])
    nodes = sized_nodes(model, request)
    return model, nodes, Graph(without_constants(nodes, model.inputs))


def _step_for(at: int, graph: Graph) -> Step:
    node = graph.nodes[at]
    step = Step(node.name, node.op, precision=precision_of(node))
    step.nodes = [at]
    return step


def _attribute_kernels(steps: List[Step], is_delegated: List[bool], graph: Graph) -> None:
    """XNNPACK names only its kernels, but runs them in the order of its operators."""
    attribution = Attribution(graph, steps)
    runs = itertools.groupby(range(len(steps)), is_delegated.__getitem__)
    parts = [list(numbers) for delegated, numbers in runs if delegated]
    places = attribution.partition([numbers[0] for numbers in parts])
    for numbers in parts:
        kernels = sum(steps[number].kind in kinds.PRODUCTS for number in numbers)
        if kernels != sum(graph.nodes[at].is_product for at in places[numbers[0]]):
            raise Failed("XNNPACK's kernels cannot be matched with the model's operators")
        attribution.in_order(numbers, places[numbers[0]]).fill_gaps(numbers, places[numbers[0]])
    attribution.finish()


def by_profiler(request: Request) -> Trace:
    form, threads = request.plan["model"], int(request.params["threads"])
    runtime = import_litert(prefers_system=False)
    compiled = c_profiler.CompiledModel(runtime, request.files["model"], form, threads)
    _, nodes, graph = _read(request)
    if any(node.is_opaque for node in graph.nodes) and not form["keeps_state"]:
        raise Unsupported("the profiler's own work would swamp a loop's")
    seen: List[List[c_profiler.Event]] = []

    def note_events() -> None:
        layers = (c_profiler.OPERATOR, c_profiler.DELEGATED)
        events = compiled.events()
        seen.append([e for e in events if e.type in layers and e.subgraph == form["subgraph"]])

    inferences_s = repeat(compiled.set_inputs(read_batch(form, request.files)), note_events)
    places = {id(node): at for at, node in enumerate(graph.nodes)}
    steps, is_delegated = [], []
    for events in zip(*seen):
        first = events[0]
        is_delegated.append(first.type == c_profiler.DELEGATED)
        node = None if is_delegated[-1] or first.place >= len(nodes) else nodes[first.place]
        if id(node) in places:
            steps.append(_step_for(places[id(node)], graph))
        else:
            op = first.tag.partition(" (")[0]
            steps.append(Step(first.tag, op, precision=kinds.precision_of(first.tag)))
        steps[-1].times_s = [event.seconds for event in events]
    _attribute_kernels(steps, is_delegated, graph)
    return Trace("LiteRT's profiler", "cpu", steps, graph, inferences_s)


def each_alone(request: Request, kind: Type[LiteRt] = LiteRt) -> Trace:
    form = request.plan["model"]
    model, nodes, graph = _read(request)
    session, inputs = kind(request, form, Observations()), read_batch(form, request.files)
    inferences_s = repeat(session.set_inputs(inputs), enough_s=ENOUGH_S / 3)
    del session.graph, session.interpreter
    alone = OperatorsAlone(model, session, request)
    alone.set_inputs(inputs)
    live = {id(node): at for at, node in enumerate(graph.nodes)}
    last_reads = {source: at for at, node in enumerate(nodes) for source in node.sources}
    # By tensor: the operators that make it from the weights.
    makers: Dict[Hashable, List[int]] = {}
    steps = []
    for at, node in enumerate(nodes):
        operators = sorted({at}.union(*(makers.get(each, []) for each in node.sources)))
        if id(node) not in live:
            makers.update(dict.fromkeys(node.results, operators))
            continue
        steps.append(_step_for(live[id(node)], graph))
        steps[-1].times_s = alone.time(node, operators, ENOUGH_S / len(live))
        alone.forget([each for each in node.sources if last_reads[each] == at])
    os.remove(alone.path)
    return Trace("running each operator alone", "cpu", steps, graph, inferences_s)


PROFILERS = [by_profiler, each_alone]
