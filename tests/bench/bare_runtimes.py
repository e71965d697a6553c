"""A model on LiteRT or ONNX Runtime, called as plainly as their manuals do."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

Feed = dict[str, Any]


@dataclass(frozen=True)
class Input:
    name: str
    dtype: Any
    # A dynamic size is its name, or None.
    shape: list[int | str | None]


class LiteRt:
    keeps_state = True

    def __init__(self, path: Path, signature: str) -> None:
        from ai_edge_litert.interpreter import Interpreter

        self.interpreter = Interpreter(model_path=str(path), num_threads=1)
        signatures = self.interpreter.get_signature_list()
        signature = signature or "serving_default"
        self.runner = None
        if len(signatures) > 1 and signature in signatures:
            self.runner = self.interpreter.get_signature_runner(signature)
            self.details = self.runner.get_input_details()
            self.outputs = list(self.runner.get_output_details().values())
        else:
            self.details = {str(d["index"]): d for d in self.interpreter.get_input_details()}
            self.outputs = self.interpreter.get_output_details()
            self.interpreter.allocate_tensors()
        self.inputs = [
            Input(name, np.dtype(d["dtype"]), [int(size) for size in d["shape"]])
            for name, d in self.details.items()
        ]

    def steps(self) -> list[float]:
        """Of each output's quantisation, also where the last operator makes floats of it."""
        hidden = {}
        if self.runner is None:
            tensors = {d["index"]: d for d in self.interpreter.get_tensor_details()}
            for operator in self.interpreter._get_ops_details():
                if operator["op_name"] == "DEQUANTIZE":
                    source = tensors[operator["inputs"][0]]
                    hidden[operator["outputs"][0]] = source["quantization"][0]
        return [1 if d["quantization"][0] else hidden.get(d["index"], 0) for d in self.outputs]

    def run(self, feed: Feed) -> list[Any]:
        if self.runner is not None:
            return list(self.runner(**feed).values())
        for name, array in feed.items():
            self.interpreter.set_tensor(self.details[name]["index"], array)
        self.interpreter.invoke()
        return [self.interpreter.get_tensor(d["index"]) for d in self.outputs]


class OnnxRuntime:
    keeps_state = False

    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(
            str(path), options, providers=["CPUExecutionProvider"]
        )
        self.inputs = []
        for each in self.session.get_inputs():
            element = each.type.removeprefix("tensor(").removesuffix(")")
            dtype = np.dtype({"float": "float32", "string": "object"}.get(element, element))
            self.inputs.append(Input(each.name, dtype, each.shape))

    def steps(self) -> list[float]:
        return [0 for _ in self.session.get_outputs()]

    def run(self, feed: Feed) -> list[Any]:
        return list(self.session.run(None, feed))


def load(path: Path, signature: str) -> LiteRt | OnnxRuntime:
    return LiteRt(path, signature) if path.suffix == ".tflite" else OnnxRuntime(path)
