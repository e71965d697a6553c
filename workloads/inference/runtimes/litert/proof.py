"""Shows `deploy --with` that LiteRT computes. It stands alone, for the installer."""

import base64
import importlib
import sys
from importlib.machinery import PathFinder
from typing import Any, Tuple

# tests/e2e/make_proof_models.py made it.
MODEL = """
GAAAAFRGTDMAAA4AFAAQAAwACAAAAAQADgAAABAAAABkAAAAXAEAAAMAAAACAAAAUAAAAAwAAAAA
AAYACAAEAAYAAAAEAAAAMAAAAAAAAAAAAIA/AAAAQAAAQEAAAIBAAACgQAAAwEAAAOBAAAAAQQAA
EEEAACBBAAAwQQQABAAEAAAAAQAAABAAAAAMABQAEAAMAAgABAAMAAAAEAAAAEQAAABIAAAATAAA
AAEAAAAQAAAAAAAKAAwAAAAIAAQACgAAAAgAAAAMAAAAAQAAAAIAAAADAAAAAAAAAAEAAAD/////
AQAAAAIAAAABAAAAAAAAAAMAAABoAAAANAAAAAQAAACw////CAAAAAwAAAABAAAAeQAAAAIAAAAB
AAAAAwAAAAwAEAAMAAAACAAEAAwAAAAMAAAAAQAAAAwAAAABAAAAdwAAAAIAAAADAAAABAAAAAwA
DAAIAAAAAAAEAAwAAAAIAAAADAAAAAEAAAB4AAAAAgAAAAEAAAAEAAAAAQAAABAAAAAMAAwACwAA
AAAABAAMAAAACQAAAAAAAAk="""


def prove(given: Any) -> Tuple[str, Any, Any]:
    names = ["tflite_runtime", "ai_edge_litert"]
    found = [name for folder in sys.path for name in names if PathFinder.find_spec(name, [folder])]
    package = importlib.import_module((found or names)[0])
    module = importlib.import_module(package.__name__ + ".interpreter")
    model = module.Interpreter(model_content=base64.b64decode(MODEL))
    model.allocate_tensors()
    model.set_tensor(0, given)
    model.invoke()
    return "CPU", package, model.get_tensor(2)
