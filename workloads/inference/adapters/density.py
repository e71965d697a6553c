"""Finds the most streams that keep up."""

import math
import statistics
from typing import Callable, Dict, NamedTuple, Optional

from adapters.frames import MOST_DROPPED, Window
from adapters.team import NoRoom, Served

# As the parameter's range.
MOST_STREAMS = 128
# A glance shows roughly where the limit is, and a trial whether a number keeps up.
GLANCE_FRAMES, TRIAL_FRAMES = 12, 200
MOST_GLANCES = 6
# One glance may load so many times the instances of the last.
MOST_GROWTH = 8
# A number that fails where there seemed room for this many times it may have met a stall.
DOUBTFUL = 1.2

Serve = Callable[[int, Window], Served]


class Density(NamedTuple):
    streams: int
    # A clause that says why no more.
    bound: str
    # More may keep up.
    unfinished: bool = False


def keeps_up(served: Served) -> bool:
    return served.worst_dropped_share <= MOST_DROPPED


def trial_window(interval: float, frames: int, longest_s: float) -> Window:
    frames = max(3, min(frames, int(longest_s / interval)))
    length_s = (frames - 0.5) * interval
    return Window(interval, length_s, 1, length_s, length_s / 2, MOST_DROPPED * frames)


def dropping(count: int, served: Served) -> str:
    share = f"{100 * served.worst_dropped_share:.2g}% of its frames"
    return f"one stream drops {share}" if count == 1 else f"at {count} streams, one drops {share}"


def _predicted(served: Served, interval: float, cpus: int) -> float:
    """Frames arrive together, so the last to be served shows how full an interval is."""
    count = len(served.tallies)
    if not keeps_up(served):
        return interval * sum(tally.fps for tally in served.tallies)
    last_s = statistics.median(map(max, zip(*(tally.latencies_s for tally in served.tallies))))
    # Streams that leave cores idle have not yet had to wait for one.
    if served.cpu_s > last_s / 2 and count < cpus:
        return cpus * interval / served.cpu_s
    return count * interval / max(last_s, 1e-9)


class Search:
    def __init__(
        self, serve: Serve, interval: float, cpus: int, left_s: Callable[[], float]
    ) -> None:
        self.serve, self.interval, self.cpus, self.left_s = serve, interval, cpus, left_s
        self.trial = trial_window(interval, TRIAL_FRAMES, left_s() / 8)
        self.most = Density(MOST_STREAMS, f"the search stops at {MOST_STREAMS} streams")

    def _try(self, count: int, window: Window) -> Optional[Served]:
        try:
            return self.serve(count, window)
        except NoRoom as full:
            self.most = Density(full.most, str(full))
            return None

    def _is_late(self) -> bool:
        return self.left_s() < self.trial.least_s

    def _estimate(self) -> int:
        glance = trial_window(self.interval, GLANCE_FRAMES, self.trial.least_s)
        glance = glance._replace(most_dropped=math.inf)
        good, bad, count = 0, MOST_STREAMS + 1, 1
        for _ in range(MOST_GLANCES):
            served = self._try(count, glance)
            if served is not None:
                good, bad = (count, bad) if keeps_up(served) else (good, count)
                count = min(int(_predicted(served, self.interval, self.cpus)), MOST_GROWTH * count)
            count = max(1, good, min(count, bad - 1, self.most.streams))
            if count == good or bad == 1 or self.left_s() < 3 * self.trial.least_s:
                break
        return count

    def run(self) -> Density:
        """Only trials decide: one that the number passes, and one that the next fails."""
        count, good, stride = self._estimate(), 0, 0.5
        failures: Dict[int, str] = {}
        room, retried = 0.0, set()
        while True:
            served = self._try(count, self.trial)
            if served is not None and keeps_up(served):
                good, room = count, _predicted(served, self.interval, self.cpus)
            elif served is not None:
                failures[count] = dropping(count, served)
            if good + 1 in failures:
                count = good + 1
                if room < DOUBTFUL * count or count in retried or self._is_late():
                    return Density(good, failures[count])
                retried.add(count)
                del failures[count]
                continue
            if good >= self.most.streams:
                return self.most._replace(streams=good)
            if good and self._is_late():
                return Density(good, "the search ran out of time; raise `timeout`", unfinished=True)
            if count == good and good in retried:
                # The stall may have failed the others too.
                failures.clear()
                count, stride = max(good + 1, min(int(room), 2 * good)), 0.5
            elif good and failures:
                count = (good + min(failures)) // 2
            else:
                step = math.ceil(stride)
                count = good + step if good else max(1, min(failures, default=count + 1) - step)
                stride *= 2
            count = min(count, self.most.streams)
