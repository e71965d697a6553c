"""What llama.cpp says as it loads a model, in a server of its own or inside Ollama."""

import re
from typing import List


def layers_offloaded(log: str) -> int:
    """A trial load may come before the real one."""
    return int(["0", *re.findall(r"offloaded (\d+)/\d+ layers to GPU", log)][-1])


def gpu_buffer_bytes(log: str) -> int:
    found = re.findall(r"(\S+) +(model|KV|RS|compute) buffer size = +([\d.]+) MiB", log)
    sizes = {
        (owner, kind): float(size)
        for owner, kind, size in found
        if not re.match("CPU|BLAS|AMX|.*_Host$", owner)
    }
    return int(sum(sizes.values()) * 2**20)


def cpu_features(log: str) -> List[str]:
    """The instructions that the build uses. Empty if it does not say."""
    lines = " ".join(re.findall(r"(?:system_info:.*\| CPU :|msg=system )(.*)", log))
    return sorted(set(re.findall(r"([A-Z][A-Z0-9_]+) ?= ?1\b", lines)))


def has_flash_attention(log: str) -> bool:
    """Builds differ in their default, and it can double the rate of reading a prompt."""
    states = re.findall(r"flash_attn += (\w+)|Flash Attention was auto, set to (\w+)", log)
    return bool(states) and "".join(states[-1]) in ("1", "enabled")
