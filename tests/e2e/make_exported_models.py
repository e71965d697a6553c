"""Writes a small model for each thing that exporters do into a folder, without TensorFlow."""

import os
import sys
from pathlib import Path

import flatbuffers
import numpy as np
import onnx
import onnxruntime
from ai_edge_litert import schema_py_generated as schema
from make_small_models import OPERATORS, TYPES, made, write_litert
from onnx import TensorProto, helper, numpy_helper

FLOAT, INT64, TEXT = TensorProto.FLOAT, TensorProto.INT64, TensorProto.STRING
node, end = helper.make_node, helper.make_tensor_value_info
RANDOM = np.random.default_rng(0)


def graph(nodes, inputs, outputs, **weights):
    tensors = [numpy_helper.from_array(np.asarray(value), name) for name, value in weights.items()]
    return helper.make_graph(nodes, "g", inputs, outputs, tensors)


def write_onnx(path, body, **options):
    sets = [helper.make_opsetid(*each) for each in (("", 17), ("ai.onnx.ml", 2), ("own", 1))]
    onnx.save(helper.make_model(body, opset_imports=sets, ir_version=8), path, **options)


def write_onnx_models():
    x, y = end("x", FLOAT, [1, 32]), end("y", FLOAT, None)
    w = RANDOM.random((32, 32), "f4")
    branch = graph([node("MatMul", ["x", "w"], ["t"])], [], [end("t", FLOAT, None)], w=w)
    branches = node("If", ["c"], ["y"], then_branch=branch, else_branch=branch)
    write_onnx(
        "branches.onnx",
        graph([branches], [x], [y], c=True),
        save_as_external_data=True,
        location="branches.data",
    )

    write_onnx("plain.onnx", graph([node("MatMul", ["x", "w"], ["y"])], [x], [y], w=w))
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = "small.ort"
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    onnxruntime.InferenceSession("plain.onnx", options)

    write_onnx("custom.onnx", graph([node("Decode", ["x"], ["y"], domain="own")], [x], [y]))

    # It fails unless the slice is whole.
    steps = [node("Slice", ["x", "zero", "n", "one"], ["s"]), node("MatMul", ["s", "w"], ["y"])]
    inputs = [x, end("n", INT64, [1])]
    write_onnx("whole.onnx", graph(steps, inputs, [y], zero=[0], one=[1], w=w))
    steps[1] = node("ReduceSum", ["s"], ["y"])
    write_onnx("frames.onnx", graph(steps, inputs, [y], zero=[0], one=[1]))

    # As scikit-learn's exporter writes a classifier, here of text.
    classes = {"classlabels_strings": ["dog", "cat"], "domain": "ai.onnx.ml"}
    linear = {"coefficients": [1.0, -1.0], "intercepts": [0.0, 0.5], "post_transform": "SOFTMAX"}
    steps = [
        node("Cast", ["words"], ["numbers"], to=FLOAT),
        node("LinearClassifier", ["numbers"], ["label", "scores"], **classes, **linear),
        node("ZipMap", ["scores"], ["chances"], **classes),
    ]
    maps = helper.make_map_type_proto(TEXT, helper.make_tensor_type_proto(FLOAT, []))
    chances = helper.make_value_info("chances", helper.make_sequence_type_proto(maps))
    outputs = [chances, end("label", TEXT, [None])]
    write_onnx("pets.onnx", graph(steps, [end("words", TEXT, [None, 1])], outputs))
    # For "2": the softmax of (2, -1.5), by the classes' names.
    np.save("cat_dog.npy", np.float32([[0.0293122, 0.9706878]]))

    # As in that exporter's support vector machines, its scores are the other way up.
    numbered = {"classlabels_ints": [3, 8], "domain": "ai.onnx.ml"}
    steps = [
        node("LinearClassifier", ["x"], ["choice", "scores"], **numbered, **linear),
        node("Identity", ["choice"], ["label"]),
        node("Neg", ["scores"], ["margins"]),
    ]
    outputs = [end("label", onnx.TensorProto.INT64, [None]), end("margins", FLOAT, [None, 2])]
    write_onnx("machine.onnx", graph(steps, [end("x", FLOAT, [None, 1])], outputs))
    np.save("points.npy", np.float32([[2], [-1], [1], [-3]]))
    Path("numbers.txt").write_text("3\n8\n3\n3\n")
    Path("points.txt").write_text("2\n-1\n1\n-3\n")
    Path("pets.csv").write_text("label\ndog\ncat\ndog\ndog\n")

    names = ["batch", "audio length"]
    inputs = [end("sound", FLOAT, names), end("state", FLOAT, [2, *names])]
    write_onnx("stream.onnx", graph([node("Add", ["sound", "state"], ["y"])], inputs, [y]))


def join_litert(path, parts, signatures=(), options=()):
    """Each part is a subgraph for write_litert. `options` are by subgraph and operator."""
    whole = made(schema.ModelT, version=3, buffers=[], operatorCodes=[], subgraphs=[])
    for part in parts:
        write_litert(path, *part)
        model = schema.ModelT.InitFromPackedBuf(Path(path).read_bytes())
        (subgraph,) = model.subgraphs
        for tensor in subgraph.tensors:
            tensor.buffer += len(whole.buffers)
        for operator in subgraph.operators:
            operator.opcodeIndex += len(whole.operatorCodes)
        whole.buffers += model.buffers
        whole.operatorCodes += model.operatorCodes
        whole.subgraphs.append(subgraph)
    for (subgraph, place), (kind, fields) in dict(options).items():
        operator = whole.subgraphs[subgraph].operators[place]
        operator.builtinOptionsType = getattr(schema.BuiltinOptions, kind)
        operator.builtinOptions = made(getattr(schema, kind + "T"), **fields)
    whole.signatureDefs = [
        made(
            schema.SignatureDefT,
            signatureKey=name,
            subgraphIndex=index,
            inputs=[made(schema.TensorMapT, name="x", tensorIndex=parts[index][2][0])],
            outputs=[made(schema.TensorMapT, name="y", tensorIndex=parts[index][3][0])],
        )
        for index, name in enumerate(signatures)
    ]
    builder = flatbuffers.Builder()
    builder.Finish(whole.Pack(builder), b"TFL3")
    Path(path).write_bytes(builder.Output())


def real(name, shape):
    return (name, TYPES.FLOAT32, shape, None)


def write_litert_models():
    def unary(code, size):
        return [real("in", [1, size]), real("out", [1, size])], [(code, [0], [1])], [0], [1]

    parts = [unary(OPERATORS.NEG, 2), unary(OPERATORS.SQUARE, 3)]
    join_litert("two.tflite", parts, ["decode", "serving_default"])
    np.save("squares.npy", np.float32([[1, 4, 9]]))
    write_litert("flex.tflite", *unary("FlexErf", 2))

    # It adds its input to a variable that starts at 10.
    handle = ("handle", TYPES.RESOURCE, [], None)
    opening = (OPERATORS.VAR_HANDLE, [], [0])
    tensors = [handle, real("x", [1, 3]), real("old", [1, 3]), real("new", [1, 3])]
    steps = [
        (OPERATORS.CALL_ONCE, [], []),
        opening,
        (OPERATORS.READ_VARIABLE, [0], [2]),
        (OPERATORS.ADD, [1, 2], [3]),
        (OPERATORS.ASSIGN_VARIABLE, [0, 3], []),
    ]
    start = [handle, real("ten", np.full((1, 3), 10, "f4"))]
    named = ("VarHandleOptions", {"container": "", "sharedName": "sum"})
    join_litert(
        "cell.tflite",
        [
            (tensors, steps, [1], [3]),
            (start, [opening, (OPERATORS.ASSIGN_VARIABLE, [0, 1], [])], [], []),
        ],
        options={
            (0, 0): ("CallOnceOptions", {"initSubgraphIndex": 1}),
            (0, 1): named,
            (1, 0): named,
        },
    )
    np.save("sums.npy", np.float32([[11, 12, 13]]))

    # It squares x while a count is below n.
    def whole(name, shape):
        return (name, TYPES.INT32, shape, None)

    state = [whole("i", [1]), whole("n", [1]), real("x", [1, 3])]
    after = [whole("i2", [1]), whole("n2", [1]), real("y", [1, 3])]
    main = [whole("zero", np.int32([0])), *state[1:], *after]
    test = [*state, ("go", TYPES.BOOL, [1], None)]
    body = [*state, whole("one", np.int32([1])), after[0], after[2]]
    join_litert(
        "loop.tflite",
        [
            (main, [(OPERATORS.WHILE, [0, 1, 2], [3, 4, 5])], [1, 2], [5]),
            (test, [(OPERATORS.LESS, [0, 1], [3])], [0, 1, 2], [3]),
            (
                body,
                [(OPERATORS.ADD, [0, 3], [4]), (OPERATORS.SQUARE, [2], [5])],
                [0, 1, 2],
                [4, 1, 5],
            ),
        ],
        options={(0, 0): ("WhileOptions", {"condSubgraphIndex": 1, "bodySubgraphIndex": 2})},
    )

    texts = [("a", TYPES.STRING, [2], None), ("b", TYPES.STRING, [2], None)]
    tensors = [*texts, ("same", TYPES.BOOL, [2], None)]
    write_litert("same.tflite", tensors, [(OPERATORS.EQUAL, [0, 1], [2])], [0, 1], [2])
    np.save("second.npy", np.array([False, True]))


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    write_onnx_models()
    write_litert_models()
