"""Prints the models that the runtimes' proof.py carry, in base 64.

Each multiplies four numbers by WEIGHTS, with operators that the oldest runtimes have.
"""

import base64
from pathlib import Path

import numpy as np
import onnx
from make_small_models import OPERATORS, TYPES, write_litert, write_onnx

WEIGHTS = np.arange(12, dtype="float32").reshape(3, 4)

tensors = [
    ("x", TYPES.FLOAT32, [1, 4], None),
    ("w", TYPES.FLOAT32, WEIGHTS, None),
    ("y", TYPES.FLOAT32, [1, 3], None),
]
write_litert("proof.tflite", tensors, [(OPERATORS.FULLY_CONNECTED, [0, 1, -1], [2])], [0], [2])

real = onnx.TensorProto.FLOAT
ends = [("x", real, [1, 4])], [("y", real, [1, 3])]
write_onnx("proof.onnx", [("MatMul", ["x", "w"], ["y"])], *ends, {"w": WEIGHTS.T})

for name in ("proof.tflite", "proof.onnx"):
    print(base64.encodebytes(Path(name).read_bytes()).decode())
