"""Rewrites a model so that one kernel misreads its input's zero point.

The kernel before it still writes with the true one. Changing both would only move the range.
"""

import copy
from typing import Any

import numpy as np

# Those that compute with a zero point. Others, such as pooling, refuse one that differs.
LITERT_KERNELS = (
    "ADD",
    "CONV_2D",
    "DEPTHWISE_CONV_2D",
    "DEQUANTIZE",
    "FULLY_CONNECTED",
    "MUL",
    "QUANTIZE",
    "SUB",
    "UNIDIRECTIONAL_SEQUENCE_LSTM",
)
# The third input of each is the zero point of its first.
ONNX_KERNELS = ("ConvInteger", "DequantizeLinear", "MatMulInteger", "QLinearConv", "QLinearMatMul")


def mistaken(zero_point: int, signed: bool) -> int:
    if zero_point:
        return 0
    return -128 if signed else 128


def spoil_litert(content: bytes, number: int) -> bytes:
    import flatbuffers
    from ai_edge_litert import schema_py_generated as schema

    model = schema.ModelT.InitFromPackedBuf(content, 0)
    for buffer in model.buffers:
        # Weights that follow the flatbuffer would be lost in packing it again.
        if buffer.offset > 1:
            buffer.data = np.frombuffer(content, np.uint8, buffer.size, buffer.offset)
            buffer.offset = buffer.size = 0
    graph = model.subgraphs[0]
    kernels = {getattr(schema.BuiltinOperator, name) for name in LITERT_KERNELS}

    def is_quantised(operator: Any) -> bool:
        code = model.operatorCodes[operator.opcodeIndex]
        if max(code.builtinCode, code.deprecatedBuiltinCode) not in kernels:
            return False
        tensor = graph.tensors[operator.inputs[0]]
        weights = model.buffers[tensor.buffer].data
        return (
            tensor.type in (schema.TensorType.INT8, schema.TensorType.UINT8)
            and tensor.quantization is not None
            and tensor.quantization.zeroPoint is not None
            and (weights is None or len(weights) == 0)
        )

    found = [operator for operator in graph.operators if is_quantised(operator)]
    if not found:
        return content
    victim = found[number % len(found)]
    twin = copy.deepcopy(graph.tensors[victim.inputs[0]])
    signed = twin.type == schema.TensorType.INT8
    twin.quantization.zeroPoint = [mistaken(twin.quantization.zeroPoint[0], signed)]

    # A bitcast hands the same bytes to a tensor that describes them otherwise.
    code = schema.OperatorCodeT()
    code.builtinCode = schema.BuiltinOperator.BITCAST
    code.deprecatedBuiltinCode = schema.BuiltinOperator.PLACEHOLDER_FOR_GREATER_OP_CODES
    bitcast = schema.OperatorT()
    bitcast.opcodeIndex = len(model.operatorCodes)
    bitcast.inputs, bitcast.outputs = [victim.inputs[0]], [len(graph.tensors)]
    victim.inputs = [len(graph.tensors), *victim.inputs[1:]]
    model.operatorCodes.append(code)
    graph.tensors.append(twin)
    graph.operators.insert(graph.operators.index(victim), bitcast)

    builder = flatbuffers.Builder(len(content))
    builder.Finish(model.Pack(builder), b"TFL3")
    return bytes(builder.Output())


def spoil_onnx(source: Any, number: int) -> Any:
    """From a path or bytes, to either."""
    import onnx
    from google.protobuf.message import DecodeError

    try:
        model = onnx.load_from_string(source) if isinstance(source, bytes) else onnx.load(source)
    except DecodeError:  # ONNX Runtime's own format
        return source
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    computed = {node.output[2] for node in graph.node if node.op_type == "DynamicQuantizeLinear"}
    found = [
        node
        for node in graph.node
        if node.op_type in ONNX_KERNELS
        and len(node.input) > 2
        and node.input[0] not in constants
        and (node.input[2] in constants or node.input[2] in computed)
    ]
    if not found:
        return source
    victim = found[number % len(found)]
    wrong = np.zeros((), np.uint8)
    if victim.input[2] in constants:
        true = onnx.numpy_helper.to_array(constants[victim.input[2]])
        wrong = np.full_like(true, mistaken(int(true.flat[0]), true.dtype.kind == "i"))
    victim.input[2] = "mistaken_zero_point"
    graph.initializer.append(onnx.numpy_helper.from_array(wrong, victim.input[2]))
    return model.SerializeToString()
