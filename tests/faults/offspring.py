"""This process's descendants, which are the only processes that the harness signals."""

import contextlib
import ctypes
import os
import signal
import time
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def adopt_orphans() -> None:
    """So that a process whose parent was killed stays a descendant."""
    if ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise OSError("cannot become a subreaper")


def parent_of(pid: int) -> int | None:
    """None once the process has ended, with all its threads."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        return None
    return None if not fields or (fields[0] in b"ZX" and fields[17] == b"1") else int(fields[1])


def is_descendant(pid: int) -> bool:
    parent = parent_of(pid)
    return bool(parent and (parent == os.getpid() or is_descendant(parent)))


def _environment(pid: int) -> list[bytes]:
    """It reads as empty for a moment while a process starts another program."""
    for _ in range(200):
        if (text := Path(f"/proc/{pid}/environ").read_bytes()) or parent_of(pid) is None:
            break
        time.sleep(0.001)
    return text.split(b"\0")


def descendants(mark: str = "") -> dict[int, str]:
    """The names of those that have `mark` in their environment."""
    children: dict[int | None, list[int]] = {}
    for name in os.listdir("/proc"):
        if name.isdigit():
            children.setdefault(parent_of(int(name)), []).append(int(name))
    found = {}
    pending = list(children.get(os.getpid(), []))
    while pending:
        pid = pending.pop()
        pending += children.get(pid, [])
        with contextlib.suppress(OSError):
            if not mark or mark.encode() in _environment(pid):
                found[pid] = Path(f"/proc/{pid}/comm").read_text().strip()
    return found


def send(pid: int, number: signal.Signals) -> bool:
    with contextlib.suppress(ProcessLookupError):
        if is_descendant(pid):
            os.kill(pid, number)
            return True
    return False


def kill_all(mark: str = "") -> None:
    """As a power cut would: none gets to see another go."""
    while found := descendants(mark):
        for number in (signal.SIGSTOP, signal.SIGKILL):
            for pid in found:
                send(pid, number)
        while any(map(is_descendant, found)):
            time.sleep(0.002)
