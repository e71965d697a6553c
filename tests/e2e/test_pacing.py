"""The adapters' camera and their search for streams, on made-up clocks and boards."""

import importlib
import itertools
import json
import runpy
import statistics
import sys
from types import SimpleNamespace

import pytest
from harness import SOURCE
from inferring import STANDINS

sys.path.append(str(SOURCE / "workloads/inference"))
frames, density, streams, team, protocol = (
    importlib.import_module("adapters." + name)
    for name in ("frames", "density", "streams", "team", "protocol")
)
times = importlib.import_module("runtimes.tensorrt.times")
trtexec_team = importlib.import_module("runtimes.tensorrt.team")

INTERVAL = 0.033


def request_for(folder="", interval=INTERVAL, **sampling):
    usual = {"target_s": 0.01, "max_s": 0.03, "min_samples": 5, "max_samples": 1000}
    return SimpleNamespace(
        params={"interval": interval},
        sampling=usual | sampling,
        plan={"sustained": False, "timeout_s": 600, "batch": 1},
        cache_dir=folder,
    )


def watch(services, late_s=0.0, interval=INTERVAL, **sampling):
    """The last of the services repeats."""
    clock = SimpleNamespace(now=100.0 + late_s)
    services = itertools.chain(services, itertools.repeat(services[-1]))

    def sleep(seconds):
        clock.now += seconds

    window = streams.round_window(request_for(interval=interval, **sampling))
    progress = frames.Progress(memoryview(bytearray(2)), memoryview(bytearray(16)).cast("d"), 0)
    stream = frames.Stream(
        lambda: sleep(next(services)), window, progress, lambda: clock.now, sleep
    )
    return stream.watch(100.0)


def test_a_model_that_keeps_up_serves_at_the_cameras_rate():
    tally = watch([0.010], late_s=0.1)
    assert (tally.served, tally.dropped) == (20, 0)
    assert tally.fps == pytest.approx(1 / INTERVAL)
    assert tally.latencies_s == pytest.approx([0.010] * 20)


def test_a_slow_model_serves_as_fast_as_it_can_and_its_frames_wait():
    tally = watch([0.040], target_s=33, max_s=99)
    assert tally.fps == pytest.approx(25)
    assert tally.dropped_share == pytest.approx(1 - 33 / 40, abs=0.001)
    assert tally.services_s == pytest.approx([0.040] * tally.served)
    # The sixth starts at 200 ms, and takes the frame of 198 ms in place of that of 165.
    assert tally.latencies_s[:6] == pytest.approx([0.040, 0.047, 0.054, 0.061, 0.068, 0.042])


def test_one_late_frame_drops_nothing_and_a_stall_drops_what_it_covers():
    late = watch([0.01, 0.06, 0.01])
    assert late.dropped == 0
    assert late.latencies_s[:4] == pytest.approx([0.01, 0.06, 0.037, 0.014])
    assert watch([0.01, 0.11, 0.01]).dropped == 2


@pytest.mark.parametrize("excess", [1.011, 1.02, 1.1, 3.5])
def test_the_shortest_round_shows_a_model_that_is_too_slow(excess):
    tally = watch([excess * INTERVAL])
    assert tally.dropped_share == pytest.approx(1 - 1 / excess, rel=0.2)
    assert tally.dropped_share > frames.MOST_DROPPED
    assert tally.fps == pytest.approx(1 / (excess * INTERVAL))


def test_a_camera_counts_an_overrun_long_before_it_drops_a_frame():
    camera = frames.Camera(INTERVAL, 0)
    for _ in range(5):
        camera.note(camera.free_at_s, camera.free_at_s + 1.03 * INTERVAL)
    assert (camera.dropped, camera.overrun) == (0, pytest.approx(0.15))


def test_a_round_takes_the_samples_asked_for_unless_its_time_is_up():
    assert watch([0.04], min_samples=300, max_s=60).served in range(300, 306)
    assert watch([0.01], min_samples=300, max_s=3.29).served == 100
    assert watch([0.01], interval=60).served == 5


def test_many_long_streams_fit_in_an_event_and_their_samples_span_the_window():
    tally = frames.replay([1e-4] * 100_000, 1e-3, 0)
    request, seen = request_for(interval=1e-3), protocol.Observations()
    request.plan["sustained"] = True
    streams.note(team.Served([tally] * 128, 128e3, 1), [], request, seen)
    latencies = sum(len(stream["latencies_s"]) for stream in seen.streams)
    assert 8 * len(seen.samples_s) + 4 * latencies <= 320_000
    assert len(seen.samples_s) * seen.batch * seen.metrics["period_s"] == pytest.approx(100, 0.01)
    assert seen.metrics["stream_fps"] == pytest.approx(1000)


class Board:
    """One core that serves `capacity` frames in an interval, each stream in its turn."""

    def __init__(self, capacity, room=1000, stalls=()):
        self.capacity, self.room, self.stalls = capacity, room, stalls
        self.calls, self.seconds = [], 0

    def serve(self, count, window):
        team.check_room(count, 0, 2**30, team.RESERVE_BYTES + self.room * 2**30)
        length = round(window.least_s / INTERVAL + 0.5)
        stall = [0.3] * (len(self.calls) in self.stalls)
        self.calls.append((count, length))
        self.seconds += window.least_s
        tally = frames.replay(stall + [count * INTERVAL / self.capacity] * length, INTERVAL, 0)
        return team.Served([tally] * count, count * tally.fps, 1, INTERVAL / self.capacity)

    def search(self, cpus=1):
        return density.Search(self.serve, INTERVAL, cpus, lambda: 360 - self.seconds).run()


# More cores than really help make the first guess too high, and a stall makes it too low.
@pytest.mark.parametrize(("cpus", "stalls"), [(1, ()), (4, ()), (1, (1,))])
@pytest.mark.parametrize("most", [0, 1, 2, 7, 16, 40, 100])
def test_the_search_confirms_the_most_and_one_more(most, cpus, stalls):
    board = Board(most + 0.01 + 0.5 * (most < 10), stalls=stalls if most > 2 else ())
    found = board.search(cpus)
    assert found.streams in ({most} if most < 100 else {100, 101})
    assert "drops" in found.bound
    tried = {count for count, length in board.calls if length == density.TRIAL_FRAMES}
    assert tried >= {max(found.streams, 1), found.streams + 1}
    if most >= 16 and not stalls:
        assert board.seconds < (most + 1) * density.TRIAL_FRAMES * INTERVAL / 3


def test_stalls_in_several_trials_do_not_decide_the_search():
    assert Board(40.2, stalls=range(3, 8)).search().streams == 40


def test_the_search_states_its_other_bounds():
    found = Board(50, room=9).search()
    assert found.streams == 9 and "the device has 9216 MiB" in found.bound
    assert Board(5000).search() == (128, "the search stops at 128 streams", False)


def test_a_number_at_which_rounds_drop_frames_falls_but_not_for_one_stall(tmp_path):
    board, request = Board(10.5), request_for(str(tmp_path))

    def one_round():
        board.calls.clear()
        return streams.serve_most(board, request, streams.time.monotonic(), protocol.Observations())

    assert one_round()[2].streams == 10
    board.stalls = (0,)
    _, earlier, found = one_round()
    assert (found.streams, earlier[0].dropped) == (10, 8)
    board.capacity, board.stalls = 8.5, ()
    served, _, found = one_round()
    assert (found.streams, len(served.tallies), served.worst_dropped_share) == (8, 8, 0)
    assert found.bound.startswith("at 9 streams")
    one_round()
    assert board.calls == [(8, 20)]


def test_a_stall_of_the_host_stays_in_trtexecs_paused_samples(tmp_path, monkeypatch):
    monkeypatch.setenv("STANDIN_TRT_VERSION", "8201")
    monkeypatch.setenv("STANDIN_TRT_STALL", "50")
    options = {"exposeDMA": "", "duration": 0, "iterations": 100, "warmUp": 0, "idleTime": 7}
    exported = runpy.run_path(str(STANDINS / "trtexec.py"))["export_times"](options)
    (tmp_path / "times.json").write_text(json.dumps(json.loads(exported)[1:]))
    services = times.one_by_one(times.read(tmp_path / "times.json"), 0.000333).periods
    assert statistics.median(services) == pytest.approx(0.002833, rel=0.005)
    assert max(services) == pytest.approx(0.042833, rel=0.005)
    assert frames.replay(services, 0.01, 0).dropped == 3


@pytest.mark.parametrize(("count", "dropped"), [(5, 0), (11, 0), (13, 0.09), (20, 0.41)])
def test_trtexecs_pause_does_not_spare_a_gpu_that_is_too_busy(count, dropped):
    """Each stream waits out its pause, so a full GPU answers in count * service - pause."""
    service, idle_ms = 0.0028, 30
    for attempt in itertools.count():
        cycle = max(count * service, service + idle_ms / 1e3)
        shorter = trtexec_team.shorter_pause(idle_ms, cycle, INTERVAL, attempt)
        if shorter == idle_ms:
            break
        idle_ms = shorter
    assert attempt < trtexec_team.MOST_ATTEMPTS
    tally = frames.replay([cycle - idle_ms / 1e3] * 1000, INTERVAL, 0)
    assert tally.dropped_share == pytest.approx(dropped, abs=0.01)
