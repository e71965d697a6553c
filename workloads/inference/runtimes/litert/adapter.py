"""LiteRT on the CPU, and its reference kernels."""

import functools
import os
import re
import sys
from typing import Any, List

from adapters.arrays import as_arrays, as_output
from adapters.protocol import Json, Observations, Request, Unsupported
from adapters.session import InProcessSession, add_private_packages, import_runtime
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


class LaterSubgraph:
    """The interpreter's own calls, for a signature that is not its first subgraph.

    The public runner resizes, allocates and copies in every call, which is not to be timed.
    """

    def __init__(self, interpreter: Any, index: int) -> None:
        self.wrapper, self.index = interpreter._interpreter, index
        if not hasattr(self.wrapper, "GetSubgraphIndexFromSignature"):
            raise Unsupported("this LiteRT runs only a model's first signature; upgrade it to 2.7")
        self.allocate_tensors = functools.partial(self.wrapper.AllocateTensors, index)
        self.invoke = functools.partial(self.wrapper.Invoke, index)

    def resize_tensor_input(self, tensor: int, shape: List[int]) -> None:
        sizes = sys.modules["numpy"].array(shape, "int32")
        self.wrapper.ResizeInputTensor(tensor, sizes, False, self.index)

    def set_tensor(self, tensor: int, array: Any) -> None:
        self.wrapper.SetTensor(tensor, array, self.index)

    def get_tensor(self, tensor: int) -> Any:
        return self.wrapper.GetTensor(tensor, self.index)


class LiteRt(InProcessSession):
    title = "LiteRT"
    # A delegate's library matches the board's own tflite_runtime.
    prefers_system = False

    @classmethod
    def cut(cls, request: Request) -> Any:
        from runtimes.litert.cuts import LiteRtCuts

        with open(request.files["model"], "rb") as model:
            return LiteRtCuts(model.read(), request.plan["model"])

    def __init__(self, request: Request, form: Json, seen: Observations) -> None:
        super().__init__(request, form, seen)
        with seen.phase("init"):
            self.runtime = import_litert(self.prefers_system)
            self.open_options = self.options()
        package = self.runtime.__name__.partition(".")[0]
        version = getattr(sys.modules[package], "__version__", "")
        seen.details["runtime"] = f"{package} {version}".strip()
        with seen.phase("setup"), self.explained():
            self.load()
        if form["precision"] == "fp16":
            seen.details["arithmetic"] = "fp16 weights, which LiteRT widens to fp32 on a CPU"

    def open(self, path: str) -> Any:
        """The signature's graph."""
        self.interpreter = self.runtime.Interpreter(model_path=path, **self.open_options)
        subgraph = self.form["subgraph"]
        return LaterSubgraph(self.interpreter, subgraph) if subgraph else self.interpreter

    def load(self) -> None:
        self.graph = self.open(self.model_path)
        for spec in self.form["inputs"]:
            if spec["dynamic"]:
                self.graph.resize_tensor_input(spec["index"], spec["shape"])
        self.graph.allocate_tensors()
        self.is_fresh = True

    def missing_operators(self, complaint: str) -> List[str]:
        flex = [name for name in self.form["custom_operators"] if name.startswith("Flex")]
        if flex and re.search("Select TensorFlow op|Regular TensorFlow ops|op: Flex", complaint):
            return [f"the Flex delegate (for {', '.join(flex)})"]
        return re.findall(r"(?:unresolved custom op: |for builtin opcode ')([\w:-]+)", complaint)[
            :1
        ]

    def options(self) -> Json:
        threads = int(self.request.params["threads"])
        self.seen.details["threads"] = str(threads)
        if "num_threads" in self.runtime.Interpreter.__init__.__code__.co_varnames:
            return {"num_threads": threads}
        if threads > 1:
            raise Unsupported("this LiteRT cannot be given threads; upgrade it to 2.3 or newer")
        return {}

    def set_inputs(self, inputs: List[bytes]) -> Any:
        for spec, array in zip(self.form["inputs"], as_arrays(self.form, inputs, encoded=True)):
            self.graph.set_tensor(spec["index"], array)
        self.is_fresh = False
        return self.graph.invoke

    def infer(self, inputs: List[bytes]) -> List[Output]:
        if not self.form["keeps_state"]:
            self.interpreter.reset_all_variables()
        elif not self.is_fresh:
            del self.graph, self.interpreter
            self.load()
        return self.infer_next(inputs)

    def infer_next(self, inputs: List[bytes]) -> List[Output]:
        self.set_inputs(inputs)()
        return [
            as_output(spec, self.graph.get_tensor(spec["index"]))
            for spec in self.form["outputs"]
            if spec["type"]
        ]

    def close(self) -> None:
        del self.graph, self.interpreter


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
