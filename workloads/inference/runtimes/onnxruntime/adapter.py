"""ONNX Runtime, with its CPU, CUDA and TensorRT providers."""

import functools
import hashlib
import json
import os
import re
import sys
from typing import Any, Dict, List, Optional, Set

from adapters.arrays import as_arrays, as_output
from adapters.cache import once
from adapters.isolation import isolated
from adapters.protocol import Json, Observations, Request, Unsupported
from adapters.session import InProcessSession, Shortcut, add_private_packages, import_runtime
from adapters.tensors import Output, read_batch

# Each hands what it cannot do to the next.
PROVIDERS = {
    "tensorrt": "TensorrtExecutionProvider",
    "cuda": "CUDAExecutionProvider",
    "cpu": "CPUExecutionProvider",
}

MISSING_OPERATOR = (
    r"[\w.:]+(?=\(-?\d+\) is not a registered function/op)",
    r"(?<=No Op registered for )\w+",
    r"(?<=Could not find an implementation for )\w+(?=\()",
)

SATURATION = (
    "ONNX Runtime's int8 kernels differ from the reference, as they do where their sums saturate "
    "on an x86 CPU without VNNI, such as this; quantise with `reduce_range=True` to prevent it"
)


class OnnxRuntime(InProcessSession):
    title = "ONNX Runtime"

    @classmethod
    def prepare(cls, request: Request, seen: Observations) -> None:
        if request.params["provider"] == "cpu":
            return
        form = request.plan["model"]

        def profile() -> Json:
            session = OnnxProfile(request, form, Observations())
            return session.operators_by_provider(read_batch(form, request.files))

        operators = once(
            "placement", lambda: isolated(profile, cls.title, request.cache_dir), request, seen
        )
        note_placement(operators, request.params["provider"], seen)

    @classmethod
    def shortcut(cls, request: Request) -> Optional[Shortcut]:
        if (request.params["provider"], request.plan["model"]["precision"]) != ("cpu", "int8"):
            return None
        with open("/proc/cpuinfo", "rb") as cpu:
            saturates = os.uname().machine == "x86_64" and b"vnni" not in cpu.read()
        return Shortcut(OnnxInFloats, SATURATION) if saturates else None

    @classmethod
    def cut(cls, request: Request) -> Any:
        from runtimes.onnxruntime.cuts import OnnxCuts

        form = request.plan["model"]
        if request.params["provider"] == "tensorrt":
            raise Unsupported("TensorRT would build another engine to show its layers")
        if form["ort"]:
            raise Unsupported("an .ort file cannot be cut into layers, unlike its .onnx")
        with open(request.files["model"], "rb") as model:
            return OnnxCuts(model.read(), form)

    def __init__(self, request: Request, form: Json, seen: Observations) -> None:
        super().__init__(request, form, seen)
        # fp32 would otherwise be TF32 on an Orin.
        os.environ["NVIDIA_TF32_OVERRIDE"] = "0"
        with seen.phase("init"):
            add_private_packages("onnxruntime", first=True)
            self.runtime = import_runtime(
                ["onnxruntime"],
                "ONNX Runtime",
                "run `boardbench deploy --with onnxruntime HOST`, or "
                f"`{sys.executable} -m pip install onnxruntime` on the device",
            )
        seen.details["runtime"] = f"onnxruntime {self.runtime.__version__}"
        with seen.phase("setup"), self.explained():
            self.session = self.open(self.options())
        self.names = [spec["name"] for spec in form["outputs"]]

    def missing_operators(self, complaint: str) -> List[str]:
        return re.findall("|".join(MISSING_OPERATOR), complaint)[:1]

    def provider(self) -> str:
        return str(self.request.params["provider"])

    def options(self) -> Any:
        options = self.runtime.SessionOptions()
        options.intra_op_num_threads = int(self.request.params.get("threads", 1))
        self.seen.details["threads"] = str(options.intra_op_num_threads)
        return options

    def open(self, options: Any) -> Any:
        wanted = PROVIDERS[self.provider()]
        available = self.runtime.get_available_providers()
        if wanted not in available:
            raise Unsupported(
                f"this ONNX Runtime has no {wanted}, only {', '.join(available)}; install the "
                f"GPU build with `{sys.executable} -m pip install onnxruntime-gpu` "
                "(on a Jetson, NVIDIA's wheel for its JetPack)"
            )
        if self.form["ort"]:
            # It goes by the file's ending otherwise.
            options.add_session_config_entry("session.load_model_format", "ORT")
        # An output that is not of its declared size would be warned of in every timed run.
        options.log_severity_level = 3
        chain = list(PROVIDERS.values())
        chain = [name for name in chain[chain.index(wanted) :] if name in available]
        session = self.runtime.InferenceSession(
            self.model_path,
            options,
            providers=chain,
            provider_options=[self.provider_options(name) for name in chain],
        )
        # Left to itself it warns, and goes on with the next provider.
        if session.get_providers()[0] != wanted:
            raise Unsupported(
                f"{wanted} did not start, so ONNX Runtime would have used "
                f"{session.get_providers()[0]}; check that the device has a GPU and the CUDA, "
                "cuDNN and TensorRT versions that this ONNX Runtime was built for"
            )
        session.disable_fallback()
        self.seen.details["provider"] = wanted
        return session

    def provider_options(self, name: str) -> Dict[str, str]:
        if name != PROVIDERS["tensorrt"]:
            return {}
        from runtimes.tensorrt import gpu

        precision = self.form["precision"]
        # Given another shape, it would widen a cached engine to take both, which slows it.
        shapes = [spec["shape"] for spec in self.form["inputs"]]
        identity = [self.form["sha256"], precision, shapes, self.runtime.__version__]
        identity.append(once("gpu", gpu.identity, self.request, self.seen))
        key = hashlib.sha256(json.dumps(identity).encode()).hexdigest()
        engines = os.path.join(self.request.build_cache_dir, "onnxruntime-" + key[:32])
        os.makedirs(engines, exist_ok=True)
        os.utime(engines)
        return {
            "trt_fp16_enable": str(precision == "fp16"),
            "trt_int8_enable": str(precision == "int8"),
            "trt_engine_cache_enable": "True",
            "trt_engine_cache_path": engines,
        }

    def set_inputs(self, inputs: List[bytes]) -> Any:
        names = [spec["name"] for spec in self.form["inputs"]]
        feed = dict(zip(names, as_arrays(self.form, inputs, encoded=False)))
        return functools.partial(self.session.run, self.names, feed)

    def infer(self, inputs: List[bytes]) -> List[Output]:
        values = self.set_inputs(inputs)()
        return [as_output(spec, value) for spec, value in zip(self.form["outputs"], values)]


class OnnxReference(OnnxRuntime):
    def provider(self) -> str:
        return "cpu"

    def options(self) -> Any:
        options = self.runtime.SessionOptions()
        options.graph_optimization_level = self.runtime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self.seen.details["kernels"] = "ONNX Runtime on the CPU, unoptimised"
        return options


class OnnxInFloats(OnnxRuntime):
    """Optimised, but for the int8 kernels."""

    def options(self) -> Any:
        options = super().options()
        options.add_session_config_entry("session.disable_quant_qdq", "1")
        return options


class OnnxProfile(OnnxRuntime):
    """Finds where the operators run, and leaves TensorRT's engines in the cache."""

    def options(self) -> Any:
        options = super().options()
        options.enable_profiling = True
        options.profile_file_prefix = os.path.join(self.request.cache_dir, "profile")
        return options

    def events(self) -> List[Json]:
        """Ends the profile."""
        path = self.session.end_profiling()
        with open(path, encoding="utf-8", errors="replace") as file:
            # Names are not escaped everywhere.
            events: List[Json] = json.load(file, strict=False)
        os.remove(path)
        return events

    def operators_by_provider(self, inputs: List[bytes]) -> Dict[str, int]:
        self.infer(inputs)
        nodes: Dict[str, Set[str]] = {}
        for event in self.events():
            facts = event.get("args", {})
            if facts.get("provider") and not facts.get("op_name", "").startswith("Memcpy"):
                nodes.setdefault(facts["provider"], set()).add(event["name"])
        return {provider: len(names) for provider, names in nodes.items()}


def note_placement(operators: Dict[str, int], provider: str, seen: Observations) -> None:
    wanted = PROVIDERS[provider]
    others = {name: count for name, count in sorted(operators.items()) if name != wanted}
    if not operators:
        seen.details["placement"] = "unknown: the profile names no provider"
        return
    seen.metrics["cpu_operators"] = others.get(PROVIDERS["cpu"], 0)
    if others:
        places = " and ".join(f"{count} ran on {name}" for name, count in others.items())
        seen.caveats["fallback"] = (
            f"of the model's {sum(operators.values())} operators, {places}, not on {wanted}"
        )


SESSION = OnnxRuntime
REFERENCE = OnnxReference
