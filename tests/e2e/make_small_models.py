"""Writes small models and their inputs into a folder, without TensorFlow.

The `colour` models take a 4 × 4 image, and score its mean red, green and blue.
"""

import gzip
import os
import struct
import sys
from pathlib import Path

import flatbuffers
import numpy as np
import onnx
from ai_edge_litert import schema_py_generated as schema
from onnx import helper, numpy_helper
from PIL import Image

OPERATORS, TYPES = schema.BuiltinOperator, schema.TensorType
# By class, row, column and channel.
MEANS = np.broadcast_to(np.eye(3, dtype="float32")[:, None, None, :] / 16, (3, 4, 4, 3))


def made(kind, **fields):
    value = kind()
    vars(value).update(fields)
    return value


def write_litert(path, tensors, operators, inputs, outputs):
    """A tensor is (name, type, shape or values, quantisation); an operator (code, in, out), and
    perhaps its options."""
    model = made(schema.ModelT, version=3, buffers=[schema.BufferT()], operatorCodes=[])
    graph = made(schema.SubGraphT, tensors=[], operators=[], inputs=inputs, outputs=outputs)
    for name, kind, shape, quantisation in tensors:
        tensor = made(schema.TensorT, name=name, type=kind, shape=shape)
        if isinstance(shape, np.ndarray):
            tensor.shape, tensor.buffer = list(shape.shape), len(model.buffers)
            model.buffers.append(made(schema.BufferT, data=list(shape.tobytes())))
        if quantisation:
            scale, zero = quantisation
            tensor.quantization = made(
                schema.QuantizationParametersT, scale=[scale], zeroPoint=[zero]
            )
        graph.tensors.append(tensor)
    for index, (code, ins, outs, *options) in enumerate(operators):
        custom, number = (code, OPERATORS.CUSTOM) if isinstance(code, str) else (None, code)
        model.operatorCodes.append(
            made(
                schema.OperatorCodeT,
                builtinCode=number,
                deprecatedBuiltinCode=min(number, 127),
                customCode=custom,
            )
        )
        graph.operators.append(made(schema.OperatorT, opcodeIndex=index, inputs=ins, outputs=outs))
        if options and custom:
            graph.operators[-1].customOptions = list(options[0])
        elif options:
            kind = getattr(schema.BuiltinOptions, type(options[0]).__name__.removesuffix("T"))
            vars(graph.operators[-1]).update(builtinOptions=options[0], builtinOptionsType=kind)
    model.subgraphs = [graph]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), b"TFL3")
    Path(path).write_bytes(builder.Output())


def write_onnx(path, nodes, inputs, outputs, constants, **options):
    def values(tensors):
        return [helper.make_tensor_value_info(*tensor) for tensor in tensors]

    weights = [numpy_helper.from_array(array, name) for name, array in constants.items()]
    steps = [helper.make_node(*node) for node in nodes]
    graph = helper.make_graph(steps, "small", values(inputs), values(outputs), weights)
    model = helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 11)])
    onnx.save(model, path, **options)


def write_litert_models():
    dense = [(OPERATORS.FULLY_CONNECTED, [0, 1, -1], [2])]
    for name, factor in {"colour": 1, "zeros": 0, "nan": np.nan, "negated": -1}.items():
        tensors = [
            ("image", TYPES.FLOAT32, [1, 4, 4, 3], None),
            ("weights", TYPES.FLOAT32, MEANS.reshape(3, 48) * np.float32(factor), None),
            ("scores", TYPES.FLOAT32, [1, 3], None),
        ]
        write_litert(f"{name}.tflite", tensors, dense, [0], [2])
    write_litert("mystery.tflite", tensors, [("Mystery", [0], [2])], [0], [2])

    unit = (1 / 255, -128)
    for name, sign in {"colour": 1, "negated": -1}.items():
        weights = (MEANS.reshape(3, 48) * 1600 * sign).astype("int8")
        tensors = [
            ("image", TYPES.INT8, [1, 4, 4, 3], unit),
            ("weights", TYPES.INT8, weights, (1 / 1600, 0)),
            ("scores", TYPES.INT8, [1, 3], unit),
            ("between", TYPES.INT8, [1, 3], unit),
        ]
        write_litert(f"{name}_int8.tflite", tensors, dense, [0], [2])
    write_litert("colour_int8_edgetpu.tflite", tensors, [("edgetpu-custom-op", [0], [2])], [0], [2])
    partly = [("edgetpu-custom-op", [0], [3]), (OPERATORS.RELU, [3], [2])]
    write_litert("partly_mapped.tflite", tensors, partly, [0], [2])

    tensors = [(name, TYPES.FLOAT32, [1, 5], None) for name in ("a", "b", "sum", "product")]
    both = [(OPERATORS.ADD, [0, 1], [2]), (OPERATORS.MUL, [0, 1], [3])]
    write_litert("pair.tflite", tensors, both, [0, 1], [2, 3])


def write_onnx_models():
    real, index = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64
    weights = MEANS.transpose(3, 1, 2, 0).reshape(48, 3)
    nodes = [("Flatten", ["image"], ["flat"]), ("MatMul", ["flat", "weights"], ["scores"])]

    def colour(path, batch, matrix, **options):
        ends = [("image", real, [batch, 3, 4, 4])], [("scores", real, [batch, matrix.shape[1]])]
        write_onnx(path, nodes, *ends, {"weights": matrix}, **options)

    colour("colour.onnx", "batch", weights)
    colour("colour_blind.onnx", "batch", np.roll(weights, 1, axis=1))
    colour("fixed.onnx", 1, weights)
    colour("background.onnx", 1, np.pad(weights, ((0, 0), (1, 0))))
    colour(
        "apart.onnx",
        1,
        weights,
        save_as_external_data=True,
        size_threshold=0,
        location="weights.bin",
    )
    write_onnx(
        "argmax.onnx",
        [("ArgMax", ["scores"], ["classes"])],
        [("scores", real, [16, 100])],
        [("classes", index, [1, 100])],
        {},
    )
    write_onnx(
        "lookup.onnx",
        [("Gather", ["table", "ids"], ["found"]), ("Mul", ["found", "mask"], ["masked"])],
        [("ids", index, ["batch", "length"]), ("mask", real, ["batch", "length"])],
        [("masked", real, ["batch", "length"]), ("found", real, ["batch", "length"])],
        {"table": np.arange(1, 11, dtype="float32")},
    )


def write_inputs():
    """Three images of each class, of which one "2" is really red."""
    colours = [[(200, 40, 90)] * 3, [(30, 220, 60)] * 3, [(20, 70, 240)] * 2 + [(250, 0, 0)]]
    for label, row in enumerate(colours):
        os.makedirs(f"images/{label}")
        for colour, ending in zip(row, ["bmp", "jpg", "png"], strict=True):
            Image.new("RGB", (40, 30), colour).save(f"images/{label}/picture.{ending}")
    pixels = np.broadcast_to(np.array(colours, "uint8").reshape(9, 1, 1, 3), (9, 4, 4, 3))
    Path("images.gz").write_bytes(
        gzip.compress(struct.pack(">5I", 0x804, *pixels.shape) + pixels.tobytes())
    )
    Path("labels.idx").write_bytes(
        struct.pack(">2I", 0x801, 9) + bytes([0, 0, 0, 1, 1, 1, 2, 2, 2])
    )
    np.save("values.npy", np.asfortranarray(pixels / 255))
    np.save("short.npy", np.zeros((4, 3, 3), "float32"))
    first = np.array(colours[0][0]) / 255
    np.save("unit.npy", first)
    np.save("imagenet.npy", (first - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225))
    np.save("caffe.npy", first[::-1] * 255 - (103.939, 116.779, 123.68))
    np.save("tie.npy", np.broadcast_to(np.array([0.5, 0.5, 0]), (4, 4, 3)))
    np.save("near.npy", [0.7, 0.3, 0])
    np.save("far.npy", [0.1, 0.1, 0.8])
    # Two of a hundred pixels have class 15, and a third has it by less than fp16 can tell.
    scores = np.zeros((16, 100), "float32")
    scores[0], scores[15, :3] = 1, (2, 2, 1.0001)
    np.save("scores.npy", scores)
    os.mkdir("tokens")
    np.save("tokens/ids.npy", np.array([[9, 0, 4]]))
    np.save("tokens/mask.npy", np.array([[1.0, 0.5, 0.0]]))
    np.save("masked.npy", np.array([[10.0, 0.5, 0.0]]))


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    write_litert_models()
    write_onnx_models()
    write_inputs()
