"""Tencent's ncnn as the back end `ncnn`. It needs `pip install ncnn` on the device.

BOARDBENCH_RUNTIMES=docs/examples/runtimes \\
    boardbench run net.ncnn.param --set backend=ncnn --set reference=net.onnx
"""

from typing import Any

import ncnn
import numpy

FORMATS = [".param"]
PRECISIONS = ["fp32"]
VERSION = ncnn.__version__


def load(model: Any) -> Any:
    """Once in each round, outside the samples. What it returns is given to `run`."""
    if any(tensor.shape[0] != 1 or tensor.type != "float32" for tensor in model.inputs):
        raise NotImplementedError("ncnn takes float32, one input at a time")
    if model.weights is None:
        raise ValueError("the model needs its .bin beside it")
    net = ncnn.Net()
    net.opt.num_threads = model.threads
    net.opt.use_vulkan_compute = False
    # Left to itself, ncnn computes in 16 bits wherever the processor can.
    net.opt.use_fp16_packed = False
    net.opt.use_fp16_storage = False
    net.opt.use_fp16_arithmetic = False
    net.opt.use_bf16_storage = False
    if net.load_param(model.path) != 0 or net.load_model(model.weights) != 0:
        raise ValueError("ncnn cannot read the model")
    return net, net.input_names(), net.output_names()


def run(loaded: Any, inputs: "list[Any]") -> "list[Any]":
    """One sample: from a NumPy array for each input to one for each output."""
    net, input_names, output_names = loaded
    outputs = []
    with net.create_extractor() as extractor:
        for place, name in enumerate(input_names):
            # ncnn has no batch, and may write over what it is given.
            extractor.input(name, ncnn.Mat(inputs[place][0]).clone())
        for name in output_names:
            status, output = extractor.extract(name)
            if status != 0:
                raise RuntimeError(f"ncnn could not compute {name}")
            outputs.append(numpy.array(output)[numpy.newaxis])
    return outputs
