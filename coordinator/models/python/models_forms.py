"""One network in the form that each back end needs, and the cases that compare them."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import models_edgetpu as edgetpu
from models_errors import FailureError, gist, quietly, say
from models_output import Output

with quietly():
    import tensorflow as tf
    import tf2onnx
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

__all__ = ["Forms", "Network", "tf"]

# The highest that TensorRT 7.1, 8.0 and 8.5 take.
OPSETS = (11, 13, 17)


class Network:
    """A function of tensors with fixed shapes, as the Edge TPU demands."""

    def __init__(self, call: Callable[..., Any], inputs: Sequence[Any]) -> None:
        self.inputs = list(inputs)
        self.function = tf.function(call, input_signature=self.inputs, autograph=False)
        self.frozen = convert_variables_to_constants_v2(self.function.get_concrete_function())

    def litert(self, precision: str, calibration: Sequence[Any]) -> bytes:
        converter = tf.lite.TFLiteConverter.from_concrete_functions([self.frozen])
        if precision != "fp32":
            converter.optimizations = [tf.lite.Optimize.DEFAULT]
        if precision == "fp16":
            converter.target_spec.supported_types = [tf.float16]
        if precision == "int8":
            converter.representative_dataset = lambda: (
                [values[row : row + 1] for values in calibration]
                for row in range(len(calibration[0]))
            )
            converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
            converter.inference_input_type = converter.inference_output_type = tf.int8
            # Per-channel dense layers are newer than the Edge TPU's compiler and runtime.
            converter._experimental_disable_per_channel_quantization_for_dense_layers = True
        return bytes(converter.convert())

    def onnx(self, channels_first: Sequence[str]) -> tuple[bytes, int]:
        """At the lowest opset that will do."""
        import onnx

        for opset in OPSETS:
            try:
                model, _ = tf2onnx.convert.from_function(
                    self.function,
                    self.inputs,
                    opset=opset,
                    inputs_as_nchw=[f"{name}:0" for name in channels_first],
                )
                # tf2onnx passes operators that it does not know through.
                onnx.checker.check_model(model)
            except Exception:
                if opset == OPSETS[-1]:
                    raise
            else:
                break
        return model.SerializeToString(), opset


class Forms:
    """Writes a network's files, and a case for each. A form that fails is left out."""

    def __init__(self, output: Output, stem: str, network: Network, keys: Mapping[str, object]):
        self.output = output
        self.stem = stem
        self.network = network
        self.keys = keys
        self.complete = True
        self.made = 0
        graph = network.frozen.graph.as_graph_def().SerializeToString(deterministic=True)
        self.identity = f"{stem} {hashlib.sha256(graph).hexdigest()[:8]}"

    def add_all(self, calibration: Sequence[Any], channels_first: Sequence[str]) -> None:
        for precision in ("fp32", "fp16"):
            self.add_litert(precision, calibration)
        self.add_int8(calibration)
        self.add_onnx(channels_first)

    def add_int8(self, calibration: Sequence[Any]) -> None:
        model = self.add_litert("int8", calibration)
        compiled = edgetpu.compiled_name(self.litert_name("int8"))
        self.output.outdated.append(compiled)
        if not model:
            return
        if edgetpu.is_installed():
            say(f"Making {compiled}")
            try:
                edgetpu.compile_model(self.output.staging / model)
            except FailureError as error:
                self.leave_out(compiled, str(error))
            else:
                self.add_case("edgetpu", "edgetpu", compiled)
            return
        advice = f"{edgetpu.COMPILER} is not installed, so the Edge TPU's case is a comment."
        remedy = f"Run `{edgetpu.COMPILER} {model}` on x86-64 Linux, and take out the #s."
        say(f"{advice} {remedy}")
        self.add_case("edgetpu", "edgetpu", compiled, left_out=f"{advice}\n{remedy}")

    def litert_name(self, precision: str) -> str:
        return f"{self.stem}_{precision}.tflite"

    def add_litert(self, precision: str, calibration: Sequence[Any]) -> str:
        name = self.litert_name(precision)
        if not self.write(name, lambda: self.network.litert(precision, calibration)):
            return ""
        self.add_case(precision, "litert", name)
        return name

    def add_onnx(self, channels_first: Sequence[str]) -> None:
        name = f"{self.stem}.onnx"
        opset = OPSETS[0]

        def convert() -> bytes:
            nonlocal opset
            model, opset = self.network.onnx(channels_first)
            return model

        if not self.write(name, convert):
            return
        if opset != OPSETS[0]:
            say(f"{name} needs opset {opset}, which an older TensorRT will refuse")
        layout = {"layout": "nchw"} if channels_first else {}
        self.add_case("onnx", "onnxruntime", name, layout)
        self.add_case("tensorrt", "tensorrt", name, {**layout, "dtype": ["fp32", "fp16"]})

    def write(self, name: str, convert: Callable[[], bytes]) -> bool:
        say(f"Making {name}")
        self.output.outdated.append(name)
        try:
            with quietly():
                model = convert()
        except Exception as error:
            self.leave_out(name, gist(error))
            return False
        (self.output.staging / name).write_bytes(model)
        self.made += 1
        return True

    def leave_out(self, name: str, reason: str) -> None:
        say(f"boardbench: {name} is left out: {reason}")
        self.complete = False

    def add_case(
        self,
        form: str,
        backend: str,
        model: str,
        more: Mapping[str, object] | None = None,
        left_out: str = "",
    ) -> None:
        keys = {"name": f"{self.stem} {form}", "workload": "inference", "backend": backend}
        keys |= {"model": model, "network": self.identity}
        self.output.add_case({**keys, **self.keys, **(more or {})}, left_out)

    def finish(self) -> bool:
        """Whether every form could be made."""
        if self.made == 0:
            raise FailureError(f"no form of {self.stem} could be made")
        return self.complete
