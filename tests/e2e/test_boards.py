"""Facts, readings and the doctor's findings, on constructed boards."""

import json
import os

import pytest
from constructed_boards import BOARDS, CPU, Board
from harness import SOURCE, TINY_SUITE, wait_until

ABSENT = object()

EXPECTED = {
    # The PMIC's constant 100 °C and the fan's estimate do not count, nor does the fan throttle.
    "nano-jp4": {
        "board": "Jetson Nano",
        "model": "NVIDIA Jetson Nano Developer Kit",
        "l4t": "32.7.1",
        "jetpack": "4.6.1",
        "gpu": "NVIDIA Tegra X1",
        "runtimes": {"cuda": "10.2.300", "tensorrt": "8.2.1"},
        "power_mode": "MAXN",
        "governor": "schedutil",
        "clocks_pinned": False,
        "cpus_online": 4,
        "cpu_mhz": 1479,
        "gpu_mhz": 921.6,
        "gpu_load": 0.25,
        "max_temp_c": 44,
        "throttled": False,
        "power_w": 3.2,
    },
    # All six rails; an over-current count from before is no throttling now.
    "agx-xavier-jp4": {
        "board": "Jetson AGX Xavier",
        "power_mode": "MODE_15W",
        "fastest_power_mode": "MAXN",
        "cpus_online": 4,
        "max_temp_c": 40.5,
        "throttled": False,
        "power_w": 6.3,
    },
    # Mode 0 has two cores. The input rail alone, as millivolts times milliamps.
    "xavier-nx-jp5": {
        "board": "Jetson Xavier NX",
        "jetpack": "5.1.2",
        "power_mode": "MODE_15W_2CORE",
        "fastest_power_mode": "MODE_15W_6CORE",
        "throttled": True,
        "throttle_causes": ["thermal-devfreq-0"],
        "power_w": 4.5,
    },
    # Three rails of the four. Zones that are powered down read -256 °C.
    "agx-orin-jp5": {
        "board": "Jetson AGX Orin",
        "l4t": "35.1.0",
        "jetpack": "5.0.2",
        "max_temp_c": ABSENT,
        "throttled": False,
        "power_w": 7.5,
        "power_source": {"scope": "module", "rails": ["VDD_GPU_SOC", "VDD_CPU_CV", "VIN_SYS_5V0"]},
    },
    # One zone cannot be read, and a hot surface is no throttling.
    "orin-nano-jp6": {
        "board": "Jetson Orin Nano",
        "jetpack": "6.2",
        "gpu_mhz": 1020,
        "max_temp_c": 48,
        "throttled": False,
        "power_w": 5.08,
    },
    "coral": {
        "board": "Coral Dev Board",
        "os": "Mendel 5.3",
        "edge_tpus": [{"bus": "pcie", "link": "5.0 GT/s PCIe"}],
        "edgetpu_variant": "std",
        "max_temp_c": 85.05,
        "throttled": True,
        "power_w": ABSENT,
        "power_mode": ABSENT,
    },
    # Its flags say only that it was throttled once.
    "pi-4": {
        "board": "Raspberry Pi 4",
        "throttled": False,
        "edge_tpus": [{"bus": "usb", "link": "480 Mb/s", "usb_mbit_per_s": 480}],
    },
    "pi-5": {
        "board": "Raspberry Pi 5",
        "throttle_causes": ["firmware throttling", "under-voltage"],
    },
    "x86": {
        "board": "Workstation",
        "cpu": "Some x86",
        "cpu_features": ["sse2", "avx2", "fma"],
        "cpu_limit": 1,
        "memory_limit_bytes": 2 << 30,
        "gpu": "Some GPU",
        "edgetpu_variant": "max",
        "max_temp_c": 52,
    },
    "unknown": {"board": "Some Other Board", "cpus_online": 2, "throttled": ABSENT},
}


def inspect(lab, board):
    return json.loads(lab.call("inspect", "--root", board.root, program="boardbench-agent").stdout)


@pytest.mark.parametrize("kind", BOARDS)
def test_inspect_knows_the_board_and_its_traps(lab, kind):
    found = inspect(lab, Board(lab.root / "board", kind))
    for key, value in EXPECTED[kind].items():
        assert found.get(key, ABSENT) == (
            pytest.approx(value) if type(value) is float else value
        ), key


@pytest.mark.parametrize(
    ("capture", "cpu", "features"),
    [
        ("Nvidia-Jetson-Nano-4.9.253-tegra", "Cortex-A57", "asimd"),
        ("NVidia-Tegra-Xavier-4.9.253-tegra", "NVIDIA Carmel", "asimd asimdhp atomics"),
        ("Nvidia-Jetson-AGX-Orin-5.10.65-tegra", "Cortex-A78AE", "asimd asimdhp asimddp atomics"),
        ("BCM2711B0-5.10.78-v8", "Cortex-A72", "asimd"),
        ("BCM2712-6.1.47", "Cortex-A76", "asimd asimdhp asimddp atomics"),
    ],
)
def test_real_cpuinfo_files_give_the_core_and_its_features(lab, capture, cpu, features):
    path = SOURCE.parent / f"shared/data/captures/cpuinfo/{capture}.cpuinfo"
    if not path.exists():
        pytest.skip(f"{path} is absent")
    board = Board(lab.root / "board", "unknown")
    board.use_cpuinfo(path)
    found = inspect(lab, board)
    assert (found["cpu"], found["cpu_features"]) == (cpu, features.split())


def spoil_by_pipe(path):
    path.unlink()
    os.mkfifo(path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"nan \xff\xfe 12x\n"),
        spoil_by_pipe,
    ],
    ids=["missing", "empty", "garbled", "a pipe"],
)
def test_spoilt_sensor_files_give_no_reading_and_fail_no_job(lab, spoil):
    board = Board(lab.root / "board", "nano-jp4")
    for path in list((board.root / "sys").rglob("*")):
        if path.is_file() and path.name not in ("type", "online", "rail_name_0"):
            spoil(path)
    assert not {"max_temp_c", "power_w", "cpu_mhz", "throttled"} & set(inspect(lab, board))
    lab.add_agent("a", "--root", board.root)
    result = lab.run(TINY_SUITE).result(status="ok")
    assert "cannot be read" in result["energy"]["not_measured"]


def test_the_doctor_names_each_ailment_with_the_command_that_mends_it(lab):
    kinds = ["nano-jp4", "xavier-nx-jp5", "coral", "pi-4", "x86"]
    for kind in kinds:
        lab.add_agent(kind, "--root", Board(lab.root / kind, kind).root)
    devices = json.loads(lab.call("doctor", "--json", code=1).stdout)["devices"]

    def named(device):
        return {a["kind"].upper() if a["serious"] else a["kind"] for a in device["ailments"]}

    assert dict(zip(kinds, map(named, devices), strict=True)) == {
        "nano-jp4": set(),
        "xavier-nx-jp5": {"LOW_POWER_MODE", "OFFLINE_CORES", "THROTTLED", "missing_runtime"},
        "coral": {"POWER_SAVING_GOVERNOR", "THROTTLED", "little_memory", "desktop"},
        "pi-4": {"USB_2", "hot", "missing_runtime"},
        "x86": {"power_saving_governor", "missing_runtime"},
    }
    assert "$ sudo nvpmodel -m 2" in lab.call("doctor", "--on", "xavier*", code=1).stdout
    assert lab.call("doctor", "--on", "nano*").stdout == "nano-jp4: nothing to mend\n"
    assert "power mode MAXN; governor schedutil" in lab.call("status").stdout


def test_the_doctor_sees_background_load(lab):
    board = Board(lab.root / "board", "unknown")
    ticks = iter(range(1, 10**9))

    def three_quarters_busy():
        tick = next(ticks)
        board.set("proc/stat", f"cpu  {3 * tick} 0 0 {tick} 0 0 0 0 0 0")

    lab.keep_doing(three_quarters_busy)
    lab.add_agent("a", "--root", board.root)
    # The file may stand still for one whole look, on a machine that is busy itself.
    wait_until(lambda: "busy on 1.5 cores" in lab.call("doctor", code=(0, 1)).stdout, "the load")


def test_a_run_says_first_what_is_serious_and_its_explanations_cite_it(lab):
    lab.add_agent("nx", "--root", Board(lab.root / "nx", "xavier-nx-jp5").root)
    run = lab.run(TINY_SUITE)
    assert run.stderr.index("sudo nvpmodel -m 2") < run.stderr.index("nx: measuring")
    assert run.json["devices"][0]["facts"]["power_mode"] == "MODE_15W_2CORE"
    assert "power mode MODE_15W_2CORE" in json.dumps(run.json["findings"])
    # It is throttled all the time, and still gets a result.
    result = run.result(status="ok")
    assert result["board"]["marked_rounds"] == {"throttled": len(result["rounds"])}


def test_a_fact_that_changes_during_a_job_is_reported(lab):
    board = Board(lab.root / "board", "nano-jp4")
    runner = lab.runner_with(f"[ $round != 3 ] || echo 0-1 >{board.root}/{CPU}/online")
    lab.add_agent("a", "--root", board.root, "--runner", runner)
    run = lab.run(TINY_SUITE)
    (warning,) = [w for w in run.json["warnings"] if w["kind"] == "conditions_changed"]
    assert warning["detail"].endswith("online cores from 4 to 2")
