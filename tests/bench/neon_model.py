"""The kernels' inner loops in llvm-mca. These are a model's cycles, not a board's."""

import platform
import re
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from comparison import BenchError, Comparison, Pairs, output_of

sys.path.append(str(Path(__file__).parents[1] / "e2e"))
from neon_loops import NARROW_ARITHMETIC, loops_in, main_loops, narrow_loop  # noqa: E402

CORES = ["A53", "A57"]
# Independent, and so many that no latency shows.
BARE_MULTIPLY_ADDS = [f"fmla v{i}.4s, v30.4s, v31.4s" for i in range(30)]
# By machine: peak_flops's source for int8 and fp16, and the models that run each of its kernels.
NARROW = {
    "aarch64": (
        "narrow_neon.cc",
        {
            "Int8Neon": ["cortex-a53", "cortex-a57"],
            "Int8Dot": ["cortex-a55", "neoverse-n1"],
            "Int8Matrix": ["cortex-a510", "neoverse-n2", "neoverse-v2"],
            "Fp16Neon": ["cortex-a55", "neoverse-n1", "neoverse-v2"],
        },
    ),
    "x86_64": (
        "narrow_x86.cc",
        {
            "Int8Sse2": ["x86-64"],
            "Int8Ssse3": ["goldmont", "sandybridge"],
            "Int8Avx2": ["haswell", "skylake", "znver3"],
            "Int8AvxVnni": ["alderlake"],
            "Int8Avx512": ["skylake-avx512"],
            "Int8Avx512Vnni": ["icelake-server", "znver4"],
            "Fp16Avx512": ["sapphirerapids"],
        },
    ),
}


@dataclass(frozen=True)
class Model:
    cpu: str
    machine: str = "aarch64"
    version: int = 14

    def figure(self, name: str, instructions: list[str], turns: int) -> float:
        with tempfile.NamedTemporaryFile("w", suffix=".s") as source:
            print(*instructions, sep="\n", file=source, flush=True)
            options = [f"-mtriple={self.machine}", f"-mcpu={self.cpu}", f"-iterations={turns}"]
            report = output_of([f"llvm-mca-{self.version}", *options, source.name])
        return float(re.findall(name + r":\s+([\d.]+)", report)[0])

    def cycles_per_turn(self, instructions: list[str]) -> float:
        """The difference of two runs leaves out the filling of the pipeline."""
        short, long = (self.figure("Total Cycles", instructions, turns) for turns in (100, 200))
        return (long - short) / 100

    def cycles_at_peak(self, instructions: list[str]) -> float:
        """If nothing ever waits for a result."""
        return self.figure("Block RThroughput", instructions, 1)


def cycles_per_turn(instructions: list[str], core: str) -> float:
    return Model(f"cortex-{core.lower()}").cycles_per_turn(instructions)


def cycles_per_multiply_add(path: Path, name: str, core: str) -> list[float]:
    """For each copy of the function's main loop."""
    loops = main_loops(path, name) if path.exists() else []
    if not loops:
        raise BenchError(f"{path} has no loop of {name}; `./dev bench` builds it")
    return [cycles_per_turn(loop.instructions, core) / loop.multiply_adds for loop in loops]


def openblas_cycles(build: Path, core: str) -> float:
    archive = build / "openblas-aarch64/usr/lib/aarch64-linux-gnu/openblas-serial/libopenblas.a"
    kernel = f"sgemm_kernel_CORTEX{core}"
    with tempfile.TemporaryDirectory() as folder:
        output_of(["aarch64-linux-gnu-ar", "x", "--output", folder, archive, f"{kernel}.o"])
        return min(cycles_per_multiply_add(Path(folder) / f"{kernel}.o", kernel, core))


def as_cycles(cycles: float) -> str:
    return f"{cycles:.3f} cycles"


def compare(build: Path) -> Iterator[Comparison]:
    arm_build = build if platform.machine() == "aarch64" else build / "aarch64"
    kernels = arm_build / "workloads/kernels_neon.o"
    print("Cycles for each multiply-add in llvm-mca's model; no board was measured.", flush=True)
    for core in CORES:
        peak = cycles_per_turn(BARE_MULTIPLY_ADDS, core) / len(BARE_MULTIPLY_ADDS)
        for workload, peer, cycles, least in [
            ("peak_flops", "multiply-adds alone", peak, 0.95),
            ("matmul", f"OpenBLAS's {core} kernel", openblas_cycles(build, core), 1.0),
        ]:
            pairs = Pairs([max(cycles_per_multiply_add(kernels, f"{workload}::", core))], [cycles])
            yield Comparison(f"{workload}, model {core}", peer, pairs, as_cycles, least)


def compare_narrow(_build: Path) -> Iterator[Comparison]:
    """The loops are in assembly, and so the same in every build."""
    root = Path(__file__).parents[2]
    print("Cycles for each turn of a loop in llvm-mca's model; no CPU was measured.", flush=True)
    for machine, (source, kernels) in NARROW.items():
        compiler = f"{machine}-linux-gnu-g++"
        if machine == "x86_64" != platform.machine():
            print("x86-64's loops are left out, as their compiler is not here.", flush=True)
            continue
        with tempfile.NamedTemporaryFile(suffix=".o") as compiled:
            path = root / "workloads/probes/peak_flops" / source
            output_of([compiler, "-std=c++20", "-O2", "-I", root, "-c", path, "-o", compiled.name])
            loops = loops_in(compiled.name, machine)
        for kernel, cpus in kernels.items():
            loop = narrow_loop(loops, kernel)
            for cpu in cpus:
                # Version 14 has no models of the newer cores.
                model = Model(cpu, machine, version=19)
                peak = model.cycles_at_peak(loop.matching(NARROW_ARITHMETIC))
                pairs = Pairs([model.cycles_per_turn(loop.instructions)], [peak])
                yield Comparison(kernel, f"its arithmetic alone, {cpu}", pairs, as_cycles, 0.9)
