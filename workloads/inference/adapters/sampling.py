"""Times single inferences."""

import resource
import time
from typing import Callable, List

from adapters.protocol import Observations, Request

# What fits in an event.
MOST_SAMPLES = 40000


def sample_limit(request: Request) -> int:
    return MOST_SAMPLES if request.plan["sustained"] else int(request.sampling["max_samples"])


def take_samples(infer: Callable[[], object], request: Request, seen: Observations) -> None:
    """A round that must last, for `energy` or `duration`, thins its samples when they run out."""
    plan = request.sampling
    least, most = plan["min_samples"], sample_limit(request)
    samples: List[float] = []
    inferences = 0
    before = resource.getrusage(resource.RUSAGE_SELF)
    now = time.monotonic
    began = seen.sampling_at_s = now()
    enough_at = began + plan["target_s"]
    stop_at = began + plan["max_s"]
    while True:
        for _ in range(seen.batch):
            start = now()
            infer()
            end = now()
        inferences += seen.batch
        samples.append(end - start)
        if end >= stop_at or (end >= enough_at and len(samples) >= least):
            break
        if len(samples) >= most:
            if not request.plan["sustained"]:
                break
            # Each that is kept stands for twice as many inferences.
            samples, seen.batch = samples[1::2], 2 * seen.batch
    after = resource.getrusage(resource.RUSAGE_SELF)
    seen.samples_s = samples
    used_s = (after.ru_utime - before.ru_utime) + (after.ru_stime - before.ru_stime)
    seen.cpu_s = max(0.0, used_s) / inferences
    seen.preemptions = (after.ru_nivcsw - before.ru_nivcsw) / inferences
    seen.peak_memory_bytes = status_bytes("VmHWM")


def status_bytes(field: str, process: str = "self") -> int:
    """0 if the kernel does not say."""
    with open(f"/proc/{process}/status", "rb") as status:
        found = [int(line.split()[1]) for line in status if line.startswith(f"{field}:".encode())]
    return 1024 * sum(found)
