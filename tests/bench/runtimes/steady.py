"""An outside runtime whose one device takes a fixed time, however the host's speed wanders."""

import fcntl
import time
from typing import IO, Any

from ai_edge_litert.interpreter import Interpreter

FORMATS = [".tflite"]
PRECISIONS = ["int8"]
SERVICE_S = 0.0015


def load(model: Any) -> tuple[Any, IO[bytes]]:
    interpreter = Interpreter(model_path=model.path, num_threads=1)
    interpreter.allocate_tensors()
    return interpreter, open(model.path, "rb")


def run(loaded: tuple[Any, IO[bytes]], inputs: list[Any]) -> list[Any]:
    interpreter, device = loaded
    fcntl.flock(device, fcntl.LOCK_EX)
    done_at_s = time.monotonic() + SERVICE_S
    interpreter.set_tensor(interpreter.get_input_details()[0]["index"], inputs[0])
    interpreter.invoke()
    outputs = [interpreter.get_tensor(each["index"]) for each in interpreter.get_output_details()]
    while time.monotonic() < done_at_s:
        pass
    fcntl.flock(device, fcntl.LOCK_UN)
    return outputs
