"""The Python with real LiteRT, ONNX Runtime and TensorFlow, and the public test data."""

import os
import subprocess

import pytest
from harness import SOURCE

ML_PYTHON = SOURCE / "build/ml-venv/bin/python"
SHARED_DATA = SOURCE.parent / "shared/data"

needs_ml = pytest.mark.skipif(
    not ML_PYTHON.exists(), reason="build/ml-venv is missing; `./dev test` makes it"
)


# build/ml-venv has no byte code, and every start would compile NumPy or TensorFlow again.
KEEP_BYTE_CODE = {
    "PYTHONDONTWRITEBYTECODE": "",
    "PYTHONPYCACHEPREFIX": str(ML_PYTHON.parents[1] / "byte-code"),
}


def use_ml_python(lab):
    """For the coordinator, and for agents started after this."""
    lab.environment |= KEEP_BYTE_CODE | {"BOARDBENCH_PYTHON": str(ML_PYTHON)}
    return lab


def run_ml_python(*arguments, **options):
    options["env"] = options.get("env", os.environ) | KEEP_BYTE_CODE
    done = subprocess.run([ML_PYTHON, *arguments], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def shared_file(name):
    path = SHARED_DATA / name
    if not path.exists():
        pytest.skip(f"../shared/data/{name} is missing")
    return path
