"""After a job, a board's files are those of a twin that met the same events and had no job."""

import signal
import subprocess
import threading

import pytest
from constructed_boards import CPU, FAN, NANO_EMC, Board
from controlled_boards import MAXIMUM, MINIMUM, SLOW_AND_PINNED, Jetson
from harness import TINY_SUITE, wait_until
from jetson_tool import Limits

LIMITER = "sys/class/thermal/cooling_device1/cur_state"
BOOT_ID = "proc/sys/kernel/random/boot_id"
GPU_MAXIMUM = "sys/class/devfreq/57000000.gpu/max_freq"
PINNED = 'clocks = "max"\n'


def cap(board):
    board.set(LIMITER, 1)
    silent_cap(board)


def silent_cap(board):
    """As Tegra's limits on current, which no limiter shows."""
    Limits(board.root).set_cap(710400)


def lift_cap(board):
    Limits(board.root).set_cap(None)
    board.set(LIMITER, 0)


def fan_speeds_up(board):
    board.set(FAN, 255)


def owner_pins(board):
    subprocess.run([board.root / "usr/bin/jetson_clocks"], check=True)


def owner_limits(board):
    board.set(MAXIMUM, 825600)


def owner_takes_a_core_offline(board):
    board.set(f"{CPU}/cpu1/online", 0)


def owner_sets_a_floor(board):
    board.set(MINIMUM, 614400)


def owner_locks_memory(board):
    board.set(f"{NANO_EMC}/clk_state", 1)
    board.set(f"{NANO_EMC}/clk_update_rate", 800000000)


def settings(board):
    """As the kernel will show them once no cap is left."""
    lift_cap(board)
    files = [*board.root.glob("sys/**/*"), *board.root.glob("var/**/*")]
    found = {str(f.relative_to(board.root)): f.read_text().strip() for f in files if f.is_file()}
    if found[f"{NANO_EMC}/clk_state"] == "0":
        # The governor's.
        del found[f"{NANO_EMC}/clk_rate"]
    return found


class Twins:
    """The job's first round goes on until the test lets it end."""

    def __init__(self, lab, **setup):
        self.lab = lab
        script = "touch held; until [ -e go ]; do sleep 0.02; done"
        self.jetson = Jetson(lab, script=script, **setup)
        self.twin = Board(lab.root / "twin", "nano-jp4")
        self.twin.add_jetson_tools()
        self.happen(lambda board: [board.set(f"{CPU}/cpu{i}/online", 1) for i in (1, 2, 3)])

    def happen(self, *events):
        for board in (self.jetson.board, self.twin):
            for event in events:
                event(board)
                Limits(board.root).show()

    def begin(self, conditions):
        self.run = self.lab.start_run(conditions + "max_rounds = 1\n" + TINY_SUITE)
        wait_until((self.lab.root / "held").exists, "the round")

    def end(self, how):
        if how == "done":
            (self.lab.root / "go").touch()
        elif how == "cancel":
            self.run.process.send_signal(signal.SIGINT)
        else:
            if how == "kill both":
                self.jetson.service.kill()
                self.jetson.service.wait()
            self.jetson.agent.process.kill()
            if how == "kill both":
                self.jetson.start_service()
        wait_until(lambda: not (self.lab.root / "state/saved").exists(), "the way back")

    def check(self):
        assert settings(self.jetson.board) == settings(self.twin)


@pytest.mark.parametrize("conditions", [PINNED, SLOW_AND_PINNED], ids=["pinned", "mode"])
@pytest.mark.parametrize(
    ("before", "meanwhile"),
    [
        ([], [fan_speeds_up, cap]),
        ([silent_cap], [lift_cap]),
        ([], [silent_cap]),
        ([owner_pins], [fan_speeds_up]),
        ([owner_limits, owner_takes_a_core_offline, owner_locks_memory], []),
        ([owner_sets_a_floor], []),
        ([], [owner_limits, owner_takes_a_core_offline]),
        ([], [owner_sets_a_floor]),
    ],
    ids=lambda events: "+".join(event.__name__ for event in events) or "nothing",
)
def test_what_others_did_before_or_meanwhile_stands(lab, conditions, before, meanwhile):
    twins = Twins(lab)
    twins.happen(*before)
    twins.begin(conditions)
    twins.happen(*meanwhile)
    twins.end("done")
    twins.check()


@pytest.mark.parametrize("meanwhile", [[], [lift_cap]], ids=["lasting", "lifted"])
def test_clocks_are_pinned_under_a_cap(lab, meanwhile):
    twins = Twins(lab)
    twins.happen(owner_limits, cap)
    twins.begin(PINNED)
    twins.happen(*meanwhile)
    twins.end("done")
    twins.check()


def test_the_mode_is_not_changed_while_a_cap_hides_the_owners_maximum(lab):
    twins = Twins(lab)
    twins.happen(owner_limits, cap)
    (lab.root / "go").touch()
    result = lab.run(SLOW_AND_PINNED + TINY_SUITE, code=1).result(status="failed")
    assert "stays throttled (" in result["reason"]
    twins.check()
    assert twins.jetson.board.get(MAXIMUM) == "825600"


def test_a_change_of_mode_waits_for_a_cap_to_lift_on_the_way_there_and_back(lab):
    twins = Twins(lab, cap_wait=30)
    twins.happen(owner_limits, cap)
    # Long enough for a service that did not wait to have changed the mode.
    there, back = (threading.Timer(1.5, twins.happen, [lift_cap]) for _ in range(2))
    there.start()
    twins.begin('power_mode = "5W"\n')
    there.join()
    twins.happen(lambda board: board.set(GPU_MAXIMUM, 460800000), cap)
    back.start()
    twins.end("done")
    back.join()
    twins.check()
    assert [twins.jetson.board.get(name) for name in (MAXIMUM, GPU_MAXIMUM)] == [
        "825600",
        "460800000",
    ]


@pytest.mark.parametrize("how", ["cancel", "kill agent", "kill both"])
def test_so_too_after_a_cancel_or_a_kill(lab, how):
    twins = Twins(lab)
    twins.happen(owner_pins, silent_cap)
    twins.begin(SLOW_AND_PINNED)
    twins.happen(fan_speeds_up, lift_cap)
    twins.end(how)
    twins.check()


def test_a_change_of_mode_that_stops_halfway_is_undone(lab):
    twins = Twins(lab)
    twins.happen(owner_pins, lambda board: board.set("nvpmodel-dies-in-1", ""))
    lab.run(SLOW_AND_PINNED + TINY_SUITE, code=1)
    twins.check()


def test_a_cap_is_not_kept_when_the_mode_cannot_be_applied_at_all(lab):
    twins = Twins(lab)
    twins.happen(silent_cap, lambda board: board.set("nvpmodel-fails", ""))
    lab.run(SLOW_AND_PINNED + TINY_SUITE, code=1)
    twins.check()


def test_the_way_back_does_not_need_our_mode_to_apply_again(lab):
    twins = Twins(lab)
    twins.begin(SLOW_AND_PINNED)
    twins.jetson.board.set("nvpmodel-dies-in-1", "")
    twins.end("done")
    twins.check()


def test_after_a_power_cut_only_the_mode_is_put_back(lab):
    twins = Twins(lab)
    twins.happen(lambda board: board.set(BOOT_ID, "first"), owner_limits, owner_sets_a_floor)
    twins.begin('power_mode = "5W"\n')
    twins.jetson.service.kill()
    twins.jetson.service.wait()
    twins.jetson.board.set(BOOT_ID, "second")
    twins.end("kill both")
    assert twins.jetson.settings() == ("pmode:0000", "102000")
    assert twins.jetson.board.get(MAXIMUM) == "1479000"


def test_a_mode_that_the_owner_chose_meanwhile_stands(lab):
    jetson = Jetson(lab, "xavier-nx-jp5", script="board/usr/sbin/nvpmodel -m 2")
    lab.run("power_mode = 1\nmax_rounds = 1\n" + TINY_SUITE, code=1)
    assert jetson.settings()[0] == "pmode:0002"
