"""Writes small models that are hard to check, into a folder."""

import os
import sys

import numpy as np
import onnx
from make_small_models import OPERATORS, TYPES, write_litert
from onnx import helper, numpy_helper

REAL = onnx.TensorProto.FLOAT
IMAGE = ("x", REAL, [1, 3, 32, 32])
draw = np.random.default_rng(0)


def weights(*shape):
    return draw.normal(0, 0.1, shape).astype("f4")


def write(name, nodes, inputs, outputs, **constants):
    """A node is (operator, inputs, outputs, attributes)."""
    graph = helper.make_graph(
        [helper.make_node(kind, a.split(), b.split(), **more) for kind, a, b, more in nodes],
        name,
        *([helper.make_tensor_value_info(*each) for each in ends] for ends in (inputs, outputs)),
        [numpy_helper.from_array(np.asarray(value), key) for key, value in constants.items()],
    )
    model = helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(model, name + ".onnx")


def write_detectors():
    """Four columns of pixels and two of scores, in one tensor."""
    head = [
        ("Conv", "x w", "c", {"strides": [4, 4]}),
        ("Sigmoid", "c", "p", {}),
        ("Reshape", "p shape", "q", {}),
    ]
    shared = {"w": weights(6, 3, 4, 4), "shape": [1, 6, 64]}
    ends = [IMAGE], [("y", REAL, [1, 6, 64])]

    def sizes(scores):
        return np.array([640] * 4 + scores, "f4").reshape(1, 6, 1)

    for name, scores in {"boxes": [1, 1], "half_score": [1, 0.5], "no_scores": [0, 0]}.items():
        write(name, [*head, ("Mul", "q size", "y", {})], *ends, size=sizes(scores), **shared)
    for name, size in {"coarse": sizes([1, 1]), "fine": sizes([640, 640]) / 640}.items():
        nodes = [
            *head,
            ("Mul", "q size", "m", {}),
            ("QuantizeLinear", "m step zero", "u", {}),
            ("DequantizeLinear", "u step zero", "y", {}),
        ]
        step = np.float32(size.max() / 255)
        write(name, nodes, *ends, size=size, step=step, zero=np.uint8(0), **shared)
    write("unit", [*head[:2], ("Reshape", "p shape", "y", {})], *ends, **shared)


def write_classifier():
    """Of the mean colour, in int8."""
    nodes = [
        ("ReduceMean", "x", "m", {"axes": [2, 3], "keepdims": 0}),
        ("QuantizeLinear", "m step zero", "u", {}),
        ("DequantizeLinear", "u gain zero", "logits", {}),
        ("Softmax", "logits", "y", {}),
    ]
    ends = [("x", REAL, [1, 3, 4, 4])], [("y", REAL, [1, 3])]
    steps = {"step": np.float32(1 / 255), "gain": np.float32(1 / 16)}
    write("soft", nodes, *ends, zero=np.uint8(0), **steps)


def write_signed_classifier():
    """Given pixels from -1 to 1, it tells dark pictures from light ones."""
    nodes = [
        # It looks its pixels up, so it stops at raw ones.
        ("Cast", "x", "places", {"to": onnx.TensorProto.INT64}),
        ("Gather", "ones places", "one", {}),
        ("Mul", "x one", "same", {}),
        ("Flatten", "same", "flat", {}),
        ("MatMul", "flat w", "y", {}),
    ]
    ends = [("x", REAL, [1, 3, 4, 4])], [("y", REAL, [1, 2])]
    write("signed", nodes, *ends, w=np.tile(np.float32([-1, 1]), (48, 1)), ones=np.ones(4, "f4"))
    light = np.arange(40) // 3 % 2
    np.save("shades.npy", (np.full((4, 4, 3, 40), 120) + 12 * light).T.astype("u1"))
    np.save("light.npy", light)


def write_faint_gain():
    """A quarter of these labels are wrong, so 30 inputs leave the gain of `signed` in doubt."""
    light = draw.integers(0, 2, 300)
    told = np.where(draw.random(300) < 0.25, 1 - light, light)
    np.save("many_shades.npy", (np.full((4, 4, 3, 300), 120) + 12 * light).T.astype("u1"))
    np.save("rough_light.npy", told)


def write_swapped_classes():
    """A conversion that takes two of twelve classes for each other, and an input of each."""
    ends = [("x", REAL, [1, 12])], [("y", REAL, [1, 12])]
    nodes = [
        ("QuantizeLinear", "x step zero", "u", {}),
        ("DequantizeLinear", "u gain zero", "real", {}),
        ("MatMul", "real w", "logits", {}),
        ("Softmax", "logits", "y", {}),
    ]
    steps = {"step": np.float32(1 / 255), "gain": np.float32(1 / 32), "zero": np.uint8(0)}
    same = np.eye(12, dtype="f4")
    write("classes", [("MatMul", "x w", "logits", {}), nodes[-1]], *ends, w=same * 255 / 32)
    write("classes_int8", nodes, *ends, w=same, **steps)
    write("classes_swapped", nodes, *ends, w=same[[0, 1, 2, 5, 4, 3, *range(6, 12)]], **steps)
    np.save("each_class.npy", same)


def write_litert_pairs():
    """A sum of values from -64 to 64, and its conversion."""
    wide, ones = (0.5, 0), np.ones((1, 16))
    dense = [(OPERATORS.FULLY_CONNECTED, [0, 1, -1], [2])]
    floats = [("x", [1, 16]), ("w", ones.astype("f4")), ("y", [1, 1])]
    write_litert("sum.tflite", [(a, TYPES.FLOAT32, b, None) for a, b in floats], dense, [0], [2])
    tensors = [
        ("x", TYPES.INT8, [1, 16], wide),
        ("w", TYPES.INT8, ones.astype("int8"), (1, 0)),
        ("y", TYPES.INT8, [1, 1], (8, 0)),
    ]
    write_litert("sum_int8.tflite", tensors, dense, [0], [2])
    # Calibrated on sums near 0, it clips those of made-up inputs.
    tensors[2] = ("y", TYPES.INT8, [1, 1], (0.01, 0))
    write_litert("sum_clipped.tflite", tensors, dense, [0], [2])

    # Weights in int8 and a float input, so each runtime quantises the activations its own way.
    tensors = [
        ("x", TYPES.FLOAT32, [1, 64], None),
        ("offset", TYPES.FLOAT32, draw.normal(0, 40, (1, 64)).astype("f4"), None),
        ("shifted", TYPES.FLOAT32, [1, 64], None),
        ("w", TYPES.INT8, draw.integers(-127, 128, (64, 64)).astype("int8"), (0.01, 0)),
        ("y", TYPES.FLOAT32, [1, 64], None),
    ]
    steps = [(OPERATORS.ADD, [0, 1], [2]), (OPERATORS.FULLY_CONNECTED, [2, 3, -1], [4])]
    write_litert("dynamic_range.tflite", tensors, steps, [0], [4])


def write_others():
    row, answer = ("x", REAL, [1, 16]), ("y", REAL, [1, 16])
    nodes = [("Mul", "x zero", "z", {}), ("Add", "z one", "y", {})]
    write("deaf", nodes, [row], [answer], zero=np.float32(0), one=np.float32(1))
    # Like a tree on a table, it answers only to values far above 1.
    nodes = [("Sub", "x bar", "z", {}), ("Relu", "z", "y", {})]
    write("high_bar", nodes, [row], [answer], bar=np.float32(20))
    write("noise", [("RandomNormalLike", "x", "n", {}), ("Add", "x n", "y", {})], [row], [answer])
    # The bias dwarfs all that the input does.
    nodes = [("MatMul", "x w", "z", {}), ("Add", "z bias", "y", {})]
    write("biased", nodes, [row], [answer], w=weights(16, 16), bias=np.float32(300))

    # Its scores answer to the input, and its class never does.
    nodes = [("Sigmoid", "x", "y", {}), ("Add", "y lead", "z", {})]
    nodes += [("ArgMax", "z", "label", {"axis": 1})]
    label = ("label", onnx.TensorProto.INT64, [1, 1])
    write("one_class", nodes, [row], [label, answer], lead=np.float32([2] + [0] * 15))

    # One of 32 keypoints has two peaks alike, and the other form breaks that tie the other way.
    maps = weights(32, 3, 5, 5)
    maps[0] = 0
    nodes = [
        ("Conv", "x w", "c", {}),
        ("Reshape", "c shape", "flat", {}),
        ("Add", "flat tilt", "maps", {}),
        ("ArgMax", "maps", "at", {"axis": 2, "keepdims": 0}),
        ("Cast", "at", "y", {"to": REAL}),
    ]
    for name, peak in {"points": 300, "other_points": 304}.items():
        tilt = np.zeros((32, 784), "f4")
        tilt[0, peak] = 1e-7
        write(name, nodes, [IMAGE], [("y", REAL, [1, 32])], w=maps, shape=[1, 32, 784], tilt=tilt)


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    write_detectors()
    write_classifier()
    write_signed_classifier()
    write_litert_pairs()
    write_others()
    write_faint_gain()
    write_swapped_classes()
