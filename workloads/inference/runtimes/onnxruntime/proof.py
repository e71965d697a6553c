"""Shows `deploy --with` that ONNX Runtime computes. It stands alone, for the installer."""

import base64
import importlib
from typing import Any, Tuple

# tests/e2e/make_proof_models.py made it.
MODEL = """
CAc6gQEKEQoBeAoBdxIBeSIGTWF0TXVsEgVzbWFsbCo7CAQIAxABQgF3SjAAAAAAAACAQAAAAEEA
AIA/AACgQAAAEEEAAABAAADAQAAAIEEAAEBAAADgQAAAMEFaEwoBeBIOCgwIARIICgIIAQoCCARi
EwoBeRIOCgwIARIICgIIAQoCCANCBAoAEAs="""


def prove(given: Any) -> Tuple[str, Any, Any]:
    package = importlib.import_module("onnxruntime")
    model = package.InferenceSession(base64.b64decode(MODEL), providers=["CPUExecutionProvider"])
    return package.get_device()[:3], package, model.run(None, {"x": given})[0]
