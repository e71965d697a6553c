"""Stands in for a Coral's tflite_runtime.

Given the delegate, it runs the CPU model that STANDIN_TPU_TWIN names in place of a compiled
one. Any other model goes to the real LiteRT, as the real delegate would leave it to the CPU.
"""

import ctypes
import os

from ai_edge_litert import interpreter as real

load_delegate = real.load_delegate


def ends(interpreter):
    details = interpreter.get_input_details() + interpreter.get_output_details()
    return [each["index"] for each in details]


class Interpreter:
    def __init__(self, model_path, experimental_delegates=None, num_threads=None):
        as_it_is = real.Interpreter(model_path=model_path)
        own, operators = ends(as_it_is), [each["op_name"] for each in as_it_is._get_ops_details()]
        if experimental_delegates and "edgetpu-custom-op" in operators:
            ctypes.CDLL("libedgetpu.so.1").standin_prepare()
            model_path = os.environ["STANDIN_TPU_TWIN"]
        self.real = real.Interpreter(model_path=model_path, num_threads=num_threads)
        # The compiler numbers the tensors anew, and a caller knows only its numbers.
        self.places = dict(zip(own, ends(self.real), strict=True))

    def set_tensor(self, index, value):
        self.real.set_tensor(self.places[index], value)

    def get_tensor(self, index):
        return self.real.get_tensor(self.places[index])

    def __getattr__(self, name):
        return getattr(self.real, name)
