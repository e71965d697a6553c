"""Holds our declarations and our PTX against NVIDIA's own headers and assembler."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from cuda_rounds import run_round
from harness import BIN, SANITIZED, SOURCE

pytestmark = pytest.mark.skipif(SANITIZED, reason="sanitizers change nothing here")

TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
# CUDA 13 no longer assembles for the Nano and the Xavier, so `./dev test` fetches 12.9.
ASSEMBLERS = [TOOLKIT / "bin/ptxas", SOURCE / "build/cuda-12/bin/ptxas", shutil.which("ptxas")]
NANO_REGISTERS_PER_BLOCK = 32768


def in_toolkit(name):
    if not (TOOLKIT / name).exists():
        pytest.skip(f"needs {name} of a CUDA Toolkit; set CUDA_HOME")
    return TOOLKIT / name


def test_declarations_agree_with_the_headers():
    in_toolkit("include/cublas_v2.h")
    source = SOURCE / "tests/workloads/cuda/declarations.cu"
    flags = ["-std=c++20", "-fsyntax-only", f"-I{SOURCE}", "-isystem", TOOLKIT / "include"]
    subprocess.run(["c++", *flags, "-x", "c++", source], check=True)


def test_every_driver_function_is_in_cuda_10_0():
    history = in_toolkit("include/cudaTypedefs.h").read_text()
    ours = (SOURCE / "workloads/backends/cuda/driver_api.h").read_text()
    symbols = re.findall(r"X\(\w+, (cu[A-Z]\w+?)(?:_v(\d))?,", ours)
    assert len(symbols) > 20
    for name, revision in symbols:
        releases = sorted(map(int, re.findall(rf"\*PFN_{name}_v(\d+)\)", history)))
        # The revision that CUDA 10.0 itself would call, not an older one.
        assert sum(release <= 10000 for release in releases) == int(revision or 1), name


def test_the_stub_for_linking_is_unsupported(tmp_path):
    (tmp_path / "libcuda.so.1").symlink_to(in_toolkit("lib64/stubs/libcuda.so"))
    report = run_round("launch", {}, {"LD_LIBRARY_PATH": str(tmp_path)})
    assert report["outcome"] == "UNSUPPORTED"
    assert report["reason"].startswith("no CUDA driver")


def assembler_for(architecture):
    for program in ASSEMBLERS:
        if program and Path(program).exists():
            usage = subprocess.check_output([program, "--help"], text=True)
            if f"'{architecture}'" in usage:
                return program
    pytest.skip(f"no ptxas for {architecture}; `./dev test` installs one if it finds micromamba")


@pytest.mark.parametrize("architecture", ["sm_53", "sm_72", "sm_87", "sm_90"])
def test_ptx_assembles_within_the_nanos_registers(architecture, tmp_path):
    ptxas = assembler_for(architecture)
    sources = list(SOURCE.glob("workloads/*/*/cuda_kernel.cu"))
    assert sources
    for source in sources:
        ptx = BIN.parent / f"workloads/{source.parent.name}.ptx"
        command = [ptxas, "-v", "--warning-as-error", "-arch", architecture, ptx]
        log = subprocess.check_output(
            [*command, "-o", tmp_path / "cubin"], stderr=subprocess.STDOUT, text=True
        )
        registers = [int(count) for count in re.findall(r"Used (\d+) registers", log)]
        threads = [int(count) for count in re.findall(r"\.maxntid (\d+)", ptx.read_text())]
        assert len(registers) == len(threads) == source.read_text().count("KERNEL(")
        assert max(registers) * max(threads) <= NANO_REGISTERS_PER_BLOCK, log
        # An array that fell out of the registers would make a kernel many times slower.
        assert ".local" not in ptx.read_text()
        assert max(map(int, re.findall(r"(\d+) bytes spill stores", log))) <= 256, log
