"""A team of processes, each of which keeps the model loaded and serves when it is told to."""

import math
import mmap
import os
import pickle
import resource
import select
import socket
import time
from contextlib import suppress
from typing import Any, Callable, List, NamedTuple, Optional, Type

from adapters.frames import Progress, Stream, Tally, Window
from adapters.isolation import Isolated
from adapters.measuring import Measured, measure
from adapters.protocol import Ending, Failed, Observations, Request
from adapters.sampling import status_bytes
from adapters.session import Session
from adapters.team import AtWork, Memory, NoRoom, Served, Team, check_room, free_bytes, total_bytes

# Some runtimes plan their memory in the inferences after the first.
WARM_UPS, WARM_UP_S = 3, 0.2
# For all to hear when a window begins.
NOTICE_S, NOTICE_FOR_EACH_S = 0.01, 0.001

# Between a load's looks at its losses.
LOOK_S = 0.05


class Order(NamedTuple):
    streams: int
    window: Window
    begin_at_s: float


class Answer(NamedTuple):
    tally: Tally
    cpu_s: float
    preemptions: int
    memory: Memory


def _memory() -> Memory:
    file_bytes = status_bytes("RssFile")
    return Memory(status_bytes("VmHWM") - file_bytes, file_bytes)


class Line:
    """One end of a conversation in which the two take turns."""

    def __init__(self, end: socket.socket) -> None:
        self.end, self.reader = end, end.makefile("rb")

    def say(self, message: object) -> None:
        # The other's death shows when it is next heard.
        with suppress(ConnectionError):
            self.end.sendall(pickle.dumps(message, protocol=4))

    def hear(self) -> Any:
        return pickle.load(self.reader)

    def close(self) -> None:
        self.reader.close()
        self.end.close()


def _follow(
    infer: Callable[[], object],
    line: Line,
    shared: memoryview,
    losses: "memoryview[float]",
    index: int,
) -> None:
    warm_at_s = time.monotonic() + WARM_UP_S
    for _ in range(WARM_UPS):
        if time.monotonic() < warm_at_s:
            infer()
    line.say(_memory())
    for order in iter(line.hear, None):
        stream = Stream(infer, order.window, Progress(shared[: order.streams + 1], losses, index))
        before = resource.getrusage(resource.RUSAGE_SELF)
        tally = stream.watch(order.begin_at_s)
        after = resource.getrusage(resource.RUSAGE_SELF)
        stream.work_on()
        cpu_s = (after.ru_utime - before.ru_utime) + (after.ru_stime - before.ru_stime)
        line.say(Answer(tally, max(0.0, cpu_s), after.ru_nivcsw - before.ru_nivcsw, _memory()))


class Instance(NamedTuple):
    process: Isolated[Measured]
    line: Line

    def end(self) -> None:
        self.process.kill()
        self.line.close()


def _hear_all(instances: List[Instance]) -> List[Any]:
    """As they come, since the others would wait for ever for one that has died."""
    waiting = {each.line.end.fileno(): at for at, each in enumerate(instances)}
    heard: List[Any] = [None] * len(instances)
    lines = select.poll()
    for descriptor in waiting:
        lines.register(descriptor, select.POLLIN)
    while waiting:
        for descriptor, _ in lines.poll():
            lines.unregister(descriptor)
            at = waiting.pop(descriptor)
            try:
                heard[at] = instances[at].line.hear()
            except (EOFError, ConnectionError, pickle.UnpicklingError):
                instances[at].process.result()
                raise Failed("an instance of the model ended before its time") from None
    return heard


class Instances(Team):
    def __init__(self, kind: Type[Session], request: Request, seen: Observations) -> None:
        self.kind, self.request, self.seen = kind, request, seen
        self.shared = memoryview(mmap.mmap(-1, mmap.PAGESIZE))
        self.losses = memoryview(mmap.mmap(-1, mmap.PAGESIZE)).cast("d")
        self.instances: List[Instance] = []
        self.memories: List[Memory] = []
        self.serving = 0
        # What one more takes.
        self.each_bytes = 1

    def _start(self) -> None:
        index, kind = len(self.instances), self.kind
        ours, theirs = socket.socketpair()

        def work() -> Measured:
            def follow(infer: Callable[[], object]) -> None:
                _follow(infer, Line(theirs), self.shared, self.losses, index)

            ours.close()
            return measure(kind, self.request, self.seen, follow, scores=index == 0)

        log = os.path.join(self.request.cache_dir, f"stderr-{index}")
        with theirs:
            process = Isolated(work, kind.title, log, kind.crash_advice)
        self.instances.append(Instance(process, Line(ours)))

    def _load(self, more: int) -> None:
        """The first fills the case's caches and gives the cold times, so it loads alone."""
        loaded = len(self.memories)
        try:
            for _ in range(more):
                self._start()
            self.memories += _hear_all(self.instances[loaded:])
        except (Ending, OSError) as error:
            self._keep_only(loaded)
            if not loaded:
                raise
            if more == 1:
                raise NoRoom(f"instance {loaded + 1} cannot be loaded: {error}", loaded) from None
            for _ in range(more):
                self._load(1)

    def _keep_only(self, count: int) -> None:
        for instance in self.instances[count:]:
            instance.end()
        del self.instances[count:], self.memories[count:]

    def _enlist(self, count: int) -> None:
        free: Optional[int] = None
        while len(self.memories) < count:
            loaded = len(self.memories)
            more = min(count - loaded, len(os.sched_getaffinity(0))) if loaded else 1
            if self.request.params.get("streams", 1) != 1:
                free = free_bytes(self.request)
            if loaded and free is not None:
                check_room(count, loaded, self.each_bytes, free)
            self._load(more)
            if not loaded and free is not None:
                # What an accelerator's driver holds for a process is not among its pages.
                taken = free - free_bytes(self.request)
                self.each_bytes = max(1, self.memories[0].own_bytes, taken)

    def _order(self, count: int, window: Window) -> None:
        self._enlist(count)
        self.serving = count
        self.shared[: count + 1] = bytes(count + 1)
        order = Order(count, window, time.monotonic() + NOTICE_S + count * NOTICE_FOR_EACH_S)
        for instance in self.instances[:count]:
            instance.line.say(order)
        time.sleep(max(0.0, order.begin_at_s - time.monotonic()))

    def serve(self, count: int, window: Window) -> Served:
        self._order(count, window)
        answers: List[Answer] = _hear_all(self.instances[:count])
        inferences = sum(each.tally.served for each in answers)
        return Served(
            [each.tally for each in answers],
            sum(each.tally.fps for each in answers),
            total_bytes([each.memory for each in answers]),
            sum(each.cpu_s for each in answers) / inferences,
            sum(each.preemptions for each in answers) / inferences,
        )

    def work(self, count: int, interval: float, at_work: AtWork) -> None:
        self._order(count, Window(interval, math.inf, 0, math.inf, 0))
        began_at_s = time.monotonic()
        lines = select.poll()
        for instance in self.instances:
            lines.register(instance.line.end, select.POLLIN)
        pause_s = 0.0
        while not lines.poll(1e3 * pause_s):
            dropped, overrun = (sum(self.losses[at : 2 * count : 2]) / count for at in (0, 1))
            at_work(total_bytes(self.memories), {"dropped": dropped, "overrun": overrun})
            # Ever more seldom, since the channel holds only so much.
            pause_s = max(LOOK_S, (time.monotonic() - began_at_s) / 200)
        _hear_all(self.instances)

    def finish(self) -> Measured:
        """The first goes last, since it scores the model."""
        self._keep_only(self.serving)
        for instance in self.instances[1:]:
            instance.line.say(None)
        others = [instance.process.result().outputs[0] for instance in self.instances[1:]]
        self.instances[0].line.say(None)
        first = self.instances[0].process.result()
        return first._replace(outputs=first.outputs + others)

    def close(self) -> None:
        self._keep_only(0)
