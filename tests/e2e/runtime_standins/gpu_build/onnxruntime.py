"""Makes the real ONNX Runtime look like a GPU build whose CUDA provider takes only MatMul.

Without STANDIN_CUDA_STARTS the provider is listed but does not start, as when cuDNN is missing.
"""

import importlib
import json
import os
import sys
from pathlib import Path

CUDA, CPU = "CUDAExecutionProvider", "CPUExecutionProvider"

sys.path.remove(os.path.dirname(__file__))
del sys.modules["onnxruntime"]
real = importlib.import_module("onnxruntime")


class InferenceSession(real.InferenceSession):
    def __init__(self, path, options, providers, provider_options):
        super().__init__(path, options, providers=[CPU])
        self.started = providers if os.environ["STANDIN_CUDA_STARTS"] else [CPU]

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
real.get_available_providers = lambda: [CUDA, CPU]
