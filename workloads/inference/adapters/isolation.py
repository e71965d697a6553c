"""Runs a runtime in a process of its own, since a delegate that finds fault aborts."""

import os
import pickle
import signal
import sys
from typing import Callable, Dict, Generic, Optional, TypeVar

from adapters.protocol import CHANNEL, Ending, Failed

T = TypeVar("T")

ADVICE: Dict[int, str] = {
    signal.SIGKILL: ", as happens when memory runs out",
    signal.SIGALRM: ", since its time was up",
}
ILLEGAL_INSTRUCTION_ADVICE = (
    "it was built for another processor, or NumPy is 1.19.5, which does this on a Jetson; "
    "install other versions, as `boardbench deploy --with` does"
)


def describe_exit(status: int) -> str:
    if not os.WIFSIGNALED(status):
        return f"exited with code {os.WEXITSTATUS(status)}"
    number = os.WTERMSIG(status)
    name = {each.value: each.name for each in signal.Signals}.get(number, "unnamed")
    return f"was killed by signal {number} ({name}){ADVICE.get(number, '')}"


def one_line(text: str, most: int = 1200) -> str:
    line = " ".join(text.split())
    return line if len(line) <= most else "..." + line[-most:]


def _serve(work: Callable[[], object], who: str, pipe: int, log: str) -> None:
    # Not closed, since the process may isolate others in its turn.
    os.dup2(os.open(os.devnull, os.O_WRONLY), CHANNEL, inheritable=False)
    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), 2)
    try:
        result = work()
    except Ending as ending:
        result = ending
    except Exception as error:
        result = Failed(f"{who} failed: {one_line(str(error)) or type(error).__name__}")
    with os.fdopen(pipe, "wb") as answer:
        pickle.dump(result, answer, protocol=4)
    sys.stderr.flush()


class Isolated(Generic[T]):
    """Starts `work`. Whatever goes wrong in it becomes an Ending in `result`."""

    def __init__(self, work: Callable[[], T], who: str, log: str, crash_advice: str = "") -> None:
        self.who, self.log, self.crash_advice = who, log, crash_advice
        self.status: Optional[int] = None
        ours, theirs = os.pipe()
        self.child = os.fork()
        if self.child == 0:
            try:
                os.close(ours)
                _serve(work, who, theirs, log)
                os._exit(0)
            finally:
                os._exit(1)
        os.close(theirs)
        self.pipe = os.fdopen(ours, "rb")

    def kill(self) -> None:
        if self.status is None:
            os.kill(self.child, signal.SIGKILL)
            self.status = os.waitpid(self.child, 0)[1]
            self.pipe.close()

    def _crash(self, status: int) -> Failed:
        with open(self.log, "rb") as said:
            said.seek(max(0, os.path.getsize(self.log) - 4000))
            last_words = one_line(said.read().decode("utf-8", "replace"))
        illegal = os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGILL
        parts = [
            f"{self.who} {describe_exit(status)}",
            ILLEGAL_INSTRUCTION_ADVICE if illegal else self.crash_advice,
            last_words and f"its stderr ends: {last_words}",
        ]
        return Failed("; ".join(filter(None, parts)))

    def result(self) -> T:
        with self.pipe:
            answer = self.pipe.read()
        self.status = os.waitpid(self.child, 0)[1]
        if self.status != 0 or not answer:
            raise self._crash(self.status)
        result: T = pickle.loads(answer)
        if isinstance(result, Ending):
            raise result
        return result


def isolated(work: Callable[[], T], who: str, folder: str, crash_advice: str = "") -> T:
    """What `work` returns."""
    return Isolated(work, who, os.path.join(folder, "stderr"), crash_advice).result()
