"""TensorRT, through the board's trtexec."""

import contextlib
import math
import os
import statistics
from array import array
from typing import List, Optional, Tuple, Type

from adapters.cache import once
from adapters.protocol import Failed, Json, Observations, Request, Unsupported
from adapters.sampling import note_pace, sample_limit
from adapters.session import Session
from adapters.tensors import Output
from runtimes.tensorrt import times, trtexec
from runtimes.tensorrt.engine import Engine

# trtexec's own default, in which an idle GPU gets up to speed.
WARM_UP_S = 0.2
# trtexec keeps a row in memory for each.
MOST_ITERATIONS = 500000


def _as_int32(data: bytes) -> bytes:
    return memoryview(data).cast("i")[::2].tobytes()


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _as_declared(output: Output, spec: Json) -> Output:
    """trtexec's file does not tell classes and indices from real numbers."""
    if spec["type"].startswith("float") or not all(map(math.isfinite, output.stored())):
        return output
    return output._replace(type="int64", data=array("q", map(int, output.stored())).tobytes())


class TensorRt(Session):
    title = "TensorRT"
    plain = False

    @classmethod
    def own_reference(cls, request: Request) -> Optional[Type[Session]]:
        model, reference = request.plan["model"], request.plan["reference"]
        is_plain = model["precision"] == "fp32" and "dla" not in request.params
        # An engine cannot vouch for itself.
        is_itself = is_plain and reference["sha256"] == model["sha256"]
        return None if is_itself or reference["format"] != model["format"] else TensorRtReference

    def __init__(self, request: Request, form: Json, seen: Observations) -> None:
        super().__init__(request, form, seen)
        if any("," in spec["name"] for spec in form["inputs"]):
            raise Failed("trtexec cannot be given an input with a comma in its name; rename it")
        if any(spec["type"] == "text" for spec in form["inputs"]):
            raise Unsupported("TensorRT takes no text; choose the back end onnxruntime")
        self.engine = Engine(request, form, self.model_path, seen, self.plain)
        self.times_path = os.path.join(request.cache_dir, "times.json")
        self.outputs_path = os.path.join(request.cache_dir, "outputs.json")
        self.describe()

    def describe(self) -> None:
        engine, seen = self.engine, self.seen
        seen.details["runtime"] = "TensorRT " + ".".join(map(str, engine.version))
        if engine.version < (8, 0):
            seen.details["profiler"] = "on, since trtexec 7 exports no times without it"
        seen.metrics["engine_build_s"] = engine.facts["seconds"]
        calibrated = self.form["quantized"] or "calibration" in self.request.files
        if engine.precision == "int8" and not calibrated:
            seen.caveats["timing_only"] = (
                "int8 without calibration gives meaningless outputs, so this is timing only"
            )
        if engine.facts["emulated"]:
            seen.details["arithmetic"] = f"a wider type, for want of native {engine.precision}"
            seen.caveats["fallback"] = (
                f"this GPU has no native {engine.precision}, so TensorRT used a wider type"
            )
        if engine.dla is None:
            return
        layers = engine.facts["layers"]
        if layers is None:
            seen.caveats["fallback"] = "trtexec did not say which layers it left on the GPU"
            return
        seen.metrics.update(layers)
        if layers["gpu_layers"]:
            seen.caveats["fallback"] = (
                f"the engine runs {_counted(layers['gpu_layers'], 'layer')} on the GPU, and "
                f"{_counted(layers['dla_subgraphs'], 'subgraph')} on the DLA"
            )

    def command(self, inputs: List[bytes]) -> List[str]:
        # The names are relative, since trtexec splits them at colons and commas.
        loads = []
        for index, (spec, data) in enumerate(zip(self.form["inputs"], inputs)):
            narrowed = spec["type"] == "int64" and self.engine.version < (10, 0)
            with open(os.path.join(self.request.cache_dir, f"input{index}.raw"), "wb") as raw:
                raw.write(_as_int32(data) if narrowed else data)
            loads.append(f"{spec['name']}:input{index}.raw")
        return [
            self.engine.program,
            f"--loadEngine={self.engine.path}",
            *self.engine.run_options,
            "--loadInputs=" + ",".join(loads),
        ]

    def run(self, inputs: List[bytes], iterations: int, idle_ms: int = 0) -> trtexec.Finished:
        for stale in (self.times_path, self.outputs_path):
            with contextlib.suppress(FileNotFoundError):
                os.remove(stale)
        command = [
            *self.command(inputs),
            # From 8.5 on, warm-up is not exported, and the first inference with it.
            "--warmUp=0",
            "--duration=0",
            f"--iterations={iterations}",
            # One inference at a time, as on the other back ends.
            "--exposeDMA",
            f"--exportTimes={self.times_path}",
            f"--exportOutput={self.outputs_path}",
            *([f"--idleTime={idle_ms}"] if idle_ms else []),
        ]
        try:
            return trtexec.run(command, self.request.cache_dir, "run the engine")
        except Failed:
            self.engine.discard()
            raise

    def outputs(self) -> List[Output]:
        if not os.path.exists(self.outputs_path):
            return []
        found = trtexec.read_outputs(self.outputs_path)
        return [
            _as_declared(found[spec["name"]], spec)
            for spec in self.form["outputs"]
            if spec["name"] in found
        ]

    def infer(self, inputs: List[bytes]) -> List[Output]:
        self.run(inputs, 1)
        return self.outputs()

    def rows(self) -> List[times.Inference]:
        try:
            rows = times.read(self.times_path)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Failed(f"trtexec's file of times cannot be read ({error!r})") from None
        if len(rows) < 3:
            raise Failed("trtexec exported too few times")
        return rows

    def trial(self, inputs: List[bytes]) -> Tuple[float, float]:
        """A rough latency, and the usual gap, without pauses."""
        self.run(inputs, 10)
        rows = self.rows()
        return max(1e-6, min(times.periods(rows))), times.usual_gap(rows[1:])

    def idle_ms(self, latency: float) -> int:
        interval: Optional[float] = self.request.params.get("interval")
        if interval is None:
            return 0
        if self.engine.version < (8, 2):
            raise Unsupported("`interval` needs TensorRT 8.2 or newer, whose trtexec can pause")
        return round(1e3 * (interval * math.ceil(latency / interval) - latency))

    def measure(self, inputs: List[bytes]) -> List[Output]:
        request, seen = self.request, self.seen
        latency, usual_gap = once("trial", lambda: self.trial(inputs), request, seen)
        idle_ms = self.idle_ms(latency)
        gap = usual_gap if idle_ms else None
        period, least = latency + idle_ms / 1e3, request.sampling["min_samples"]
        most = MOST_ITERATIONS if request.plan["sustained"] else sample_limit(request)
        wanted = math.ceil(request.sampling["target_s"] / period)
        wanted = min(max(wanted, least), most)
        warm_up = min(math.ceil(WARM_UP_S / period), sample_limit(request))
        # An inference ends where the next starts, so the last is not timed.
        done = self.run(inputs, warm_up + wanted + 1, idle_ms)

        rows = self.rows()
        steady = rows[1:][-wanted - 1 :]
        # Starting CUDA and loading the engine are not told apart.
        ended_s = trtexec.seconds_until_export(done, [self.times_path, self.outputs_path])
        before_s = max(0.0, ended_s - rows[-1].start - rows[-1].latency)
        seen.phases_s.update(setup=before_s, first=times.periods(rows[:2], gap)[0])
        seen.sampling_at_s = done.started_at_s + before_s + steady[0].start
        seen.peak_memory_bytes = done.peak_memory_bytes
        seen.batch, seen.samples_s, computes = times.as_samples(
            steady, gap, least, sample_limit(request)
        )
        seen.metrics["gpu_compute_s"] = statistics.median(computes)
        if "interval" in request.params and steady[-1].start > steady[0].start:
            note_pace(len(steady) - 1, steady[-1].start - steady[0].start, request, seen)
        return self.outputs()


class TensorRtReference(TensorRt):
    plain = True

    def describe(self) -> None:
        self.seen.details["kernels"] = "an fp32 TensorRT engine"


SESSION = TensorRt
