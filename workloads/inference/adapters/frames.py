"""Serves one camera's frames, which arrive on their own clock."""

import math
import time
from typing import Callable, Iterable, List, NamedTuple, Optional, Tuple

# A stream keeps up if it drops no more than this share of its frames.
MOST_DROPPED = 0.01
# More than a model that is too slow by that share needs to drop its first.
FRAMES_TO_SETTLE = 120
# Of one stream's times, in memory.
MOST_KEPT = 40000


class Window(NamedTuple):
    """How long streams are watched. They stop at `most_s` even without `least_samples`."""

    # 0 for frames that are always there.
    interval: float
    least_s: float
    least_samples: int
    most_s: float
    # How much longer a stream that is behind may take to catch up or drop a frame.
    settle_s: float
    # A trial is over once a stream has dropped more.
    most_dropped: float = math.inf


class Tally(NamedTuple):
    """What a stream did in a window. Its lists of times may be thinned."""

    began_at_s: float
    served: int
    dropped: int
    span_s: float
    services_s: List[float]
    latencies_s: List[float]

    @property
    def fps(self) -> float:
        return self.served / self.span_s

    @property
    def dropped_share(self) -> float:
        return self.dropped / (self.served + self.dropped)


class Camera:
    """It has one buffer, so a new frame takes the place of one that still waits."""

    def __init__(self, interval: float, began_at_s: float) -> None:
        self.interval, self.began_at_s = interval, began_at_s
        self.served = self.dropped = 0
        # In intervals: by how much the inferences have outlasted theirs.
        self.overrun = 0.0
        self.free_at_s = began_at_s
        self.times: List[Tuple[float, float]] = []
        self.stride = 1

    def due_at_s(self) -> float:
        """When the first frame arrives that is neither served nor dropped."""
        return self.began_at_s + (self.served + self.dropped) * self.interval

    def _replaced_by(self, at_s: float) -> int:
        return max(0, int((at_s - self.due_at_s()) / self.interval)) if self.interval else 0

    def note(self, start_s: float, end_s: float) -> None:
        """The model took the newest frame at `start_s`."""
        self.dropped += self._replaced_by(start_s)
        arrived_s = self.due_at_s() if self.interval else start_s
        self.served += 1
        if self.interval:
            self.overrun += (end_s - start_s) / self.interval - 1
        self.free_at_s = end_s
        if (self.served - 1) % self.stride == 0:
            self.times.append((end_s - start_s, end_s - arrived_s))
        if len(self.times) > MOST_KEPT:
            self.times, self.stride = self.times[::2], 2 * self.stride

    def is_undecided(self) -> bool:
        """A frame waits in the buffer, where it would hide that the model is too slow."""
        return 0 < self.free_at_s - self.due_at_s() < self.interval

    def tally(self) -> Tally:
        dropped = self.dropped + self._replaced_by(self.free_at_s)
        span_s = max((self.served + dropped) * self.interval, self.free_at_s - self.began_at_s)
        services, latencies = map(list, zip(*self.times))
        return Tally(self.began_at_s, self.served, dropped, span_s, services, latencies)


def replay(services_s: Iterable[float], interval: float, began_at_s: float) -> Tally:
    """What a model that takes these times would have done with the camera's frames."""
    camera = Camera(interval, began_at_s)
    for service_s in services_s:
        start_s = max(camera.free_at_s, camera.due_at_s())
        camera.note(start_s, start_s + service_s)
    return camera.tally()


class Progress:
    """One stream's view of memory that all share: its losses, a byte, and one that ends a trial."""

    SHORT, ENOUGH, DONE = range(3)

    def __init__(self, shared: memoryview, losses: "memoryview[float]", index: int) -> None:
        self.shared, self.losses, self.index = shared, losses, index

    def note_losses(self, camera: Camera) -> None:
        self.losses[2 * self.index] = camera.dropped
        self.losses[2 * self.index + 1] = camera.overrun

    def all_reached(self, stage: int) -> bool:
        """Says that this stream has."""
        self.shared[self.index] = stage
        return min(self.shared[:-1]) >= stage

    def give_up(self) -> None:
        self.shared[-1] = 1

    def is_given_up(self) -> bool:
        return self.shared[-1] == 1


class Stream:
    def __init__(
        self,
        infer: Callable[[], object],
        window: Window,
        progress: Progress,
        now: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self.infer, self.window, self.progress = infer, window, progress
        self.now, self.sleep = now, sleep
        self.camera: Optional[Camera] = None

    def _serve_one(self, camera: Camera) -> None:
        wait_s = camera.due_at_s() - self.now()
        if wait_s > 0:
            self.sleep(wait_s)
        start_s = self.now()
        self.infer()
        camera.note(start_s, self.now())

    def _has_enough(self, camera: Camera) -> bool:
        window = self.window
        watched_s = max(camera.free_at_s, camera.due_at_s()) - camera.began_at_s
        return watched_s >= window.most_s or (
            watched_s >= window.least_s and camera.served >= window.least_samples
        )

    def watch(self, begin_at_s: float) -> Tally:
        """Until every stream has enough. One that hears of `begin_at_s` late joins in later."""
        window, progress = self.window, self.progress
        late_s = max(0.0, self.now() - begin_at_s)
        if window.interval:
            late_s = window.interval * math.ceil(late_s / window.interval)
        camera = self.camera = Camera(window.interval, begin_at_s + late_s)
        while True:
            self._serve_one(camera)
            progress.note_losses(camera)
            if camera.dropped > window.most_dropped:
                progress.give_up()
            if progress.is_given_up():
                return camera.tally()
            if self._has_enough(camera) and progress.all_reached(Progress.ENOUGH):
                break
        latest_s = camera.free_at_s + window.settle_s
        while camera.is_undecided() and camera.free_at_s < latest_s:
            self._serve_one(camera)
        return camera.tally()

    def work_on(self) -> None:
        """After `watch`, so that the last stream to finish has no easier time."""
        while self.camera and not self.progress.all_reached(Progress.DONE):
            self._serve_one(self.camera)
