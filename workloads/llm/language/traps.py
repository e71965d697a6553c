"""The usual reasons why a board is slower than it could be, as clauses for the reader."""

import os
from typing import Dict, List

from language.server import Offload

# The kernel's name, ggml's, and people's. The first that a build lacks is the one that matters.
INSTRUCTIONS = (
    ("avx2", "AVX2", "AVX2"),
    ("avx", "AVX", "AVX"),
    ("asimd", "NEON", "NEON"),
    ("neon", "NEON", "NEON"),
    ("asimddp", "DOTPROD", "dot product"),
    ("i8mm", "MATMUL_INT8", "int8 matrix"),
)
NVIDIA_DEVICES = ("dev/nvidia0", "dev/nvhost-gpu", "dev/nvgpu")
# Each is a read from storage, so this many are no longer strays.
FAULTS_A_TOKEN = 5


def _cpu_flags(root: str) -> List[str]:
    with open(os.path.join(root, "proc/cpuinfo"), errors="replace") as info:
        lines = (line.split() for line in info if line.startswith(("flags", "Features")))
        return next(lines, [])


def ignored_instructions(used: List[str], root: str = "/") -> Dict[str, str]:
    flags = _cpu_flags(root)
    for flag, feature, name in INSTRUCTIONS:
        if used and flag in flags and feature not in used:
            return {
                "vector_instructions": f"this build ignores the CPU's {name} instructions; "
                "build llama.cpp on the board, with -DGGML_NATIVE=ON"
            }
    return {}


def layers_left(offload: Offload, layers: int, root: str = "/") -> Dict[str, str]:
    """For a case that left the choice to the server."""
    if 0 < offload.layers < layers:
        return {
            "gpu_unused": f"{layers - offload.layers} of {layers} layers were left on the CPU, "
            "for lack of GPU memory; a smaller file or context may fit whole"
        }
    has_gpu = os.environ.get("CUDA_VISIBLE_DEVICES") not in ("", "-1") and any(
        os.path.exists(os.path.join(root, path)) for path in NVIDIA_DEVICES
    )
    if offload.layers == 0 and has_gpu:
        return {
            "gpu_unused": f"all {layers} layers were left on the CPU, though the board has a GPU; "
            'use a build with CUDA, and gpu_layers = "all" if it is an old one'
        }
    return {}


def swapping(faults_a_token: float) -> Dict[str, str]:
    if faults_a_token < FAULTS_A_TOKEN:
        return {}
    return {
        "swapping": "the model did not stay in memory, and was read back from storage as it "
        "answered; free some memory, or choose a smaller file or context"
    }
