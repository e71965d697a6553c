"""TensorRT's own profiler, in a run of trtexec that times nothing else."""

import json
import os
from typing import List

from adapters.layers.attribution import Attribution
from adapters.layers.graph import Graph
from adapters.layers.trace import FEWEST, Step, Trace
from adapters.protocol import Json, Observations, Request
from adapters.tensors import read_batch
from runtimes.onnxruntime.graph import read_graph
from runtimes.tensorrt import layer_files, trtexec
from runtimes.tensorrt.adapter import TensorRt


def attribute(graph: Graph, steps: List[Step], infos: Json) -> None:
    attribution = Attribution(graph, steps)
    for number, step in enumerate(steps):
        for name in layer_files.operators_in(step.name, infos.get(step.name, {})):
            ends = [graph.places[end] for end in name.split("...") if end in graph.places]
            for at in range(ends[0], ends[-1] + 1) if ends else ():
                attribution.give(at, number)
    attribution.finish()


def trace(request: Request) -> Trace:
    form = request.plan["model"]
    session = TensorRt(request, form, Observations())
    engine = session.engine
    times, info = (os.path.join(request.cache_dir, name) for name in ("layers.json", "info.json"))
    command = session.command(read_batch(form, request.files))
    command += ["--duration=1", f"--iterations={FEWEST}", f"--exportProfile={times}"]
    if engine.version >= (8, 2):
        command += ["--profilingVerbosity=detailed", f"--exportLayerInfo={info}"]
    trtexec.run(command, request.cache_dir, "profile the engine")

    described: Json = {}
    if os.path.exists(info):
        with open(info, encoding="utf-8", errors="replace") as file:
            described = layer_files.infos_by_name(json.load(file, strict=False))
    with open(times, encoding="utf-8", errors="replace") as file:
        steps = layer_files.read_steps(file.read(), described, engine.dla is not None)
    graph = read_graph(request)
    attribute(graph, steps, described)
    place, probed_on = ("gpu", "cuda") if engine.dla is None else ("dla", "")
    return Trace("TensorRT's profiler", place, steps, graph, [], probed_on)


PROFILERS = [trace]
