"""Adds models for OpenVINO to a folder that make_small_models.py has filled."""

import os
import sys
from pathlib import Path

import flatbuffers
import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from make_small_models import write_onnx

sys.modules["openvino_telemetry"] = None
import openvino as ov  # noqa: E402
from openvino import opset13 as steps  # noqa: E402

os.chdir(sys.argv[1])
draw = np.random.default_rng(1)
# OpenVINO wants a layer's options even where all are the usual ones.
for path in map(Path, ("colour.tflite", "colour_int8.tflite")):
    model = schema.ModelT.InitFromPackedBuf(path.read_bytes(), 0)
    (dense,) = model.subgraphs[0].operators
    dense.inputs = dense.inputs[:2]
    dense.builtinOptionsType = schema.BuiltinOptions.FullyConnectedOptions
    dense.builtinOptions = schema.FullyConnectedOptionsT()
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    path.write_bytes(builder.Output())

for source in ("colour.onnx", "colour_int8.tflite"):
    ov.save_model(ov.Core().read_model(source), source.split(".")[0] + ".xml", False)
ov.save_model(ov.Core().read_model("colour.onnx"), "halved.xml", True)

real = onnx.TensorProto.FLOAT
write_onnx(
    "conv.onnx",
    [("Conv", ["image", "w"], ["a"]), ("Relu", ["a"], ["b"]), ("Conv", ["b", "v"], ["y"])],
    [("image", real, [1, 3, 12, 12])],
    [("y", real, [1, 16, 8, 8])],
    {
        "w": draw.normal(size=(16, 3, 3, 3)).astype("float32"),
        "v": draw.normal(size=(16, 16, 3, 3)).astype("float32"),
    },
)
write_onnx(
    "mask.onnx",
    [("Conv", ["image", "w"], ["scores"]), ("ArgMax", ["scores"], ["classes"])],
    [("image", real, [1, 3, 12, 12])],
    [("classes", onnx.TensorProto.INT64, [1, 16, 10, 10])],
    {"w": draw.normal(size=(16, 3, 3, 3)).astype("float32")},
)
mask = onnx.load("mask.onnx")
mask.graph.node[1].attribute.append(onnx.helper.make_attribute("axis", 1))
mask.graph.output[0].type.tensor_type.shape.dim[1].dim_value = 1
onnx.save(mask, "mask.onnx")
ov.save_model(ov.Core().read_model("mask.onnx"), "mask.xml", False)
ov.save_model(ov.Core().read_model("conv.onnx"), "conv.xml", False)


def quantised(value, low, high, levels):
    ends = [np.float32(end) for end in (low, high, low, high)]
    return steps.fake_quantize(value, *ends, levels)


def convolved(value, weights):
    return steps.convolution(value, weights, [1, 1], [0, 0], [0, 0], [1, 1])


# Only the first convolution is quantised. Its weights are too small for any sum to saturate.
image = steps.parameter([1, 3, 12, 12], np.float32, name="image")
small = steps.constant(draw.uniform(-0.4, 0.4, (16, 3, 3, 3)).astype("float32"))
first = convolved(quantised(image, 0, 1, 256), quantised(small, -1, 1, 255))
second = convolved(steps.relu(first), draw.normal(size=(16, 16, 3, 3)).astype("float32"))
ov.save_model(ov.Model([second], [image]), "partly_int8.xml", False)

# Its answer is the sum of all its inputs so far.
x = steps.parameter([1, 8], np.float32, name="x")
before = steps.read_value(steps.constant(np.zeros((1, 8), "float32")), "sum", np.float32, [1, 8])
total = steps.add(before, x)
ov.save_model(ov.Model([total.output(0)], [steps.assign(total, "sum")], [x]), "stateful.xml", False)
