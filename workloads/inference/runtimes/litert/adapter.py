"""LiteRT on the CPU, and its reference kernels."""

import os
import sys
from typing import Any, List

from adapters.protocol import Json, Observations, Request, Unsupported
from adapters.session import (
    InProcessSession,
    add_private_packages,
    as_arrays,
    as_output,
    import_runtime,
)
from adapters.tensors import Output

MODULES = (
    "ai_edge_litert.interpreter",
    "tflite_runtime.interpreter",
    "tensorflow.lite.python.interpreter",
)


def import_litert(prefers_system: bool) -> Any:
    private = add_private_packages("litert", first=not prefers_system)
    old_first = prefers_system or os.path.isdir(os.path.join(private, "tflite_runtime"))
    modules = sorted(MODULES, key=lambda name: not (old_first and name.startswith("tflite_")))
    package = "ai-edge-litert" if sys.version_info[:2] >= (3, 9) else "tflite-runtime"
    return import_runtime(
        modules,
        "LiteRT (ai_edge_litert, tflite_runtime or tensorflow)",
        f"run `boardbench deploy --with litert HOST`, or `{sys.executable} -m pip install "
        f"{package}` on the device",
    )


class LiteRt(InProcessSession):
    title = "LiteRT"
    # A delegate's library matches the board's own tflite_runtime.
    prefers_system = False

    def __init__(self, request: Request, form: Json, seen: Observations) -> None:
        super().__init__(request, form, seen)
        with seen.phase("init"):
            self.runtime = import_litert(self.prefers_system)
            options = self.options()
        package = self.runtime.__name__.partition(".")[0]
        version = getattr(sys.modules[package], "__version__", "")
        seen.details["runtime"] = f"{package} {version}".strip()
        with seen.phase("setup"):
            self.interpreter = self.runtime.Interpreter(model_path=self.model_path, **options)
            self.inputs = self.interpreter.get_input_details()
            for spec, actual in zip(form["inputs"], self.inputs):
                if list(actual["shape"]) != spec["shape"]:
                    self.interpreter.resize_tensor_input(actual["index"], spec["shape"])
            self.interpreter.allocate_tensors()
        if form["precision"] == "fp16":
            seen.details["arithmetic"] = "fp16 weights, which LiteRT widens to fp32 on a CPU"

    def options(self) -> Json:
        threads = int(self.request.params["threads"])
        self.seen.details["threads"] = str(threads)
        if "num_threads" in self.runtime.Interpreter.__init__.__code__.co_varnames:
            return {"num_threads": threads}
        if threads > 1:
            raise Unsupported("this LiteRT cannot be given threads; upgrade it to 2.3 or newer")
        return {}

    def set_inputs(self, inputs: List[bytes]) -> Any:
        for actual, array in zip(self.inputs, as_arrays(self.form, inputs)):
            self.interpreter.set_tensor(actual["index"], array)
        return self.interpreter.invoke

    def infer(self, inputs: List[bytes]) -> List[Output]:
        self.interpreter.reset_all_variables()
        self.set_inputs(inputs)()
        return [
            as_output(spec, self.interpreter.get_tensor(actual["index"]))
            for spec, actual in zip(self.form["outputs"], self.interpreter.get_output_details())
            if spec["type"]
        ]

    def close(self) -> None:
        del self.interpreter


class LiteRtReference(LiteRt):
    """Plain loops that share no code with the optimised kernels."""

    def options(self) -> Json:
        resolvers = getattr(self.runtime, "OpResolverType", None)
        if resolvers is not None:
            self.seen.details["kernels"] = "LiteRT's reference kernels"
            return {"experimental_op_resolver_type": resolvers.BUILTIN_REF}
        if self.form["sha256"] == self.request.plan["model"]["sha256"]:
            raise Unsupported("this LiteRT has no reference kernels")
        self.seen.details["kernels"] = "LiteRT on the CPU"
        return {}


SESSION = LiteRt
REFERENCE = LiteRtReference
