"""Writes small models whose outputs hide what happens inside them, into a folder."""

import os
import sys

import numpy as np
import onnx
import onnxruntime
from make_checked_models import REAL, draw, weights, write
from make_small_models import OPERATORS, TYPES, write_litert


def write_compiled(name, tensors):
    compiled = [("edgetpu-custom-op", [0], [1])]
    write_litert(name + "_edgetpu.tflite", [tensors[0], tensors[-1]], compiled, [0], [1])


def write_coarse_ends():
    """Their last layers are so coarse that a small fault before them hardly shows."""

    def dense(name, size, in_step, out_step):
        return [
            (name + " weights", TYPES.INT8, draw.integers(-127, 128, (size, 64), "i1"), (1, 0)),
            (name + " bias", TYPES.INT32, np.zeros(size, "i4"), (in_step, 0)),
            (name, TYPES.INT8, [1, size], (out_step, 0)),
        ]

    steps = [(OPERATORS.FULLY_CONNECTED, [at, at + 1, at + 2], [at + 3]) for at in (0, 3)]
    for name, zero_point, step in (("off", -3, 1000), ("barely_off", -1, 2500)):
        tensors = [
            ("x", TYPES.INT8, [1, 64], (1, zero_point)),
            *dense("hidden", 64, 1, step),
            *dense("y", 32, step, 4e6),
        ]
        write_litert(name + ".tflite", tensors, steps, [0], [6])
        write_compiled(name, tensors)
        misread = ("x", TYPES.INT8, [1, 64], (1, 0))
        write_litert(name + "_misread.tflite", [misread, *tensors[1:]], steps, [0], [6])


def write_sum():
    """A zero point of 1 moves most of its values by one step. Its second output is constant."""
    tensors = [
        ("a", TYPES.INT8, [1, 512], (0.3713, 1)),
        ("b", TYPES.INT8, [1, 512], (0.2957, 0)),
        ("sum", TYPES.INT8, [1, 512], (0.7019, 0)),
        ("three", TYPES.INT8, np.int8([3]), (1, 0)),
        ("nine", TYPES.INT8, [1], (1, 0)),
    ]
    steps = [(OPERATORS.ADD, [0, 1], [2]), (OPERATORS.MUL, [3, 3], [4])]
    write_litert("sum.tflite", tensors, steps, [0, 1], [2, 4])


def write_restless(name, matrix, step, ratio):
    """Its output is what coarser steps leave over, which a rounding moves as any input does.

    By `ratio`, XNNPACK and the reference round few or many of the fine values otherwise.
    """
    tensors = [
        ("x", TYPES.INT8, [1, 256], (1, 0)),
        ("weights", TYPES.INT8, matrix.astype("i1"), (1, 0)),
        ("ones", TYPES.INT8, 100 * np.eye(256, dtype="i1"), (0.01, 0)),
        ("sums", TYPES.INT8, [1, 256], (step, 0)),
        ("fine", TYPES.INT8, [1, 256], (ratio * step, 0)),
        ("coarse", TYPES.INT8, [1, 256], (2.04 * ratio * step, 0)),
        ("y", TYPES.INT8, [1, 256], (ratio * step / 100, 0)),
    ]
    steps = [
        (OPERATORS.FULLY_CONNECTED, [0, 1, -1], [3]),
        (OPERATORS.QUANTIZE, [3], [4]),
        (OPERATORS.FULLY_CONNECTED, [4, 2, -1], [5]),
        (OPERATORS.SUB, [4, 5], [6]),
    ]
    write_litert(name + ".tflite", tensors, steps, [0], [6])
    negated = [*steps[:-1], (OPERATORS.SUB, [5, 4], [6])]
    write_litert(name + "_negated.tflite", tensors, negated, [0], [6])
    write_compiled(name, tensors)


def write_custom():
    """Only XNNPACK has its last operator, whose options are padding and strides."""
    tensors = [
        ("x", [1, 4, 4, 3]),
        ("bent", [1, 4, 4, 3]),
        ("weights", weights(2, 2, 2, 3)),
        ("bias", weights(2)),
        ("y", [1, 8, 8, 2]),
    ]
    steps = [
        (OPERATORS.LOGISTIC, [0], [1]),
        ("Convolution2DTransposeBias", [1, 2, 3], [4], np.int32([1, 2, 2]).tobytes()),
    ]
    floats = [(name, TYPES.FLOAT32, shape, None) for name, shape in tensors]
    write_litert("custom.tflite", floats, steps, [0], [4])


def write_quantised_products():
    def requantised(source, name, scale):
        return [
            ("QuantizeLinear", f"{source} {scale} middle", name, {}),
            ("DequantizeLinear", f"{name} {scale} middle", name + "_real", {}),
        ]

    nodes = [
        ("QuantizeLinear", "x step zero", "u", {}),
        ("DequantizeLinear", "u step zero", "u_real", {}),
        ("DequantizeLinear", "w step none", "w_real", {}),
        ("MatMul", "u_real w_real", "sums", {}),
        *requantised("sums", "hidden", "fine"),
        ("Tanh", "hidden_real", "bent", {}),
        *requantised("bent", "y", "coarse"),
    ]
    ends = [("x", REAL, [1, 64])], [("y_real", REAL, [1, 32])]
    shared = {"step": np.float32(1 / 255), "middle": np.uint8(128), "none": np.int8(0)}
    # Pairs of the largest weights overflow the 16 bits that AVX2 sums them in.
    large = np.repeat(draw.choice([-127, 127], (32, 32)), 2, 0).astype("i1")
    scales = {"fine": np.float32(0.06), "coarse": np.float32(0.01)}
    write("saturating", nodes, *ends, w=large, zero=np.uint8(0), **scales, **shared)
    scales = {"fine": np.float32(0.015), "coarse": np.float32(0.1)}
    small = draw.integers(-63, 64, (64, 32), "i1")
    write("off", nodes, *ends, w=small, zero=np.uint8(6), **scales, **shared)


def write_segmenters():
    """A fault in one row of their input moves too few of their classes to count."""
    nodes = [("Conv", "x w", "scores", {}), ("ArgMax", "scores", "y", {"axis": 1, "keepdims": 0})]
    w = weights(8, 3, 1, 1)
    # The batches of the last two are above 4 MiB, and cannot be split.
    shapes = {"mask": ("batch", 128), "mask_of_24": (24, 128), "large_mask": (1, 600)}
    for name, (batch, side) in shapes.items():
        mask = ("y", onnx.TensorProto.INT64, [batch, side, side])
        write(name, nodes, [("x", REAL, [batch, 3, side, side])], [mask], w=w)
    apart = {"save_as_external_data": True, "size_threshold": 0, "location": "mask.data"}
    onnx.save(onnx.load("mask.onnx"), "mask_apart.onnx", **apart)


def write_softmaxes():
    """The second is so sure of its class that it is an argmax."""
    nodes = [("Sub", "x half", "z", {}), ("MatMul", "z w", "logits", {})]
    nodes += [("Softmax", "logits", "y", {})]
    ends = [("x", REAL, [1, 64])], [("y", REAL, [1, 20])]
    w = np.random.default_rng(1).normal(0, 1, (64, 20)).astype("f4")
    write("unsure", nodes, *ends, w=w, half=np.float32(0.5))
    write("sure", nodes, *ends, w=1e6 * w, half=np.float32(0.5))


def write_varying():
    """It chooses among the values above their mean, which are more for some inputs."""
    nodes = [("ReduceMean", "x", "mean", {}), ("Greater", "x mean", "high", {})]
    nodes += [("Squeeze", "high", "keep", {})]
    nodes += [("Compress", "x keep", "kept", {"axis": 1}), ("ArgMax", "kept", "y", {"axis": 1})]
    write("varying", nodes, [("x", REAL, [1, 256])], [("y", onnx.TensorProto.INT64, [1, 1])])


def write_ort(name):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = name + ".ort"
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    onnxruntime.InferenceSession(name + ".onnx", options)


def write_wide():
    """Two inputs fill the room that a small model's many do. It tints the mean colour."""
    unit, image = (1 / 255, -128), [1, 256, 256, 3]
    tensors = [
        ("x", TYPES.INT8, image, unit),
        ("tint", TYPES.INT8, np.int8([127, 70, 30]), (1 / 127, 0)),
        ("axes", TYPES.INT32, np.int32([1, 2]), None),
        ("y", TYPES.INT8, [1, 3], unit),
        ("tinted", TYPES.INT8, image, unit),
        *((f"same {at}", TYPES.INT8, image, unit) for at in range(11)),
    ]
    steps = [
        (OPERATORS.MUL, [0, 1], [4]),
        *((OPERATORS.RELU, [at], [at + 1]) for at in range(4, 15)),
    ]
    write_litert("wide.tflite", tensors, [*steps, (OPERATORS.MEAN, [15, 2], [3])], [0], [3])
    np.save(
        "greys.npy", np.broadcast_to(np.uint8([60, 200])[:, None, None, None], (2, 256, 256, 3))
    )


os.chdir(sys.argv[1])
write_coarse_ends()
write_sum()
write_restless("restless", draw.integers(-1, 2, (256, 256)), 7, 1.1)
write_restless("magnifying", np.eye(256), 2.01, 2.02)
write_custom()
write_quantised_products()
write_segmenters()
write_softmaxes()
write_wide()
write_varying()
for stem in ("mask", "sure", "unsure", "off"):
    write_ort(stem)
