"""The real OpenVINO, with a GPU and an NPU that are really its CPU.

Each compilation is noted in $STANDIN_LOG. With $STANDIN_FAULT, optimised models' answers are
negated.
"""

import json
import os
import sys

sys.path.remove(os.path.dirname(__file__))
del sys.modules["openvino"]
import openvino as real  # noqa: E402


class Npu:
    """Its plugin shows no layers, and computes in fp16."""

    def __init__(self, compiled):
        self.create_infer_request = compiled.create_infer_request

    def get_runtime_model(self):
        raise RuntimeError("Not Implemented")

    def get_property(self, name):
        return {"INFERENCE_PRECISION_HINT": real.Type.f16}[name]


class Core(real.Core):
    available_devices = ["CPU", "GPU.0", "GPU.1", "NPU"]

    def get_property(self, device, name):
        return super().get_property("CPU", name)

    def compile_model(self, model, device, properties):
        with open(os.environ["STANDIN_LOG"], "a") as log:
            print(json.dumps({"device": device, **properties}), file=log)
        if os.environ.get("STANDIN_FAULT") and "SNIPPETS_MODE" not in properties:
            result = model.get_results()[0]
            result.input(0).replace_source_output(
                real.opset8.negative(result.input_value(0)).output(0)
            )
        compiled = super().compile_model(model, "CPU", properties)
        return Npu(compiled) if device == "NPU" else compiled


real.Core = Core
