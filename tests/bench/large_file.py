"""The memory that sending a language model of 4 GB takes, at both ends."""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from agents import RunningAgent
from comparison import BenchError, Comparison, Pairs

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from gguf_files import write_model

FILE_BYTES = 4 * 10**9
MOST_MB = 100


def peak_mb(pid: int) -> float:
    """0 once it has ended. The kernel's count for a child would include this process's peak."""
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0


def send(agent: RunningAgent, model: Path) -> float:
    """Gives the coordinator's peak, as it stood at most 10 ms before its end."""
    command: list[str | Path] = [
        agent.build / "bin/boardbench",
        "run",
        model,
        "--set=backend=llamacpp",
    ]
    command += ["--lab", agent.folder / "lab", "--out", agent.folder]
    peak = 0.0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, peak_mb(run.pid))
            time.sleep(0.01)
    return peak


def compare(build: Path) -> Iterator[Comparison]:
    # /tmp is often memory.
    with tempfile.TemporaryDirectory(dir=os.environ.get("TMPDIR", "/var/tmp")) as temporary:
        folder = Path(temporary)
        model = write_model(folder / "large.gguf", FILE_BYTES // 1024)
        # No server could run the model, so its round is made to fail at once.
        os.environ.setdefault("BOARDBENCH_LLAMA_SERVER", "/bin/false")
        options = ["--share-board", "--runner=/bin/false"]
        with RunningAgent(build, build / "bin/boardbench-agent", folder, options) as agent:
            peaks = {"coordinator": send(agent, model), "agent": peak_mb(agent.process.pid)}
        arrived = [file for file in (folder / agent.name / "files").iterdir() if not file.suffix]
        if model.stat().st_size not in [file.stat().st_size for file in arrived]:
            raise BenchError("the file did not arrive; it takes 4 GB of disk and 5 GB of memory")
    for side, peak in peaks.items():
        memory = Pairs([peak], [MOST_MB])
        yield Comparison(f"4 GB file, {side}", "the limit on memory", memory, "{:.1f} MB".format, 1)
