"""TensorRT, through the board's trtexec."""

import contextlib
import math
import os
import statistics
from array import array
from typing import TYPE_CHECKING, List, NamedTuple, Optional, Sequence, Type

from adapters.cache import once
from adapters.protocol import Failed, Json, Observations, Request, Unsupported
from adapters.sampling import sample_limit
from adapters.session import Sampler, Session
from adapters.tensors import Output
from runtimes.tensorrt import times, trtexec
from runtimes.tensorrt.engine import Engine

if TYPE_CHECKING:
    from adapters.team import Team

TIMES, OUTPUTS = "times.json", "outputs.json"
EXPORTS = (f"--exportTimes={TIMES}", f"--exportOutput={OUTPUTS}")


class Trial(NamedTuple):
    """Without pauses."""

    # A rough one.
    latency: float
    gap: float
    peak_memory_bytes: int


class Run(NamedTuple):
    rows: List[times.Inference]
    # Starting CUDA and loading the engine, which are not told apart.
    setup_s: float
    # Where the rows' times count from, on the monotonic clock.
    zero_at_s: float
    peak_memory_bytes: int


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
    # trtexec's own default, in which an idle GPU gets up to speed.
    WARM_UP_S = 0.2
    # trtexec keeps a row in memory for each.
    MOST_ITERATIONS = 500000

    @classmethod
    def own_reference(cls, request: Request) -> Optional[Type[Session]]:
        model, reference = request.plan["model"], request.plan["reference"]
        is_plain = model["precision"] == "fp32" and "dla" not in request.params
        # An engine cannot vouch for itself.
        is_itself = is_plain and reference["sha256"] == model["sha256"]
        return None if is_itself or reference["format"] != model["format"] else TensorRtReference

    @classmethod
    def team(cls, request: Request, seen: Observations) -> "Team":
        from runtimes.tensorrt.team import TrtexecTeam

        return TrtexecTeam(cls(request, request.plan["model"], seen))

    def __init__(self, request: Request, form: Json, seen: Observations) -> None:
        super().__init__(request, form, seen)
        if any("," in spec["name"] for spec in form["inputs"]):
            raise Failed("trtexec cannot be given an input with a comma in its name; rename it")
        if any(spec["type"] == "text" for spec in form["inputs"]):
            raise Unsupported("TensorRT takes no text; choose the back end onnxruntime")
        self.engine = Engine(request, form, self.model_path, seen, self.plain)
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

    def command(self, inputs: List[bytes], folder: str = "") -> List[str]:
        # The names are relative, since trtexec splits them at colons and commas.
        loads, folder = [], folder or self.request.cache_dir
        for index, (spec, data) in enumerate(zip(self.form["inputs"], inputs)):
            narrowed = spec["type"] == "int64" and self.engine.version < (10, 0)
            with open(os.path.join(folder, f"input{index}.raw"), "wb") as raw:
                raw.write(_as_int32(data) if narrowed else data)
            loads.append(f"{spec['name']}:input{index}.raw")
        return [
            self.engine.program,
            f"--loadEngine={self.engine.path}",
            *self.engine.run_options,
            "--loadInputs=" + ",".join(loads),
        ]

    def run(
        self,
        inputs: List[bytes],
        iterations: int,
        idle_ms: int = 0,
        duration_s: int = 0,
        folder: str = "",
        exports: Sequence[str] = EXPORTS,
    ) -> trtexec.Finished:
        """Until both `iterations` and `duration_s` are reached."""
        is_stream, folder = bool(folder), folder or self.request.cache_dir
        for stale in (TIMES, OUTPUTS):
            with contextlib.suppress(FileNotFoundError):
                os.remove(os.path.join(folder, stale))
        command = [
            *self.command(inputs, folder),
            # From 8.5 on, warm-up is not exported, and the first inference with it.
            "--warmUp=0",
            f"--duration={duration_s}",
            f"--iterations={iterations}",
            # One inference at a time, as on the other back ends.
            "--exposeDMA",
            *exports,
            *([f"--idleTime={idle_ms}"] if idle_ms else []),
        ]
        try:
            return trtexec.run(command, folder, "run the engine")
        except Failed:
            # A stream's engine has passed its trial.
            if not is_stream:
                self.engine.discard()
            raise

    def outputs(self, folder: str = "") -> List[Output]:
        path = os.path.join(folder or self.request.cache_dir, OUTPUTS)
        found = trtexec.read_outputs(path) if os.path.exists(path) else {}
        return [
            _as_declared(found[spec["name"]], spec)
            for spec in self.form["outputs"]
            if spec["name"] in found
        ]

    def infer(self, inputs: List[bytes]) -> List[Output]:
        self.run(inputs, 1)
        return self.outputs()

    def timed(
        self,
        inputs: List[bytes],
        iterations: int,
        idle_ms: int = 0,
        duration_s: int = 0,
        folder: str = "",
    ) -> Run:
        done = self.run(inputs, iterations, idle_ms, duration_s, folder)
        paths = [os.path.join(folder or self.request.cache_dir, name) for name in (TIMES, OUTPUTS)]
        try:
            rows = times.read(paths[0])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise Failed(f"trtexec's file of times cannot be read ({error!r})") from None
        if len(rows) < 3:
            raise Failed("trtexec exported too few times")
        ended_s = trtexec.seconds_until_export(done, paths)
        setup_s = max(0.0, ended_s - rows[-1].start - rows[-1].latency)
        return Run(rows, setup_s, done.started_at_s + setup_s, done.peak_memory_bytes)

    def trial(self, inputs: List[bytes]) -> Trial:
        def take() -> Trial:
            run = self.timed(inputs, 10)
            latency = max(1e-6, min(times.periods(run.rows)))
            return Trial(latency, times.usual_gap(run.rows[1:]), run.peak_memory_bytes)

        return once("trial", take, self.request, self.seen)

    def note_cold(self, run: Run, gap: Optional[float] = None) -> None:
        self.seen.phases_s.update(setup=run.setup_s, first=times.periods(run.rows[:2], gap)[0])

    def measure(self, inputs: List[bytes], sample: Sampler) -> List[Output]:
        """trtexec takes the samples itself."""
        request, seen = self.request, self.seen
        period, least = self.trial(inputs).latency, request.sampling["min_samples"]
        most = self.MOST_ITERATIONS if request.plan["sustained"] else sample_limit(request)
        wanted = math.ceil(request.sampling["target_s"] / period)
        wanted = min(max(wanted, least), most)
        warm_up = min(math.ceil(self.WARM_UP_S / period), sample_limit(request))
        # An inference ends where the next starts, so the last is not timed.
        run = self.timed(inputs, warm_up + wanted + 1)

        steady = run.rows[1:][-wanted - 1 :]
        self.note_cold(run)
        seen.sampling_at_s = run.zero_at_s + steady[0].start
        seen.peak_memory_bytes = run.peak_memory_bytes
        seen.batch, seen.samples_s, computes = times.as_samples(
            steady, least, sample_limit(request)
        )
        seen.metrics["gpu_compute_s"] = statistics.median(computes)
        return self.outputs()


class TensorRtReference(TensorRt):
    plain = True

    def describe(self) -> None:
        self.seen.details["kernels"] = "an fp32 TensorRT engine"


SESSION = TensorRt
