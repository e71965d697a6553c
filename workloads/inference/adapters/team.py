"""Instances of one model that work at the same time."""

import subprocess
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Callable, Dict, List, NamedTuple

from adapters.frames import Tally, Window
from adapters.protocol import Request, Unsupported

if TYPE_CHECKING:
    from adapters.measuring import Measured

# Gets the bytes of memory that a load takes, and again and again the `dropped` and `overrun` of
# its streams' cameras on average, if it can tell.
AtWork = Callable[[int, Dict[str, float]], None]

# Left to the agent and the system.
RESERVE_BYTES = 128 << 20


class Memory(NamedTuple):
    own_bytes: int
    # Libraries and the model's file, which instances share.
    file_bytes: int


def total_bytes(memories: List[Memory]) -> int:
    return sum(each.own_bytes for each in memories) + max(each.file_bytes for each in memories)


class Served(NamedTuple):
    """What a team did in a window."""

    tallies: List[Tally]
    # What really ran, of all streams, where a tally says what a camera would have got.
    inferences_per_s: float
    peak_memory_bytes: int
    # For one inference. 0 if unknown.
    cpu_s: float = 0.0
    preemptions: float = 0.0

    @property
    def worst_dropped_share(self) -> float:
        return max(tally.dropped_share for tally in self.tallies)


class NoRoom(Unsupported):
    """The device cannot hold so many instances. Its text is a clause."""

    def __init__(self, why: str, most: int = 0) -> None:
        super().__init__(why)
        self.most = most


class Team(ABC):
    @abstractmethod
    def serve(self, count: int, window: Window) -> Served:
        """Raises NoRoom."""

    @abstractmethod
    def work(self, count: int, interval: float, at_work: AtWork) -> None:
        """As load, for ever."""

    @abstractmethod
    def finish(self) -> "Measured":
        """With the outputs of each instance that served last."""

    def close(self) -> None:  # noqa: B027
        """Ends what is left."""


def free_bytes(request: Request) -> int:
    """The runner knows of control groups."""
    program, *arguments = request.params["runner"]
    return int(subprocess.check_output([*arguments, "--free-memory"], executable=program))


def check_room(count: int, loaded: int, each_bytes: int, free: int) -> None:
    """`free` is what the `loaded` ones leave. Raises NoRoom."""
    room = loaded * each_bytes + free - RESERVE_BYTES
    if count * each_bytes > room:
        raise NoRoom(
            f"{count} streams need {count * each_bytes >> 20} MiB of memory, at {each_bytes >> 20} "
            f"MiB each, and the device has {max(room, 0) >> 20} MiB for them",
            max(loaded, 1, room // each_bytes),
        )
