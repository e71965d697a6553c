"""Streams on TensorRT: a trtexec for each.

trtexec follows no outside clock, and has no barrier. So each pauses for a fixed time that gives
about the camera's rate, only what they did while all were at work counts, and the times that
they took then are played against the camera's clock.
"""

import math
import os
import statistics
import threading
import time
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, List, NamedTuple, Tuple

from adapters.accuracy import evaluate
from adapters.cache import keep, once
from adapters.frames import FRAMES_TO_SETTLE, Window, replay
from adapters.measuring import Measured
from adapters.protocol import Failed, Unsupported
from adapters.team import AtWork, Memory, NoRoom, Served, Team, check_room, free_bytes, total_bytes
from adapters.tensors import read_batch
from runtimes.tensorrt import times, trtexec

if TYPE_CHECKING:
    from runtimes.tensorrt.adapter import Run, TensorRt

LOOK_EVERY_S = 0.02
MOST_ATTEMPTS = 6
# What whole milliseconds and waking up may add to a pause.
PAUSE_ERROR_S = 0.001


class Pace(NamedTuple):
    idle_ms: int
    # Beyond the window, since the processes start at different times.
    spare_s: float


class Footprint(NamedTuple):
    # What one more takes.
    each_bytes: int
    # Libraries, which all share.
    file_bytes: int


def shorter_pause(idle_ms: int, cycle_s: float, interval: float, attempt: int) -> int:
    """Streams that fall behind the camera leave one another more of the GPU than it would."""
    if cycle_s <= interval + min(PAUSE_ERROR_S, interval / 50):
        return idle_ms
    return max(0, idle_ms - math.ceil(1e3 * (cycle_s - interval)) * 2**attempt) * (attempt < 3)


def in_common(runs: List["Run"], warm_up_s: float) -> List[List[times.Inference]]:
    """Each one's inferences while all were at work, and warm."""
    from_s = max(run.zero_at_s + run.rows[1].start for run in runs) + warm_up_s
    to_s = min(run.zero_at_s + run.rows[-1].start for run in runs)
    return [
        [row for row in run.rows if from_s <= run.zero_at_s + row.start <= to_s] for run in runs
    ]


class TrtexecTeam(Team):
    def __init__(self, session: "TensorRt") -> None:
        self.session, self.request = session, session.request
        start = time.monotonic()
        self.inputs = read_batch(session.form, self.request.files)
        session.seen.inputs_s = time.monotonic() - start
        self.trial = session.trial(self.inputs)
        self.folders: List[str] = []
        self.file_bytes = 0

    def _memory_of_one(self) -> Footprint:
        """What the driver holds for a process is not among its pages."""
        before = least = free_bytes(self.request)
        shared = 0
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(self.session.run, self.inputs, 10)
            while not wait([running], LOOK_EVERY_S).done:
                shared = max(shared, trtexec.file_bytes(self.request.cache_dir))
                least = min(least, free_bytes(self.request))
        own = running.result().peak_memory_bytes - shared
        return Footprint(max(own, before - least, 1), shared)

    def _total_bytes(self, peaks: List[int]) -> int:
        shared = min(self.file_bytes, *peaks)
        return total_bytes([Memory(peak - shared, shared) for peak in peaks])

    def _enlist(self, count: int) -> None:
        if count > 1:
            one = once("footprint", self._memory_of_one, self.request, self.session.seen)
            self.file_bytes = one.file_bytes
            check_room(count, 0, one.each_bytes, free_bytes(self.request))
        self.folders = [os.path.join(self.request.cache_dir, f"stream{at}") for at in range(count)]
        for folder in self.folders:
            os.makedirs(folder, exist_ok=True)

    def _idle_ms(self, interval: float) -> int:
        if interval and self.session.engine.version < (8, 2):
            raise Unsupported("`interval` needs TensorRT 8.2 or newer, whose trtexec can pause")
        return max(0, round(1e3 * (interval - self.trial.latency)))

    def _run_all(self, iterations: int, duration_s: int, idle_ms: int) -> List["Run"]:
        count = len(self.folders)
        with ThreadPoolExecutor(count) as pool:
            running = [
                pool.submit(self.session.timed, self.inputs, iterations, idle_ms, duration_s, each)
                for each in self.folders
            ]
        errors = [each.exception() for each in running if each.exception()]
        if errors and count > 1:
            most = max(1, count - len(errors))
            raise NoRoom(f"{len(errors)} of {count} instances cannot run: {errors[0]}", most)
        return [each.result() for each in running]

    def _frames_wanted(self, window: Window, cycle_s: float) -> int:
        frames = max(window.least_samples, math.ceil(window.least_s / cycle_s))
        frames = min(frames, math.ceil(window.most_s / cycle_s))
        if 0.9 * cycle_s < self.trial.latency * len(self.folders) and window.interval:
            frames = max(frames, min(FRAMES_TO_SETTLE, math.ceil(window.settle_s / cycle_s)))
        return max(2, min(frames, self.session.MOST_ITERATIONS // len(self.folders)))

    def _run_one(self, window: Window) -> Tuple[List["Run"], List[List[times.Inference]], int]:
        idle_ms = self._idle_ms(window.interval)
        cycle_s = self.trial.latency + idle_ms / 1e3
        frames = self._frames_wanted(window, cycle_s)
        warm_up = math.ceil(self.session.WARM_UP_S / cycle_s)
        (run,) = self._run_all(warm_up + frames + 1, 0, idle_ms)
        return [run], [run.rows[1:][-frames - 1 :]], idle_ms

    def _run_many(self, window: Window) -> Tuple[List["Run"], List[List[times.Inference]], int]:
        name, warm_up_s = f"pace-{len(self.folders)}", self.session.WARM_UP_S
        first = Pace(self._idle_ms(window.interval), 2 * warm_up_s)
        pace = once(name, lambda: first, self.request, self.session.seen)
        cycle_s = max(window.interval, self.trial.latency * len(self.folders))
        length_s = (self._frames_wanted(window, cycle_s) + 1) * cycle_s
        for attempt in range(MOST_ATTEMPTS):
            runs = self._run_all(3, math.ceil(length_s + pace.spare_s), pace.idle_ms)
            common = in_common(runs, warm_up_s)
            shared_s = min(each[-1].start - each[0].start if each[2:] else 0 for each in common)
            if shared_s < 0.8 * length_s:
                pace = pace._replace(spare_s=2 * pace.spare_s + length_s - shared_s)
                continue
            slowest_s = max(map(times.mean_step, common))
            idle_ms = shorter_pause(pace.idle_ms, slowest_s, window.interval, attempt)
            if idle_ms == pace.idle_ms:
                keep(name, pace, self.request)
                return runs, common, idle_ms
            pace = pace._replace(idle_ms=idle_ms)
        raise Failed("the streams' trtexec processes were never all at work for long enough")

    def serve(self, count: int, window: Window) -> Served:
        self._enlist(count)
        runs, common, idle_ms = (self._run_one if count == 1 else self._run_many)(window)
        gap = self.trial.gap if idle_ms else None
        self.session.note_cold(runs[0], gap)
        found = [times.one_by_one(rows, gap) for rows in common]
        computes = [compute for each in found for compute in each.computes]
        self.session.seen.metrics["gpu_compute_s"] = statistics.median(computes)
        return Served(
            [
                replay(each.periods, window.interval, run.zero_at_s + rows[0].start)
                for run, rows, each in zip(runs, common, found)
            ],
            sum(1 / max(times.mean_step(rows), 1e-9) for rows in common),
            self._total_bytes([run.peak_memory_bytes for run in runs]),
        )

    def work(self, count: int, interval: float, at_work: AtWork) -> None:
        self._enlist(count)
        idle_ms = self._idle_ms(interval)
        if count > 1:
            # As if they took turns, so that they ask no less of the GPU than their cameras would.
            idle_ms = max(0, idle_ms - math.ceil(1e3 * (count - 1) * self.trial.latency))
        started = [threading.Event() for _ in self.folders]

        def repeat(folder: str, once_through: threading.Event) -> None:
            while True:
                self.session.run(self.inputs, self.session.MOST_ITERATIONS, idle_ms, 0, folder, ())
                once_through.set()

        for folder in self.folders:
            trtexec.forget_log(folder)
        pool = ThreadPoolExecutor(count)
        running = [pool.submit(repeat, *each) for each in zip(self.folders, started)]
        while not wait(running, LOOK_EVERY_S, FIRST_COMPLETED).done:
            if all(a.is_set() or trtexec.is_inferring(b) for a, b in zip(started, self.folders)):
                at_work(self._total_bytes(count * [self.trial.peak_memory_bytes]), {})
                break
        wait(running, None, FIRST_COMPLETED).done.pop().result()

    def finish(self) -> Measured:
        outputs = [self.session.outputs(folder) for folder in self.folders]
        return Measured(self.session.seen, outputs, evaluate(self.session, outputs[0]))
