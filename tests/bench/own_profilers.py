"""Prints a model's times by layer, in the order they ran, as its runtime's own profiler has them.

Usage: own_profilers.py RUNTIME MODEL. Sizes that the model leaves open are 1.
"""

import json
import statistics
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

INFERENCES = 40


def of_onnxruntime(path: str) -> list[float]:
    import onnxruntime

    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        options = onnxruntime.SessionOptions()
        options.enable_profiling, options.profile_file_prefix = True, folder + "/profile"
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(path, options)
        feed = {
            each.name: np.random.rand(*(n if isinstance(n, int) else 1 for n in each.shape)).astype(
                each.type.removeprefix("tensor(").rstrip(")").replace("float", "f4")
            )
            for each in session.get_inputs()
        }
        for _ in range(INFERENCES):
            session.run(None, feed)
        for event in json.loads(Path(session.end_profiling()).read_text()):
            if event["cat"] == "Node":
                times[event["name"]].append(event["dur"] / 1e6)
    return [statistics.median(each) for each in times.values()]


def of_openvino(path: str) -> list[float]:
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino  # type: ignore[import-not-found]

    core = openvino.Core()
    model = core.read_model(path)
    model.reshape(
        {
            at: [max(1, size.min_length) for size in port.partial_shape]
            for at, port in enumerate(model.inputs)
        }
    )
    settings = {
        "PERF_COUNT": "YES",
        "INFERENCE_NUM_THREADS": "1",
        "INFERENCE_PRECISION_HINT": "f32",
    }
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    for tensor in request.input_tensors:
        tensor.data[...] = np.random.rand(*tensor.shape)
    for _ in range(10 * INFERENCES):
        request.infer()
    infos = [info for info in request.profiling_info if info.status == info.Status.EXECUTED]
    return [info.real_time.total_seconds() for info in infos]


def of_litert(path: str) -> list[float]:
    """Only our binding reaches its profiler, so this takes the events before we read them."""
    sys.path.insert(0, str(Path(__file__).parents[2] / "workloads/inference"))
    from ai_edge_litert import interpreter
    from runtimes.litert import c_profiler  # type: ignore[import-not-found]

    details = interpreter.Interpreter(path).get_input_details()
    specs = [{**each, "type": "", "dynamic": False} for each in details]
    compiled = c_profiler.CompiledModel(interpreter, path, {"signature": "", "inputs": specs}, 1)
    infer = compiled.set_inputs(
        [np.random.rand(*each["shape"]).astype(each["dtype"]).tobytes() for each in details]
    )
    runs, kinds = [], (c_profiler.OPERATOR, c_profiler.DELEGATED)
    for _ in range(INFERENCES):
        infer()
        runs.append([e.seconds for e in compiled.events() if e.type in kinds])
    return [statistics.median(each) for each in zip(*runs, strict=True)]


if __name__ == "__main__":
    profilers = {"litert": of_litert, "onnxruntime": of_onnxruntime, "openvino": of_openvino}
    print(json.dumps(profilers[sys.argv[1]](sys.argv[2])))
