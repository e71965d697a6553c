"""What a server and the processes that it started have used."""

import glob
import os
from contextlib import suppress
from typing import Dict, List, NamedTuple

from adapters.sampling import status_bytes


class Usage(NamedTuple):
    cpu_s: float
    major_faults: int


def _stat(pid: int) -> List[bytes]:
    """From the state on, which is field 3 in proc(5)."""
    with open(f"/proc/{pid}/stat", "rb") as stat:
        return stat.read().rpartition(b")")[2].split()


class Family:
    """A process and its descendants, as they are now."""

    def __init__(self, root: int) -> None:
        children: Dict[int, List[int]] = {}
        for folder in glob.glob("/proc/[0-9]*"):
            pid = int(os.path.basename(folder))
            with suppress(OSError, IndexError):
                children.setdefault(int(_stat(pid)[1]), []).append(pid)
        self.pids = [root]
        for pid in self.pids:
            self.pids.extend(children.get(pid, []))

    def usage(self) -> Usage:
        ticks = faults = 0
        for pid in self.pids:
            with suppress(OSError, IndexError):
                fields = _stat(pid)
                ticks += int(fields[11]) + int(fields[12])
                faults += int(fields[9])
        return Usage(ticks / os.sysconf("SC_CLK_TCK"), faults)

    def status_bytes(self, field: str) -> int:
        total = 0
        for pid in self.pids:
            with suppress(OSError):
                total += status_bytes(field, str(pid))
        return total
