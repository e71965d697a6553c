"""`boardbench models matmul`: A × B in int8, as the 1×1 convolution that an Edge TPU can run.

A's rows are the pixels of the input, and B is the weights.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from models_errors import quietly
from models_output import Output, output_in


def add_product(output: Output, n: int) -> bool:
    from models_forms import Forms, Network, tf

    height = max(side for side in range(1, math.isqrt(n) + 1) if n % side == 0)
    shape = (1, height, n // height, n)
    a, b = np.random.default_rng(n).uniform(-1, 1, (2, n, n)).astype(np.float32)
    stem = f"matmul_{n}"
    np.save(output.staging / f"{stem}_a.npy", a.reshape(shape))
    product = a.astype(np.float64) @ b.astype(np.float64)
    np.save(output.staging / f"{stem}_product.npy", product.astype(np.float32).reshape(shape))
    with quietly():
        network = Network(
            lambda rows: tf.nn.conv2d(rows, b.reshape(1, 1, n, n), 1, "VALID"),
            [tf.TensorSpec(shape, tf.float32, "a")],
        )
    output.add_case({"workload": "matmul", "backend": "cpu", "n": n, "threads": "all"})
    output.add_case({"workload": "matmul", "backend": "cuda", "n": n, "dtype": ["fp32", "fp16"]})
    keys = {
        # The native case's name, which puts the two in one ranking.
        "task": f"matmul n={n}",
        "input": f"{stem}_a.npy",
        "reference": f"{stem}_product.npy",
        "layout": "nhwc",
        "dtype": "int8",
        "threads": "all",
        "flops": 2 * n**3,
    }
    forms = Forms(output, stem, network, keys)
    forms.add_int8([a.reshape(shape)])
    return forms.finish()


def run(options: Mapping[str, str]) -> bool:
    sizes = sorted({int(n) for n in options["n"].split(",")})
    with output_in(options["out"]) as output:
        complete = [add_product(output, n) for n in sizes]
    return all(complete)
