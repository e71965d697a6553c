"""The real LiteRT, with the fault that planted.py describes in all but its reference kernels."""

import importlib
from pathlib import Path
from typing import Any

from planted import Fault, import_real
from zero_points import spoil_litert

import_real("ai_edge_litert")
real = importlib.import_module("ai_edge_litert.interpreter")


class FaultyCore:
    """Goes round the native interpreter, which invoke() and signature runners both call."""

    def __init__(self, core: Any, fault: Fault) -> None:
        self.core = core
        self.fault = fault
        self.outputs: dict[tuple[int, int], Any] = {}
        self.ends = {0: (list(core.InputIndices()), list(core.OutputIndices()))}
        for key, signature in core.GetSignatureDefs().items():
            ends = (list(signature["inputs"].values()), list(signature["outputs"].values()))
            self.ends.setdefault(core.GetSubgraphIndexFromSignature(key), ends)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.core, name)

    def Invoke(self, graph: int = 0) -> None:
        inputs, outputs = self.ends[graph]
        given = [self.core.GetTensor(index, graph) for index in inputs]
        spoilt = self.fault.spoil_inputs(given)
        changed = [
            each for each in zip(inputs, given, spoilt, strict=True) if each[1] is not each[2]
        ]
        for index, _, array in changed:
            self.core.SetTensor(index, array, graph)
        self.core.Invoke(graph)
        answer = [self.core.GetTensor(index, graph) for index in outputs]
        # Or a second inference on the same input would swap its channels back.
        for index, array, _ in changed:
            self.core.SetTensor(index, array, graph)

        chosen = outputs[min(self.fault.number, len(outputs) - 1)]
        _, zero_point = self.core.TensorQuantization(chosen, graph)
        answer = self.fault.spoil_outputs(answer, zero_point, graph)
        for index, array in zip(outputs, answer, strict=True):
            self.outputs[graph, index] = array

    def GetTensor(self, index: int, graph: int = 0) -> Any:
        if (graph, index) in self.outputs:
            return self.outputs[graph, index].copy()
        return self.core.GetTensor(index, graph)

    def tensor(self, _owner: Any, index: int, graph: int = 0) -> Any:
        if (graph, index) in self.outputs:
            return self.outputs[graph, index]
        return self.core.tensor(self.core, index, graph)


class Interpreter(real.Interpreter):
    # Callers look for `num_threads` among the parameters, to tell an old LiteRT.
    def __init__(
        self,
        model_path: Any = None,
        model_content: bytes | None = None,
        experimental_delegates: Any = None,
        num_threads: int | None = None,
        experimental_op_resolver_type: Any = real.OpResolverType.AUTO,
        **options: Any,
    ) -> None:
        fault = Fault()
        kind = (
            "" if experimental_op_resolver_type == real.OpResolverType.BUILTIN_REF else fault.kind
        )
        if kind == "zero-point":
            sound = model_content or Path(model_path).read_bytes()
            model_path, model_content = None, spoil_litert(sound, fault.number)
        super().__init__(
            model_path,
            model_content,
            experimental_delegates,
            num_threads,
            experimental_op_resolver_type,
            **options,
        )
        if kind not in ("", "zero-point"):
            self._interpreter = FaultyCore(self._interpreter, fault)


real.Interpreter = Interpreter
