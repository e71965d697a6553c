"""The board's trtexec: its options by version, its log and its files."""

import os
import re
import shutil
import subprocess
import time
from array import array
from contextlib import suppress
from typing import Dict, List, NamedTuple, Optional, Tuple

from adapters.isolation import describe_exit, one_line
from adapters.protocol import Failed, Unsupported
from adapters.sampling import status_bytes
from adapters.tensors import Output

JETPACK_PATH = "/usr/src/tensorrt/bin/trtexec"
WORKSPACE_MIB = 1024
LOG = "trtexec.log"
# By folder: the id of the process that runs there.
_running: Dict[str, int] = {}

Version = Tuple[int, ...]


class Finished(NamedTuple):
    log: str
    status: int
    started_at_s: float
    seconds: float
    peak_memory_bytes: int


def find() -> str:
    chosen = os.environ.get("BOARDBENCH_TRTEXEC")
    program = (
        shutil.which(chosen) if chosen else shutil.which("trtexec") or shutil.which(JETPACK_PATH)
    )
    if program is None:
        raise Unsupported(
            f"this device has no trtexec at {chosen or JETPACK_PATH + ' or on PATH'}; install "
            "TensorRT with `sudo apt-get install libnvinfer-bin`, or set BOARDBENCH_TRTEXEC"
        )
    return os.path.abspath(program)


def start(command: List[str], folder: str) -> Finished:
    log_path = os.path.join(folder, LOG)
    began = time.monotonic()
    with open(log_path, "w+b") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _running[folder] = process.pid
        # Only this gives the memory of one child alone.
        _, status, usage = os.wait4(process.pid, 0)
        del _running[folder]
        process.returncode = status
        seconds = time.monotonic() - began
        log.seek(0)
        text = log.read().decode("utf-8", "replace")
    return Finished(text, status, began, seconds, usage.ru_maxrss * 1024)


def run(command: List[str], folder: str, purpose: str) -> Finished:
    done = start(command, folder)
    if done.status == 0 and "&&&& PASSED" in done.log:
        return done
    errors = re.findall(r"\[[EF]\] +(.*)", done.log)[:4] or done.log.splitlines()[-4:]
    said = one_line("; ".join(errors))
    if re.search(r"Cannot create DLA engine|DLA.* not available", done.log):
        raise Unsupported(f"this device does not have that DLA core: {said}")
    if re.search(r"no CUDA-capable device|driver version is insufficient", done.log):
        raise Unsupported(f"this device has trtexec but no GPU that it can use: {said}")
    plugin = re.search(r"No importer registered for op: (\w+)", done.log)
    if plugin and re.search("Plugin not found|could not find plugin|UNSUPPORTED_NODE", done.log):
        raise Unsupported(f"the model needs {plugin[1]}, which this TensorRT lacks: {said}")
    if "NvRmMemInitNvmap failed" in done.log:
        said += "; add the agent's account to the groups video and render"
    raise Failed(f"trtexec could not {purpose} and {describe_exit(done.status)}: {said}")


def forget_log(folder: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(os.path.join(folder, LOG))


def is_inferring(folder: str) -> bool:
    """Whether the trtexec that runs there has loaded its engine."""
    with suppress(FileNotFoundError), open(os.path.join(folder, LOG), "rb") as log:
        return b"Starting inference" in log.read()
    return False


def file_bytes(folder: str) -> int:
    """The libraries' pages that the trtexec which runs there holds now; 0 if none runs."""
    with suppress(KeyError, OSError):
        return status_bytes("RssFile", str(_running[folder]))
    return 0


def seconds_until_export(done: Finished, paths: List[str]) -> float:
    """The files are written straight after the inferences, and before CUDA is shut down."""
    first = min(map(os.path.getmtime, filter(os.path.exists, paths)))
    seconds = time.monotonic() - (time.time() - first) - done.started_at_s
    # A board without a battery sets its clock late.
    return seconds if 0 < seconds < done.seconds else done.seconds


def read_version(help_text: str) -> Version:
    tag = re.search(r"\[TensorRT v(\d+)\]", help_text)
    if tag is None:
        if "&&&& RUNNING" not in help_text:
            raise Unsupported(f"trtexec does not start: {one_line(help_text)}")
        return (7, 1)
    number = int(tag[1])
    major, rest = divmod(number, 10000 if number >= 100000 else 1000)
    if major > 10:
        raise Unsupported(
            f"TensorRT {major} chooses no precision, and times other things; use 7.1 to 10"
        )
    return (major, *divmod(rest, 100))


def build_options(version: Version) -> List[str]:
    if version < (8, 4):
        # The default of 16 MiB rules the faster kernels out.
        return [f"--workspace={WORKSPACE_MIB}", "--buildOnly"] + (
            ["--explicitBatch"] if version < (8, 0) else []
        )
    pool = f"--memPoolSize=workspace:{WORKSPACE_MIB}"
    return [pool, "--buildOnly" if version < (8, 6) else "--skipInference"]


def _count_names(text: str) -> int:
    """In a list with commas. A fused layer's name has commas too, in brackets."""
    changes = 1
    while changes:
        text, changes = re.subn(r"\([^()]*\)", "x", text)
    return len(re.findall(r"[^,\s][^,]*", text))


def count_layers(log: str) -> Optional[Dict[str, int]]:
    """As metrics; None if the build's log does not say. It lists a DLA's subgraphs in braces."""
    parts = re.split(r"(?i)Layers running on (?:DLA|GPU).*\n", log)
    if len(parts) < 3:
        return None
    dla, gpu = parts[-2:]
    subgraphs = re.findall(r"\{(.*?)\}", dla)
    counts = {"dla_subgraphs": len(subgraphs), "gpu_layers": gpu.count("[GpuLayer]")}
    if not re.search(r"\[(Dla|Gpu)Layer\]", log):
        # 7.1 has each list on one line.
        counts["gpu_layers"] = _count_names(gpu.partition("\n")[0].partition("[TRT]")[2])
    # From 8.0 on, only a subgraph's first and last layers are named.
    if not any("..." in names for names in subgraphs):
        counts["dla_layers"] = sum(map(_count_names, subgraphs))
    return counts


def read_outputs(path: str) -> Dict[str, Output]:
    """The file is not JSON if it has `nan`, `inf` or, up to 8.2, int8 values.

    Those are raw characters, and such an output is left out.
    """
    with open(path, encoding="utf-8", errors="replace") as exported:
        text = exported.read()
    outputs = {}
    for name, dimensions, values in re.findall(
        r'"name"\s*:\s*"(.*?)"\s*,\s*"dimensions"\s*:\s*"(.*?)"\s*,\s*"values"\s*:\s*\[(.*?)\]',
        text,
        re.DOTALL,
    ):
        try:
            numbers = array("d", map(float, values.split(",")))
        except ValueError:
            continue
        shape = [int(size) for size in re.findall(r"\d+", dimensions)]
        outputs[name] = Output(name, "float64", shape, numbers.tobytes())
    return outputs
