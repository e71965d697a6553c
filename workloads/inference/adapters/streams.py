"""A round with `interval` or `streams`, or as load."""

import math
import os
import time
from typing import Dict, List, Optional, Tuple

from adapters.cache import keep, once
from adapters.density import TRIAL_FRAMES, Density, Search, dropping, keeps_up, trial_window
from adapters.frames import FRAMES_TO_SETTLE, Tally, Window
from adapters.measuring import Measured
from adapters.protocol import Failed, Observations, Request, Unsupported, send
from adapters.sampling import sample_limit
from adapters.team import NoRoom, Served, Team

# A round has so many frames, unless they take longer than this.
LEAST_FRAMES, LEAST_FRAMES_S = 20, 2.0
# Frames that a round waits for, however seldom they come.
FEWEST_FRAMES = 5
# Many turns of the scheduler, for streams without an interval.
LEAST_UNPACED_S = 0.25
# Of all streams: what fits in an event.
MOST_SAMPLES, MOST_LATENCIES = 20000, 40000
# Of the round's timeout. The rest is for the round itself, its check and its profile.
SEARCH_SHARE = 0.6


def round_window(request: Request) -> Window:
    plan, interval = request.sampling, request.params.get("interval", 0)
    least_s = plan["target_s"]
    if not interval:
        floor_s = LEAST_UNPACED_S
    else:
        frames = max(min(LEAST_FRAMES, int(LEAST_FRAMES_S / interval)), FEWEST_FRAMES)
        floor_s = (frames - 0.5) * interval
        if not request.plan["sustained"]:
            least_s = min(least_s, plan["max_samples"] * interval)
    return Window(
        interval,
        max(least_s, floor_s),
        plan["min_samples"],
        max(plan["max_s"], floor_s),
        min(FRAMES_TO_SETTLE * interval, request.plan["timeout_s"] / 10),
    )


def _thinned(values: List[float], count: int) -> List[float]:
    count = max(1, min(count, len(values)))
    return [values[at * len(values) // count] for at in range(count)]


def _note_samples(tallies: List[Tally], most: int, seen: Observations) -> None:
    """All streams' in one list, in about the order taken. Each stands for `batch` inferences."""
    seen.batch = max(
        math.ceil(sum(tally.served for tally in tallies) / most),
        *(math.ceil(tally.served / len(tally.services_s)) for tally in tallies),
    )
    placed = []
    for tally in tallies:
        kept = _thinned(tally.services_s, round(tally.served / seen.batch))
        placed += [(at / len(kept), service) for at, service in enumerate(kept)]
    seen.samples_s = [service for _, service in sorted(placed, key=lambda each: each[0])]


def note(served: Served, earlier: List[Tally], request: Request, seen: Observations) -> None:
    """The frames of `earlier` count too, and its samples do not."""
    tallies, count = served.tallies, len(served.tallies)
    most = 2 * max(sample_limit(request), request.sampling["min_samples"])
    _note_samples(tallies, min(MOST_SAMPLES, most * count), seen)
    seen.sampling_at_s = min(tally.began_at_s for tally in tallies)
    seen.peak_memory_bytes = served.peak_memory_bytes
    seen.cpu_s, seen.preemptions = served.cpu_s, served.preemptions
    if earlier:
        tallies = [
            b._replace(
                served=a.served + b.served,
                dropped=a.dropped + b.dropped,
                span_s=a.span_s + b.span_s,
                latencies_s=a.latencies_s + b.latencies_s,
            )
            for a, b in zip(earlier, tallies)
        ]
    seen.streams = [
        {
            "frames": tally.served + tally.dropped,
            "dropped": tally.dropped,
            "span_s": tally.span_s,
            "latencies_s": _thinned(tally.latencies_s, min(most, MOST_LATENCIES // count)),
        }
        for tally in tallies
    ]
    seen.metrics.update(
        streams=count,
        stream_fps=min(tally.fps for tally in tallies),
        inferences_per_s=request.plan["batch"] * sum(tally.fps for tally in tallies),
        # The samples leave the pauses out and overlap, and energy must do neither.
        period_s=1 / served.inferences_per_s,
    )
    if "interval" in request.params:
        frames = sum(tally.served + tally.dropped for tally in tallies)
        seen.metrics["dropped_frames"] = sum(tally.dropped for tally in tallies) / frames
        seen.details["paced"] = f"every {1e3 * request.params['interval']:g} ms"


def serve_most(
    team: Team, request: Request, started_at_s: float, aside: Observations
) -> Tuple[Served, List[Tally], Density]:
    """A round that drops frames is followed by a trial. If that does too, the number falls."""
    window = round_window(request)
    end_at_s: float = started_at_s + SEARCH_SHARE * (request.plan["timeout_s"] - window.least_s)

    def left_s() -> float:
        return end_at_s - time.monotonic()

    search = Search(team.serve, window.interval, len(os.sched_getaffinity(0)), left_s)
    density = once("density", search.run, request, aside)
    while True:
        count = max(1, density.streams)
        try:
            served = team.serve(count, window)
            # A round that must last cannot be taken again.
            if keeps_up(served) or not density.streams or left_s() < 2 * window.least_s:
                return served, [], density
            with aside.outside_budget():
                again = team.serve(count, trial_window(window.interval, TRIAL_FRAMES, left_s() / 4))
            if keeps_up(again):
                long_enough = again.tallies[0].span_s >= served.tallies[0].span_s
                return (again, served.tallies, density) if long_enough else (served, [], density)
            density = Density(count - 1, dropping(count, again))
        except NoRoom as full:
            density = Density(full.most, str(full))
        keep("density", density, request)


def _measure(team: Team, request: Request, started_at_s: float, channel: Optional[int]) -> Measured:
    wanted = request.params.get("streams", 1)
    if channel is not None:

        def at_work(memory: int, losses: Dict[str, float]) -> None:
            report = {"sampling_at_s": time.monotonic(), "peak_memory_bytes": memory}
            send({**report, "counters": losses}, channel)

        team.work(int(wanted), request.params.get("interval", 0), at_work)
        raise Failed("it stopped working")
    aside = Observations()
    if wanted == "max":
        served, earlier, density = serve_most(team, request, started_at_s, aside)
        aside.metrics["max_streams"] = density.streams
        aside.details["streams_bound"] = density.bound
        if density.unfinished:
            aside.details["search"] = "unfinished"
    else:
        served, earlier = team.serve(int(wanted), round_window(request)), []
    measured = team.finish()
    measured.seen.reference_s += aside.reference_s
    measured.seen.metrics.update(aside.metrics)
    measured.seen.details.update(aside.details)
    note(served, earlier, request, measured.seen)
    return measured


def measure_streams(
    team: Team, request: Request, started_at_s: float, channel: Optional[int]
) -> Measured:
    """With a `channel` it is load, which says there when it is at work, and never returns."""
    try:
        return _measure(team, request, started_at_s, channel)
    except NoRoom as full:
        raise Unsupported(f"{full}; set `streams` to {full.most} or fewer") from None
    finally:
        team.close()
