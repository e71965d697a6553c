"""Stands in for edgetpu_compiler: `-s -o DIR MODEL`. What it writes runs on no real Edge TPU.

$STANDIN_MAPS_NOTHING and $STANDIN_CRASHES name models for which it does just that.
"""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

import flatbuffers
from ai_edge_litert import schema_py_generated as schema


def as_one_custom_operator(original: bytes) -> bytes:
    model: Any = schema.ModelT.InitFromPackedBuf(original, 0)
    graph = model.subgraphs[0]
    code = schema.OperatorCodeT()
    code.builtinCode = code.deprecatedBuiltinCode = schema.BuiltinOperator.CUSTOM
    code.customCode = "edgetpu-custom-op"
    operator = schema.OperatorT()
    operator.inputs, operator.outputs = graph.inputs, graph.outputs
    model.operatorCodes, graph.operators = [code], [operator]
    builder = flatbuffers.Builder()
    builder.Finish(model.Pack(builder), file_identifier=b"TFL3")
    return bytes(builder.Output())


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("-s", action="store_true")
    parser.add_argument("-o", type=Path, default=Path())
    parser.add_argument("model", type=Path)
    arguments = parser.parse_args()
    if arguments.model.name == os.environ.get("STANDIN_CRASHES"):
        sys.exit("Internal compiler error. Aborting!")
    model = arguments.model.read_bytes()
    if arguments.model.name != os.environ.get("STANDIN_MAPS_NOTHING"):
        model = as_one_custom_operator(model)
    (arguments.o / f"{arguments.model.stem}_edgetpu.tflite").write_bytes(model)
    print("Model compiled successfully in 1 ms.")


if __name__ == "__main__":
    main()
