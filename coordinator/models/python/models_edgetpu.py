"""Calling edgetpu_compiler, which reports success even when it has mapped nothing."""

from __future__ import annotations

import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

from models_errors import FailureError, gist, say

COMPILER = "edgetpu_compiler"
TPU_OPERATOR = b"edgetpu-custom-op"


def is_installed() -> bool:
    return shutil.which(COMPILER) is not None


def compiled_name(model: str) -> str:
    return f"{Path(model).stem}_edgetpu.tflite"


def count_operators(model: Path) -> tuple[int, int]:
    """Those for the Edge TPU, and those for the CPU."""
    from tensorflow.lite.python import schema_py_generated as schema

    root = schema.Model.GetRootAs(model.read_bytes(), 0)
    graph = root.Subgraphs(0)
    codes = [
        root.OperatorCodes(graph.Operators(index).OpcodeIndex()).CustomCode()
        for index in range(graph.OperatorsLength())
    ]
    return codes.count(TPU_OPERATOR), len(codes) - codes.count(TPU_OPERATOR)


def compile_model(model: Path) -> None:
    """Writes the compiled model and the compiler's log beside `model`."""
    with tempfile.TemporaryDirectory(dir=model.parent) as scratch:
        done = subprocess.run(
            [COMPILER, "-s", "-o", str(Path(scratch).resolve()), str(model.resolve())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        compiled = Path(scratch) / compiled_name(model.name)
        log = model.with_name(compiled.name).with_suffix(".log")
        log.write_bytes(done.stdout)
        if done.returncode != 0 or not compiled.exists():
            last_words = gist(done.stdout[-300:].decode(errors="replace"))
            raise FailureError(f"{COMPILER} failed ({last_words}); see {log.name}")
        try:
            on_tpu, on_cpu = count_operators(compiled)
        except (struct.error, AttributeError, TypeError) as error:
            raise FailureError(f"{COMPILER} wrote a damaged model; see {log.name}") from error
        if on_tpu == 0:
            raise FailureError(
                f"{COMPILER} reported success but mapped no operator to the Edge TPU; "
                f"{log.name} says why"
            )
        if on_cpu > 0:
            say(f"{compiled.name} leaves {on_cpu} of its operators on the CPU; see {log.name}")
        compiled.replace(model.with_name(compiled.name))
