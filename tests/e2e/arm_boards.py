"""An emulated AGX Orin with a real ARM Python, whose cores can be taken offline.

Its programs see this machine's files, but for the CPU's own in /proc and /sys.
"""

import resource
import shutil

import pytest
from boards import (
    become_root_in_private,
    bind,
    bundle,
    emulate,
    need,
    output_of,
    program,
    start_agent,
    unpack,
)
from harness import BIN, SOURCE

FETCHED = SOURCE / "build/arm-runtimes"
CORES, CLUSTER = 12, 4
CPUINFO = """processor\t: {}
BogoMIPS\t: 62.50
Features\t: fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm asimddp
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x0
CPU part\t: 0xd42
CPU revision\t: 1

"""


class ArmBoard:
    def __init__(self, lab, system, online, packages="chosen"):
        if not (FETCHED / "fetched").exists():
            pytest.skip(
                "needs Python for ARM, which `./dev test` fetches where there is micromamba"
            )
        self.lab = lab
        self.qemu = program("qemu-aarch64-static")
        self.packages = FETCHED / system / packages
        self.dir = lab.new_path(system)
        for folder in ("binfmt", "root/usr"):
            (self.dir / folder).mkdir(parents=True)
        conda = FETCHED / system / "conda"
        glibc = conda / "aarch64-conda-linux-gnu/sysroot/lib64"
        for name, target in {"lib": glibc, "lib64": glibc, "usr/lib64": conda / "lib"}.items():
            (self.dir / "root" / name).symlink_to(target)
        self.environment = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.dir),
            "QEMU_LD_PREFIX": str(self.dir / "root"),
            # The nearest to a Cortex-A78AE that qemu 7.2 has.
            "QEMU_CPU": "cortex-a76",
            "BOARDBENCH_BOARD_LOCK": lab.environment["BOARDBENCH_BOARD_LOCK"],
            "BOARDBENCH_PYTHON": str(conda / "bin/python3"),
            "BOARDBENCH_PYTHON_PACKAGES": str(self.packages),
        }
        self.set_online(online)
        need(self.enter, "user namespaces with a private binfmt_misc, which came with Linux 6.7")

    def set_online(self, online):
        """An offline core leaves cpuinfo and loses its topology, but keeps its cpufreq."""
        (self.dir / "cpuinfo").write_text("".join(map(CPUINFO.format, range(online))))
        files = {"kernel_max": 255, "online": f"0-{online - 1}"}
        files |= dict.fromkeys(("possible", "present"), f"0-{CORES - 1}")
        for core in range(CORES):
            first = core - core % CLUSTER
            own = {"cpufreq/cpuinfo_min_freq": 115200, "cpufreq/cpuinfo_max_freq": 2201600}
            shutil.rmtree(self.dir / f"cpu/cpu{core}/topology", ignore_errors=True)
            if core < online:
                own["topology/physical_package_id"] = core // CLUSTER
                own["topology/core_siblings_list"] = f"{first}-{first + CLUSTER - 1}"
            files |= {f"cpu{core}/{name}": value for name, value in own.items()}
        for name, value in files.items():
            self.lab.write(self.dir / "cpu" / name, f"{value}\n")

    def enter(self):
        """As the preexec_fn of a process."""
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        become_root_in_private()
        emulate("aarch64", self.qemu, self.dir / "binfmt")
        bind(self.dir / "cpuinfo", "/proc/cpuinfo")
        bind(self.dir / "cpu", "/sys/devices/system/cpu")

    def prove(self, runtime):
        """The installer's verdict on it."""
        (folder,) = self.packages.glob(f"*/{runtime}")
        runner = self.dir / "good/bundle/bin/boardbench-runner"
        if not runner.exists():
            runner.parent.mkdir(parents=True)
            runner.symlink_to(BIN / runner.name)
        script = """
            for part in board service runtime; do . "$0/$part.sh"; done
            LAYOUT=home PREFIX=$HOME EXPORTS= PYTHON= RUNTIME=$1
            if prove_runtime "$2"; then echo "$PROVED"; else echo "$FAULT"; fi"""
        command = ["sh", "-c", script, SOURCE / "deploy/installer", runtime, folder]
        return output_of(command, preexec_fn=self.enter, env=self.environment).strip()

    def serve(self):
        agent = unpack(bundle("aarch64"), self.dir) / "bin/boardbench-agent"
        start_agent(self.lab, "orin", agent, preexec_fn=self.enter, env=self.environment)
