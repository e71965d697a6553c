"""The limits that layers are held against, from the probes of the runner that started us."""

import json
import os
import socket
import subprocess
import time
from typing import Optional

from adapters.layers import kinds
from adapters.protocol import CHANNEL, Json, Request

SAMPLING = {"target_s": 0.08, "max_s": 0.5, "min_samples": 3, "max_samples": 200, "batch_s": 0.001}
CHAINS, STEPS = 384 * 1024, 1024
# In each of the probe's three arrays, unless that is over a quarter of the free memory.
FLOATS = 16_000_000


def _best_time(
    probe: str, backend: str, params: Json, request: Request, end_at_s: float
) -> Optional[float]:
    """None if this device cannot run that probe."""
    line = {
        "workload": probe,
        "backend": backend,
        "params": params,
        "sampling": SAMPLING,
        "cache_dir": request.cache_dir,
    }
    program, *arguments = request.params["runner"]
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(json.dumps(line).encode() + b"\n")
        try:
            done = subprocess.run(
                arguments,
                executable=program,
                stderr=subprocess.DEVNULL,
                pass_fds=[CHANNEL],
                preexec_fn=lambda: os.dup2(theirs.fileno(), CHANNEL),
                timeout=end_at_s - time.monotonic(),
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
        theirs.close()
        try:
            report = json.load(ours.makefile()) if done.returncode == 0 else {}
        except ValueError:
            return None
    return min(report["samples_s"]) if report.get("outcome") == "VERIFIED" else None


def _free_bytes() -> int:
    with open("/proc/meminfo", "rb") as memory:
        return sum(1024 * int(line.split()[1]) for line in memory if b"MemAvailable" in line)


def probe_limits(profile: Json, request: Request, end_at_s: float) -> Json:
    """With the case's own threads and cores."""
    place, backend = profile["asked_for"], profile["probed_on"]
    if not backend:
        return {}
    how = {"threads": request.params.get("threads", 1)} if backend == "cpu" else {}
    used = {
        layer["precision"]
        for layer in profile["layers"]
        if layer["ran_on"] == place and layer["kind"] in kinds.PRODUCTS
    }
    limits: Json = {"peak_flops_per_s": {}}
    for precision in sorted(filter(None, used)):
        params = {**how, "n": CHAINS, "steps": STEPS, "dtype": precision}
        seconds = _best_time("peak_flops", backend, params, request, end_at_s)
        if seconds:
            limits["peak_flops_per_s"][precision] = 2 * CHAINS * STEPS / seconds
    floats = min(FLOATS, _free_bytes() // 48)
    seconds = _best_time("bandwidth", backend, {**how, "n": floats}, request, end_at_s)
    if seconds:
        limits["bytes_per_s"] = 12 * floats / seconds
    return limits
