"""OpenVINO, on the CPU or on Intel's GPU or NPU."""

import functools
import os
import re
import sys
from typing import Any, List, Optional, Type

from adapters.arrays import as_arrays, as_output
from adapters.protocol import Failed, Json, Observations, Request, Unsupported
from adapters.session import (
    InProcessSession,
    Sampler,
    Session,
    Shortcut,
    add_private_packages,
    import_runtime,
)
from adapters.tensors import Output
from runtimes.openvino.arithmetic import note_arithmetic

DRIVERS = {
    "GPU": "Intel's OpenCL driver (`sudo apt-get install intel-opencl-icd`)",
    "NPU": "Intel's NPU driver and Level Zero (github.com/intel/linux-npu-driver)",
}

MISSING_OPERATOR = (
    r"(?<=No conversion rule found for operations: )[\w.:, -]+",
    r"(?<=No translator found for )[\w.:-]+",
    r"(?<=Unsupported operation of type: )\w+",
    r"(?<=Cannot create )\w+(?= layer)",
)

SATURATION = (
    "OpenVINO's int8 kernels differ from the reference, as they do where their sums saturate on "
    "an x86 CPU without VNNI, such as this; quantise the weights to 7 bits to prevent it"
)


def import_openvino() -> Any:
    # Merely importing OpenVINO reports to Google Analytics, and leaves an id in ~/intel, unless
    # this package is missing. Only the newest releases heed a variable.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    add_private_packages("openvino", first=True)
    runtime = import_runtime(
        ["openvino"],
        "OpenVINO",
        f"run `boardbench deploy --with openvino HOST`, or `{sys.executable} -m pip install "
        "openvino` on the device",
    )
    if not hasattr(runtime, "Core"):
        raise Unsupported("this OpenVINO is too old; upgrade it to 2023.3 or later")
    return runtime


def _cpu_info() -> bytes:
    with open("/proc/cpuinfo", "rb") as cpu:
        return cpu.read()


def _ports(ports: List[Any], specs: List[Json], kind: str) -> List[int]:
    """The place among `ports` of each of the plan's tensors."""
    places = {name: place for place, port in enumerate(ports) for name in port.get_names()}
    if all(spec["name"] in places for spec in specs):
        return [places[spec["name"]] for spec in specs]
    if len(ports) != len(specs):
        raise Failed(f"OpenVINO finds {len(ports)} {kind} in the model, which has {len(specs)}")
    return list(range(len(specs)))


class OpenVino(InProcessSession):
    title = "OpenVINO"
    operator_advice = "export the model with standard operators, or choose another back end"

    @classmethod
    def own_reference(cls, request: Request) -> Optional[Type[Session]]:
        return OpenVinoReference

    @classmethod
    def shortcut(cls, request: Request) -> Optional[Shortcut]:
        if (request.params["processor"], request.plan["model"]["precision"]) != ("cpu", "int8"):
            return None
        saturates = os.uname().machine == "x86_64" and b"vnni" not in _cpu_info()
        return Shortcut(OpenVinoInFloats, SATURATION) if saturates else None

    @classmethod
    def cut(cls, request: Request) -> Any:
        form = request.plan["model"]
        # Asked for values inside a quantised model, it has been seen to compute other answers.
        if form["format"] != "onnx" or form["precision"] == "int8":
            raise Unsupported("OpenVINO's layers are checked only in an ONNX model of floats")
        from runtimes.onnxruntime.cuts import OnnxCuts

        with open(request.files["model"], "rb") as model:
            return OnnxCuts(model.read(), form)

    def __init__(self, request: Request, form: Json, seen: Observations) -> None:
        super().__init__(request, form, seen)
        if form["subgraph"]:
            raise Unsupported("OpenVINO runs only a LiteRT model's first signature")
        self.device = self.processor().upper()
        with seen.phase("init"):
            self.runtime = import_openvino()
            self.core = self.runtime.Core()
            self.find_device()
        seen.details["runtime"] = f"openvino {self.runtime.__version__.partition('-')[0]}"
        with self.explained():
            with seen.phase("setup"):
                self.model = self.read()
            with seen.phase("compile"):
                self.compiled = self.core.compile_model(self.model, self.device, self.properties())
                self.infer_request = self.compiled.create_infer_request()

    def processor(self) -> str:
        is_reference = self.form is self.request.plan.get("reference")
        return "cpu" if is_reference else str(self.request.params["processor"])

    def find_device(self) -> None:
        """Named outright, it is never swapped for another, as "AUTO" would be."""
        if self.device != "CPU":
            found = self.core.available_devices
            if self.device not in (name.partition(".")[0] for name in found):
                raise Unsupported(
                    f"OpenVINO finds no {self.device} here, only {', '.join(found)}; it needs "
                    f"{DRIVERS[self.device]}, and the agent in the group render"
                )
        name = self.core.get_property(self.device, "FULL_DEVICE_NAME").strip()
        self.seen.details["processor"] = f"{self.device}: {name}"

    def read(self) -> Any:
        path, weights = self.named_files()
        model = self.core.read_model(path, weights) if weights else self.core.read_model(path)
        self.input_places = _ports(model.inputs, self.form["inputs"], "inputs")
        self.output_places = _ports(model.outputs, self.form["outputs"], "outputs")
        # Fixed sizes get the fastest kernels, and an NPU takes no others.
        shapes = {
            place: self.runtime.PartialShape(spec["shape"])
            for place, spec in zip(self.input_places, self.form["inputs"])
            if spec["dynamic"] or model.input(place).get_partial_shape().is_dynamic
        }
        if shapes:
            model.reshape(shapes)
        return model

    def properties(self) -> Json:
        """For `compile_model`."""
        wanted: Json = {"PERFORMANCE_HINT": "LATENCY"}
        if self.device != "NPU":
            # Left to itself, it computes in bf16 or fp16 wherever the processor has them.
            wanted["INFERENCE_PRECISION_HINT"] = (
                "f16" if self.form["precision"] == "fp16" else "f32"
            )
            # It would also quantise some floats on the fly, and still call the kernel fp32.
            wanted["DYNAMIC_QUANTIZATION_GROUP_SIZE"] = "0"
        if self.device == "CPU":
            wanted["NUM_STREAMS"] = "1"
            wanted["INFERENCE_NUM_THREADS"] = str(int(self.request.params.get("threads", 1)))
            # So that `threads` and `cores` mean what they do for the other runtimes.
            wanted["ENABLE_HYPER_THREADING"] = "YES"
            wanted["ENABLE_CPU_PINNING"] = "NO"
        known = self.core.get_property(self.device, "SUPPORTED_PROPERTIES")
        return {name: value for name, value in wanted.items() if name in known}

    def missing_operators(self, complaint: str) -> List[str]:
        return re.findall("|".join(MISSING_OPERATOR), complaint)[:1]

    def set_inputs(self, inputs: List[bytes]) -> Any:
        for place, array in zip(self.input_places, as_arrays(self.form, inputs, encoded=True)):
            tensor = self.runtime.Tensor(array.astype(bytes) if array.dtype == object else array)
            self.infer_request.set_input_tensor(place, tensor)
        return functools.partial(self.infer_request.infer, share_outputs=True)

    def infer(self, inputs: List[bytes]) -> List[Output]:
        for state in self.infer_request.query_state():
            state.reset()
        return self.infer_next(inputs)

    def infer_next(self, inputs: List[bytes]) -> List[Output]:
        self.set_inputs(inputs)()
        return [
            as_output(spec, self.infer_request.get_output_tensor(place).data)
            for place, spec in zip(self.output_places, self.form["outputs"])
        ]

    def measure(self, inputs: List[bytes], sample: Sampler) -> List[Output]:
        outputs = super().measure(inputs, sample)
        if self.device == "CPU":
            self.seen.details["threads"] = str(self.compiled.get_property("INFERENCE_NUM_THREADS"))
        wanted = self.form["precision"]
        # Most fp16 files only store their weights so, as OpenVINO's converter does by default.
        is_demanded = wanted != "fp16" or "dtype" in self.request.params
        note_arithmetic(self.compiled, wanted, is_demanded, self.seen)
        return outputs

    def close(self) -> None:
        del self.infer_request, self.compiled


class OpenVinoInFloats(OpenVino):
    """Optimised, but for the int8 kernels."""

    def properties(self) -> Json:
        return {**super().properties(), "LP_TRANSFORMS_MODE": "NO"}


class OpenVinoReference(OpenVinoInFloats):
    """Other kernels than the timed model has. The wheel lacks OpenVINO's plain loops."""

    def __init__(self, request: Request, form: Json, seen: Observations) -> None:
        timed = request.plan["model"]
        # Most CPUs compute fp16 in fp32 too.
        is_plain = request.params.get("processor") == "cpu" and timed["precision"] != "int8"
        is_itself = is_plain and form["sha256"] == timed["sha256"]
        if is_itself and b"avx2" not in _cpu_info():
            raise Unsupported(
                "OpenVINO has no other kernels for this CPU, and cannot vouch for itself; check "
                "against an ONNX or LiteRT `reference`, with its runtime on the device"
            )
        # Below this, some models no longer compile.
        os.environ["ONEDNN_MAX_CPU_ISA"] = "AVX"
        super().__init__(request, form, seen)
        seen.details["kernels"] = "OpenVINO's plainest CPU kernels"

    def processor(self) -> str:
        return "cpu"

    def read(self) -> Any:
        model = super().read()
        # The plainest kernels cannot widen 8-bit weights as they go.
        modules = ["openvino.passes", "openvino.runtime.passes"]
        passes = import_runtime(modules, "OpenVINO's passes", "install OpenVINO again")
        folding = passes.Manager()
        folding.register_pass(passes.ConstantFolding())
        folding.run_passes(model)
        return model

    def properties(self) -> Json:
        plain = {"INFERENCE_PRECISION_HINT": "f32", "SNIPPETS_MODE": "DISABLE"}
        return {**super().properties(), **plain}


SESSION = OpenVino
REFERENCE = OpenVinoReference
