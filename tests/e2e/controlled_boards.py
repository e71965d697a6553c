"""A constructed board with an agent and the real power service."""

import os

from constructed_boards import CPU, Board
from harness import BIN, wait_until

MODE = "var/lib/nvpmodel/status"
MINIMUM = f"{CPU}/cpu0/cpufreq/scaling_min_freq"
MAXIMUM = f"{CPU}/cpu0/cpufreq/scaling_max_freq"
SLOW_AND_PINNED = 'power_mode = "5W"\nclocks = "max"\n'


class Jetson:
    def __init__(
        self, lab, kind="nano-jp4", control=True, uid=None, tools=True, script="", cap_wait=0.2
    ):
        self.lab = lab
        self.board = Board(lab.root / "board", kind)
        if tools:
            self.board.add_jetson_tools()
        if kind == "xavier-nx-jp5":
            # It is made throttled, and would then keep its mode.
            self.board.set("sys/class/thermal/cooling_device0/cur_state", 0)
        self.before = self.settings()
        self.options = ["--agent-uid", str(os.getuid() if uid is None else uid)]
        self.options += ["--allow-power-control"] * control
        self.options += ["--cap-wait", str(cap_wait)]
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
