"""One large layer on a real runtime, with one thread.

`make FOLDER DTYPE` writes the models, and prints the layers' names.
`time FOLDER DTYPE LAYER RUNTIME` prints the best run's seconds for one arithmetic operation.
"""

import importlib
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

SECONDS = 0.3


@dataclass(frozen=True)
class Layer:
    """A convolution without padding. With a kernel of 1 it is stored as a matrix product."""

    side: int
    inputs: int
    outputs: int
    kernel: int

    @property
    def operations(self) -> int:
        positions = (self.side - self.kernel + 1) ** 2
        return 2 * positions * self.inputs * self.outputs * self.kernel**2


# Their weights fit in a level 2 cache or come near, where runtimes are at their best.
LAYERS = {"matmul": Layer(32, 1024, 512, 1), "conv": Layer(34, 256, 256, 3)}


def make_onnx(layer: Layer, dtype: str, path: Path) -> None:
    import onnx
    from onnx import TensorProto, helper, numpy_helper

    if layer.kernel == 1:
        operator, shape = "MatMul", [layer.side**2, layer.inputs]
        weights = [layer.inputs, layer.outputs]
    else:
        operator, shape = "Conv", [1, layer.inputs, layer.side, layer.side]
        weights = [layer.outputs, layer.inputs, layer.kernel, layer.kernel]
    values = np.random.default_rng(1).integers(-63, 64, weights)
    constants: dict[str, Any]
    if dtype == "fp16":
        kind, constants = TensorProto.FLOAT16, {"w": (values / 1024).astype(np.float16)}
        nodes = [helper.make_node(operator, ["x", "w"], ["y"])]
    else:
        kind = TensorProto.UINT8
        constants = {"w": values.astype(np.int8), "w0": np.int8(0), "x0": np.uint8(0)}
        constants |= {"fine": np.float32(0.01), "coarse": np.float32(0.5)}
        nodes = [
            helper.make_node("DequantizeLinear", ["x", "fine", "x0"], ["real_x"]),
            helper.make_node("DequantizeLinear", ["w", "fine", "w0"], ["real_w"]),
            helper.make_node(operator, ["real_x", "real_w"], ["real_y"]),
            helper.make_node("QuantizeLinear", ["real_y", "coarse", "x0"], ["y"]),
        ]
    graph = helper.make_graph(
        nodes,
        "layer",
        [helper.make_tensor_value_info("x", kind, shape)],
        [helper.make_tensor_value_info("y", kind, [None] * len(shape))],
        [numpy_helper.from_array(np.array(value), name) for name, value in constants.items()],
    )
    opsets = [helper.make_opsetid("", 13)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def make_tflite(layer: Layer, path: Path) -> None:
    import tensorflow as tf

    random = np.random.default_rng(1)
    shape = [1, layer.side, layer.side, layer.inputs]
    weights = random.random([layer.kernel, layer.kernel, layer.inputs, layer.outputs], np.float32)
    if layer.kernel == 1:
        shape = [layer.side**2, layer.inputs]
        function = tf.function(lambda x: tf.matmul(x, weights[0, 0] - 0.5))
    else:
        function = tf.function(lambda x: tf.nn.conv2d(x, weights - 0.5, 1, "VALID"))
    concrete = function.get_concrete_function(tf.TensorSpec(shape))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([concrete], function)
    converter.optimizations = [tf.lite.Optimize.DEFAULT]
    converter.representative_dataset = lambda: [[random.random(shape, np.float32)]]
    converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
    converter.inference_input_type = converter.inference_output_type = tf.int8
    path.write_bytes(converter.convert())


def on_litert(stem: Path, _dtype: str) -> Callable[[], Any]:
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(str(stem.with_suffix(".tflite")), num_threads=1)
    interpreter.allocate_tensors()
    (tensor,) = interpreter.get_input_details()
    interpreter.set_tensor(tensor["index"], np.ones(tensor["shape"], tensor["dtype"]))
    return lambda: interpreter.invoke()


def on_onnxruntime(stem: Path, dtype: str) -> Callable[[], Any]:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = stem.with_suffix(".onnx")
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    x = np.ones(session.get_inputs()[0].shape, np.float16 if dtype == "fp16" else np.uint8)
    return lambda: session.run(None, {"x": x})


def on_openvino(stem: Path, dtype: str) -> Callable[[], Any]:
    # Or importing OpenVINO would report its use.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    openvino = importlib.import_module("openvino")

    hint = "f16" if dtype == "fp16" else "f32"
    settings = {"INFERENCE_NUM_THREADS": 1, "INFERENCE_PRECISION_HINT": hint}
    model = openvino.Core().compile_model(stem.with_suffix(".onnx"), "CPU", settings)
    request = model.create_infer_request()
    request.get_input_tensor().data[...] = 1
    return lambda: request.infer(share_outputs=True)


def best_seconds(run: Callable[[], Any]) -> float:
    times: list[float] = []
    while sum(times) < SECONDS or len(times) < 5:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def main(command: str, folder: str, dtype: str, name: str = "", runtime: str = "") -> None:
    if command == "make":
        for stem, layer in LAYERS.items():
            make_onnx(layer, dtype, Path(folder, stem + ".onnx"))
            if dtype == "int8":
                make_tflite(layer, Path(folder, stem + ".tflite"))
        print(*LAYERS)
        return
    load = {"litert": on_litert, "onnxruntime": on_onnxruntime, "openvino": on_openvino}[runtime]
    print(best_seconds(load(Path(folder, name), dtype)) / LAYERS[name].operations)


if __name__ == "__main__":
    main(*sys.argv[1:])
