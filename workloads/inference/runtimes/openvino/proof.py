"""Shows `deploy --with` that OpenVINO computes. It stands alone, for the installer."""

import importlib
import sys
from typing import Any, Tuple


def prove(given: Any) -> Tuple[str, Any, Any]:
    # Or importing OpenVINO would report to Google Analytics.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    package = importlib.import_module("openvino")
    steps = getattr(package, "opset8", None) or importlib.import_module("openvino.runtime.opset8")
    weights = importlib.import_module("numpy").arange(12, dtype="float32").reshape(3, 4)
    x = steps.parameter(list(given.shape), given.dtype.type)
    model = package.Model([steps.matmul(x, steps.constant(weights), False, True)], [x])
    compiled = package.Core().compile_model(model, "CPU", {"INFERENCE_PRECISION_HINT": "f32"})
    return "CPU", package, compiled(given)[0]
