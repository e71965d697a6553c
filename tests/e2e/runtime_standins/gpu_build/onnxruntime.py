"""Makes the real ONNX Runtime look like a GPU build whose GPU providers take only MatMul.

Without STANDIN_CUDA_STARTS they are listed but do not start, as when cuDNN is missing. The file
STANDIN_TRT_CALLS gets a line for each engine that the TensorRT provider built or found.
"""

import importlib
import json
import os
import sys
from pathlib import Path

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"
TENSORRT = "TensorrtExecutionProvider"
FLAGS = {"True": True, "true": True, "False": False, "false": False}

sys.path.remove(os.path.dirname(__file__))
del sys.modules["onnxruntime"]
real = importlib.import_module("onnxruntime")


def find_engine(trt_fp16_enable, trt_int8_enable, trt_engine_cache_enable, trt_engine_cache_path):
    precision = "int8" if FLAGS[trt_int8_enable] else "fp16" if FLAGS[trt_fp16_enable] else "fp32"
    engine = Path(trt_engine_cache_path, precision + ".engine")
    with open(os.environ["STANDIN_TRT_CALLS"], "a") as calls:
        print("found" if engine.exists() else "built", precision, file=calls)
    if FLAGS[trt_engine_cache_enable]:
        engine.touch()


class InferenceSession(real.InferenceSession):
    def __init__(self, path, options, providers, provider_options):
        super().__init__(path, options, providers=[CPU])
        self.started = providers if os.environ["STANDIN_CUDA_STARTS"] else [CPU]
        if self.started[0] == TENSORRT:
            find_engine(**provider_options[0])

    def get_providers(self):
        return self.started

    def end_profiling(self):
        path = Path(super().end_profiling())
        events = json.loads(path.read_text())
        for event in events:
            if event["args"].get("op_name") == "MatMul":
                event["args"]["provider"] = self.started[0]
        path.write_text(json.dumps(events))
        return str(path)


real.InferenceSession = InferenceSession
real.get_available_providers = lambda: [TENSORRT, CUDA, CPU]
