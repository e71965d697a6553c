"""Power modes and pinned clocks, through the real power service and stand-in Jetson tools."""

import os
import signal

import pytest
from constructed_boards import CPU, Board
from harness import BIN, ENDLESS_SUITE, TINY_SUITE, wait_until

MODE = "var/lib/nvpmodel/status"
MINIMUM = f"{CPU}/cpu0/cpufreq/scaling_min_freq"
SLOW_AND_PINNED = 'power_mode = "5W"\nclocks = "max"\n'


class Jetson:
    def __init__(self, lab, kind="nano-jp4", control=True, uid=None, tools=True, script=""):
        self.lab = lab
        self.board = Board(lab.root / "board", kind)
        if tools:
            self.board.add_jetson_tools()
        self.before = self.settings()
        self.options = ["--agent-uid", str(os.getuid() if uid is None else uid)]
        self.options += ["--allow-power-control"] * control
        self.start_service()
        # Each round notes the settings that it ran under.
        files = f"{self.board.root}/{MODE} {self.board.root}/{MINIMUM}"
        runner = lab.runner_with(
            f"echo $(grep -ho '^pmode:....\\|^[0-9]*' {files}) >>{lab.root}/seen\n{script}"
        )
        self.agent = lab.add_agent(
            "a", "--root", self.board.root, "--power-socket", "socket", "--runner", runner
        )

    def start_service(self):
        log = self.lab.new_path("service")
        command = [BIN / "boardbench-agent", "power-service", "--socket", "socket", *self.options]
        with log.open("w") as errors:
            self.service = self.lab.spawn(
                [*command, "--state", self.lab.root / "state", "--root", self.board.root],
                stderr=errors,
            )
        wait_until(lambda: "listening" in log.read_text(), "the power service")

    def settings(self):
        mode = self.board.get(MODE)[:10] if (self.board.root / MODE).exists() else None
        return mode, self.board.get(MINIMUM)

    def seen(self):
        return set((self.lab.root / "seen").read_text().splitlines())


def test_a_sweep_measures_in_each_mode_and_puts_the_board_back(lab):
    jetson = Jetson(lab)
    run = lab.run(
        'power_mode = ["5W", "maxn"]\nclocks = ["default", "max"]\nmax_rounds = 2\n' + TINY_SUITE
    )
    assert [r["details"]["power_mode"] for r in run.results] == ["5W", "5W", "MAXN", "MAXN"]
    assert jetson.seen() == {f"pmode:000{m} {khz}" for m in (0, 1) for khz in (102000, 1479000)}
    assert jetson.settings() == jetson.before
    assert "conditions_changed" not in [warning["kind"] for warning in run.json["warnings"]]


def test_clocks_that_the_owner_pinned_are_pinned_again_after_another_mode(lab):
    jetson = Jetson(lab)
    jetson.board.set(MINIMUM, 1479000)
    lab.run('power_mode = "5W"\nmax_rounds = 1\n' + TINY_SUITE)
    assert jetson.seen() == {"pmode:0001 102000"}
    assert jetson.settings() == ("pmode:0000", "1479000")


def test_a_case_whose_mode_is_taken_away_gives_no_number(lab):
    jetson = Jetson(lab)
    run = lab.start_run(SLOW_AND_PINNED + ENDLESS_SUITE)
    lab.wait_for_rounds(1)
    jetson.service.terminate()
    assert "left the conditions" in run.finish(code=1).result(status="failed")["reason"]


def test_a_restore_that_fails_is_reported_and_tried_again(lab):
    jetson = Jetson(lab, script="touch board/nvpmodel-fails")
    run = lab.run('power_mode = "5W"\nmax_rounds = 1\n' + TINY_SUITE)
    assert "not_restored" in [ailment["kind"] for ailment in run.json["devices"][0]["ailments"]]
    (jetson.board.root / "nvpmodel-fails").unlink()
    wait_until(lambda: jetson.settings() == jetson.before, "the board's own settings")


def test_clocks_are_pinned_through_sysfs_on_other_boards(lab):
    board = Jetson(lab, "pi-5", tools=False)
    lab.run('clocks = "max"\n' + TINY_SUITE)
    assert board.seen() == {"2400000"} and board.settings() == board.before


def test_a_cancel_puts_the_board_back(lab):
    jetson = Jetson(lab)
    run = lab.start_run(SLOW_AND_PINNED + ENDLESS_SUITE)
    lab.wait_for_rounds(1)
    assert jetson.settings() == ("pmode:0001", "1479000")
    run.process.send_signal(signal.SIGINT)
    run.finish(code=1)
    wait_until(lambda: jetson.settings() == jetson.before, "the board's own settings")


@pytest.mark.parametrize("with_service", [False, True], ids=["agent", "power cut"])
def test_a_kill_in_the_middle_of_a_sweep_leaves_the_original_mode(lab, with_service):
    in_slow_mode = f"grep -q pmode:0001 board/{MODE}"
    jetson = Jetson(
        lab, script=f"if [ ! -e held ] && {in_slow_mode}; then touch held; sleep 600; fi"
    )
    sweep = 'power_mode = ["5W", "MAXN"]\nclocks = "max"\nmax_rounds = 3\n' + TINY_SUITE
    run = lab.start_run(sweep)
    wait_until((lab.root / "held").exists, "a round in the slow mode")
    if with_service:
        jetson.service.kill()
        jetson.service.wait()
    jetson.agent.process.kill()
    jetson.agent.process.wait()
    if with_service:
        assert jetson.settings() != jetson.before
        jetson.start_service()
    wait_until(lambda: jetson.settings() == jetson.before, "the board's own settings")

    jetson.agent.start()
    assert [result["status"] for result in run.finish().results] == ["ok", "ok"]
    assert jetson.settings() == jetson.before


@pytest.mark.parametrize(
    ("setup", "mode", "status", "reason"),
    [
        ({"kind": "agx-xavier-jp4"}, "10W", "unsupported", "needs a reboot"),
        ({}, "MAXM", "unsupported", 'did you mean "MAXN"'),
        ({"kind": "pi-5"}, "5W", "unsupported", "no nvpmodel power modes"),
        ({"control": False}, "5W", "unsupported", "--allow-power-control"),
        ({"uid": os.getuid() + 1}, "5W", "failed", "does not answer this agent"),
    ],
)
def test_what_cannot_or_may_not_be_done_is_refused_and_not_tried(lab, setup, mode, status, reason):
    jetson = Jetson(lab, **setup)
    run = lab.run(f'power_mode = "{mode}"\n' + TINY_SUITE, code=int(status == "failed"))
    assert reason in run.result(status=status)["reason"]
    assert not (jetson.board.root / "calls").exists()


def test_a_mode_that_was_not_set_gives_no_number(lab):
    Jetson(lab).board.set("nvpmodel-fails", "")
    result = lab.run('power_mode = "5W"\n' + TINY_SUITE, code=1).result(status="failed")
    assert "NVPM ERROR" in result["reason"]


def test_without_the_service_only_the_present_mode_can_be_measured(lab):
    lab.add_agent("a", "--root", Board(lab.root / "board", "nano-jp4").root)
    run = lab.run('power_mode = ["MAXN", "5W"]\n' + TINY_SUITE)
    assert [result["status"] for result in run.results] == ["ok", "unsupported"]
