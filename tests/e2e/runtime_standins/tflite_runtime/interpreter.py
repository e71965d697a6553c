"""Stands in for a Coral's tflite_runtime.

Given the delegate, it runs the CPU model that STANDIN_TPU_TWIN names in place of a compiled
one. Any other model goes to the real LiteRT, as the real delegate would leave it to the CPU.
"""

import ctypes
import os
from pathlib import Path

from ai_edge_litert import interpreter as real

load_delegate = real.load_delegate


class Interpreter:
    def __init__(self, model_path, experimental_delegates=None, num_threads=None):
        if experimental_delegates and b"edgetpu-custom-op" in Path(model_path).read_bytes():
            ctypes.CDLL("libedgetpu.so.1").standin_prepare()
            model_path = os.environ["STANDIN_TPU_TWIN"]
        self.real = real.Interpreter(model_path=model_path, num_threads=num_threads)

    def __getattr__(self, name):
        return getattr(self.real, name)
