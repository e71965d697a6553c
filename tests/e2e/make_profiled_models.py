"""Writes one small network in both formats, with and without a slow layer, into a folder."""

import os
import sys

import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from make_checked_models import REAL, weights
from make_small_models import OPERATORS, TYPES, made, write_litert
from onnx import helper, numpy_helper
from onnxruntime.transformers.float16 import convert_float_to_float16

SIDE, CHANNELS = 40, 32
HOSTILE = '=<img src=x onerror="alert(1)">|*\x1b[31m'
# By name: the kernel's side, and whether it is depthwise.
LAYERS = {"stem": (1, False), "depth": (3, True), "planted": (11, False), HOSTILE: (1, False)}
KERNELS = {
    name: weights(CHANNELS, 1 if is_depthwise else CHANNELS, side, side) / side
    for name, (side, is_depthwise) in LAYERS.items()
}


def save_onnx(path, nodes, shape, constants):
    graph = helper.make_graph(
        nodes,
        path,
        [helper.make_tensor_value_info("x", REAL, shape)],
        [helper.make_tensor_value_info(nodes[-1].output[0], REAL, shape)],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    opsets = [helper.make_opsetid("", 13)]
    onnx.save(helper.make_model(graph, ir_version=7, opset_imports=opsets), path)


def write_as_onnx(path, names):
    nodes, last = [], "x"
    for name in names:
        side, is_depthwise = LAYERS[name]
        shape = {"pads": [side // 2] * 4, "group": CHANNELS if is_depthwise else 1}
        nodes.append(helper.make_node("Conv", [last, name + " w"], [name + " sum"], name, **shape))
        last = name + " out"
        nodes.append(helper.make_node("Relu", [name + " sum"], [last], name + " relu"))
    constants = {name + " w": KERNELS[name] for name in names}
    save_onnx(path, nodes, [1, CHANNELS, SIDE, SIDE], constants)


def write_as_litert(path, names):
    def real(name, shape):
        return (name, TYPES.FLOAT32, shape, None)

    plain = {"strideW": 1, "strideH": 1, "dilationWFactor": 1, "dilationHFactor": 1}
    plain["fusedActivationFunction"] = schema.ActivationFunctionType.RELU
    tensors, steps = [real("x", [1, SIDE, SIDE, CHANNELS])], []
    for name in names:
        is_depthwise, at = LAYERS[name][1], len(tensors)
        kernel = KERNELS[name].transpose((1, 2, 3, 0) if is_depthwise else (0, 2, 3, 1)).copy()
        tensors += [real(name + " w", kernel), real(name + " b", np.zeros(CHANNELS, "f4"))]
        tensors.append(real(name, [1, SIDE, SIDE, CHANNELS]))
        code, options = OPERATORS.CONV_2D, made(schema.Conv2DOptionsT, **plain)
        if is_depthwise:
            code = OPERATORS.DEPTHWISE_CONV_2D
            options = made(schema.DepthwiseConv2DOptionsT, depthMultiplier=1, **plain)
        steps.append((code, [at - 1, at, at + 1], [at + 2], options))
    write_litert(path, tensors, steps, [0], [len(tensors) - 1])


def write_long_chain(count):
    ends = ["x"] + [f"y{at}" for at in range(count)]
    nodes = [
        helper.make_node("Cos" if at % 2 else "Sin", [ends[at]], [ends[at + 1]], name)
        for at, name in enumerate(f"/model/blocks.{at}/mixer/wave" for at in range(count))
    ]
    save_onnx("long.onnx", nodes, [1, 256], {})


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    for stem, kept in (("new", list(LAYERS)), ("old", [n for n in LAYERS if n != "planted"])):
        write_as_onnx(stem + ".onnx", kept)
        write_as_litert(stem + ".tflite", kept)
    write_long_chain(5000)
    # This converter leaves the first operator last in the file.
    onnx.save(convert_float_to_float16(onnx.load("old.onnx"), keep_io_types=True), "half.onnx")
