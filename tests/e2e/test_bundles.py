"""The agent's bundles, on this machine and on old systems."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import tarfile
from collections import defaultdict
from pathlib import Path

import pytest
from boards import (
    ARCHES,
    DIST,
    HOST_ARCH,
    OldSystem,
    bundle,
    output_of,
    start_agent,
    unless_sanitized,
    unpack,
)
from harness import BIN, BRIEF, SOURCE, TINY_SUITE

pytestmark = unless_sanitized
each_arch = pytest.mark.parametrize("arch", ARCHES)

LIBRARIES = Path(__file__).parent / "libraries"
TEGRA = "/usr/lib/aarch64-linux-gnu/tegra"
# Small enough for an emulator; a workload that is not here runs at its default size.
SMALL = {
    "bandwidth": "n = 10007",
    "linreg": "rows = 200",
    "matmul": "n = 67",
    "mlp_kfold": "epochs = 1\nrows = 60",
    "peak_flops": "n = 1024\nsteps = 16",
    "vector_add": "n = 10007",
}


class Board(OldSystem):
    """An old system with the bundle unpacked."""

    def __init__(self, lab, arch, folder="opt", **options):
        super().__init__(lab, arch, **options)
        self.bundle = unpack(bundle(arch), lab.root / folder)
        self.preload = {"LD_PRELOAD": str(lab.root / "witness.so")}
        self.compile_library(LIBRARIES / "witness.c", lab.root / "witness.so")

    def serve(self, **options):
        agent = self.bundle / "bin/boardbench-agent"
        start_agent(
            self.lab, "board", agent, preexec_fn=self.enter, env=self.environment, **options
        )

    def install_driver(self, folder):
        self.compile_library(LIBRARIES / "driver.c", self.path(folder) / "libcuda.so.1")

    def cache(self, *folders):
        """With the old system's own ldconfig, and so in its format."""
        self.write("/etc/ld.so.conf", "".join(f"{folder}\n" for folder in folders))
        self.output_of("/ldconfig")

    def witness(self, **variables):
        runner = self.bundle / "bin/boardbench-runner"
        return read_witness(self.output_of(runner, "--version", **self.preload, **variables))


def read_witness(output):
    seen = defaultdict(list)
    for line in output.splitlines():
        key, _, value = line.partition("\t")
        seen[key].append(value)
    return seen


def elf_files(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return [path for path in files if path.read_bytes().startswith(b"\x7fELF")]


def needed(path):
    return set(re.findall(r"\(NEEDED\).*\[(.+)\]", output_of(["readelf", "-d", path])))


@each_arch
def test_is_small_and_matches_its_checksums(arch, tmp_path):
    tarball = bundle(arch)
    assert tarball.stat().st_size <= 15_000_000
    digest = hashlib.sha256(tarball.read_bytes()).hexdigest()
    assert f"{digest}  {tarball.name}\n" in (DIST / "SHA256SUMS").read_text()

    folder = unpack(tarball, tmp_path)
    assert folder.name == f"boardbench-agent-{arch}"
    checked = output_of(["sha256sum", "-c", "SHA256SUMS"], cwd=folder, env={"LC_ALL": "C"})
    files = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    assert {
        f"{path.relative_to(folder)}: OK" for path in files if path.name != "SHA256SUMS"
    } == set(checked.splitlines())


@each_arch
def test_any_user_can_run_it_and_only_its_owner_can_change_it(arch):
    with tarfile.open(bundle(arch)) as archive:
        for member in archive:
            assert (member.uid, member.gid) == (0, 0), member.name
            assert member.issym() or member.mode in (0o644, 0o755), member.name
            if member.isdir() or "/bin/" in member.name:
                assert member.mode == 0o755, member.name


@each_arch
def test_needs_no_library_of_the_board(arch, tmp_path):
    folder = unpack(bundle(arch), tmp_path)
    for path in (folder / "bin").iterdir():
        assert needed(path) == set(), path
    private = folder / "libexec/boardbench"
    assert "libc.so.6" in needed(private / "boardbench-runner")
    for path in elf_files(private):
        assert needed(path) <= set(os.listdir(private)), path


def test_arm_programs_are_laid_out_for_64_kib_pages(tmp_path):
    files = elf_files(unpack(bundle("aarch64"), tmp_path))
    assert len(files) > 4
    for path in files:
        alignments = re.findall(r"LOAD .* (0x\w+)\n", output_of(["readelf", "-lW", path]))
        assert min(int(alignment, 16) for alignment in alignments) >= 65536, path


@each_arch
def test_has_the_licences_that_its_notices_refer_to(arch, tmp_path):
    folder = unpack(bundle(arch), tmp_path)
    assert (folder / "LICENSE").read_text() == (SOURCE / "LICENSE").read_text()
    sources = re.findall(r"^  (\S+)=\S+$", (folder / "licences/README.txt").read_text(), re.M)
    assert {"glibc", "grpc", "openssl", "eigen3"} <= set(sources)
    for source in sources:
        notice = (folder / f"licences/{source}.txt").read_text()
        for name in re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", notice):
            assert (folder / "licences/common-licenses" / name).exists(), source


def test_has_a_licence_for_every_library_that_was_linked(tmp_path):
    commands = output_of(["ninja", "-C", BIN.parent, "-t", "commands", "portable_agent"])
    libraries = set(re.findall(r" (/usr/lib/\S+\.(?:so|a)[.\d]*)(?= )", commands))
    owners = output_of(["dpkg-query", "--search", *libraries]).splitlines()
    packages = {line.partition(": ")[0] for line in owners}
    sources = output_of(["dpkg-query", "--show", "-f", "${source:Package}\n", *packages]).split()
    assert "grpc" in sources
    folder = unpack(bundle(HOST_ARCH), tmp_path)
    assert set(sources) <= {path.stem for path in (folder / "licences").glob("*.txt")}


def test_old_arm_boards_join_a_fleet_and_pass_every_check_on_the_same_inputs(lab):
    systems = {
        "a53": OldSystem(lab, "aarch64", cpu="cortex-a53"),
        "a57": OldSystem(lab, "aarch64", cpu="cortex-a57"),
        "old-pc": OldSystem(lab, "x86_64"),
    }
    for name, system in systems.items():
        agent = unpack(bundle(system.arch), lab.root / name) / "bin/boardbench-agent"
        start_agent(lab, name, agent, preexec_fn=system.enter, env=system.environment)
    lab.add_agent("built")
    listed = json.loads(lab.call("workloads", "--json").stdout)["workloads"]
    workloads = [w["name"] for w in listed if "cpu" in w["backends"]]
    assert set(SMALL) <= set(workloads)
    suite = BRIEF + "min_rounds = 2\nmax_rounds = 2\n"
    for name in workloads:
        suite += f'[[case]]\nworkload = "{name}"\nbackend = "cpu"\n{SMALL.get(name, "")}\n'

    run = lab.run(suite)

    facts = {device["name"]: device["facts"] for device in run.json["devices"]}
    for device, system in systems.items():
        assert facts[device]["architecture"] == system.arch
        for workload in workloads:
            result = run.result(device=device, workload=workload)
            assert (result["status"], result["verified"]) == ("ok", True), result
            assert (result["details"]["isa"] == "neon") == (system.arch == "aarch64")
            reference = run.result(device="built", workload=workload)
            assert result["input_digest"] == reference["input_digest"], result


@pytest.mark.parametrize("page_size", [16384, 65536])
def test_works_with_large_pages(lab, page_size):
    board = Board(lab, "aarch64", cpu="cortex-a53", page_size=page_size)
    if not board.qemu:
        pytest.skip("only an emulator can change the page size")
    assert board.witness()["page"] == [str(page_size)]
    board.serve()
    assert lab.run(TINY_SUITE).result(device="board")["verified"]


@pytest.mark.parametrize(
    ("arch", "cpu"), [("aarch64", "cortex-a53"), ("aarch64", "cortex-a57"), ("x86_64", None)]
)
def test_runner_loads_a_library_built_for_the_old_glibc(lab, arch, cpu):
    board = Board(lab, arch, cpu=cpu)
    board.install_driver("/opt/vendor")
    board.cache("/opt/vendor")
    versions = output_of(["readelf", "-V", board.path("/opt/vendor/libcuda.so.1")])
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", versions))) <= 17

    seen = board.witness()

    assert (seen["driver"], seen["answer"]) == (["/opt/vendor/libcuda.so.1"], ["3"]), seen
    assert Path(*seen["libc"]).resolve() == board.bundle / "libexec/boardbench/libc.so.6"


def test_runner_searches_in_the_order_of_the_boards_own_loader(lab):
    board = Board(lab, "aarch64")
    assert "libcuda.so.1: cannot open" in board.witness()["error"][0]
    board.install_driver("/lib64")
    assert board.witness()["driver"] == ["/lib64/libcuda.so.1"]
    board.path("/lib64/libcuda.so.1").unlink()

    for folder in [TEGRA, "/opt/cached", "/opt/chosen"]:
        board.install_driver(folder)
    board.cache()
    assert board.witness()["driver"] == [f"{TEGRA}/libcuda.so.1"]
    board.cache("/opt/cached", TEGRA)
    assert board.witness()["driver"] == ["/opt/cached/libcuda.so.1"]
    # The old glibc is in /lib64, and must not get in.
    seen = board.witness(LD_LIBRARY_PATH="/lib64:/opt/chosen")
    assert (seen["driver"], seen["answer"]) == (["/opt/chosen/libcuda.so.1"], ["3"])


def test_runner_keeps_its_name_and_environment(lab):
    board = Board(lab, HOST_ARCH)
    seen = board.witness()
    assert seen["process"] == ["boardbench-runn"]
    given = board.environment | board.preload
    assert dict(variable.split("=", 1) for variable in seen["variable"]) == given


def test_runner_uses_the_boards_glibc_where_that_is_new_enough(lab):
    board = Board(lab, HOST_ARCH)
    runner = board.bundle / "bin/boardbench-runner"
    seen = read_witness(output_of([runner, "--version"], env=board.preload))
    assert Path(*seen["libc"]).samefile(f"/lib/{HOST_ARCH}-linux-gnu/libc.so.6")


def test_runs_through_links_from_any_folder(lab):
    board = Board(lab, HOST_ARCH, folder="a b:c;$ORIGIN 'é")
    (lab.root / "current").symlink_to(board.bundle)
    (lab.root / "agent").symlink_to("current/bin/boardbench-agent")
    start_agent(lab, "board", lab.root / "agent", preexec_fn=board.enter, env={})
    assert lab.run(TINY_SUITE).result(device="board")["verified"]


def test_ignores_the_boards_openssl_and_name_service_modules(lab):
    board = Board(lab, HOST_ARCH)
    board.write(
        "/usr/lib/ssl/openssl.cnf",
        "config_diagnostics = 1\nopenssl_conf = init\n[init]\nproviders = providers\n"
        "[providers]\nfips = fips\n[fips]\nactivate = 1\n",
    )
    board.write("/etc/nsswitch.conf", "hosts: nis [UNAVAIL=return NOTFOUND=return] files\n")
    board.write("/etc/hosts", "127.0.0.1 nano\n")
    board.serve(host="nano")
    assert lab.run(TINY_SUITE).result(device="board")["verified"]


def test_a_launcher_copied_out_of_its_bundle_says_what_is_wrong(tmp_path):
    folder = unpack(bundle(HOST_ARCH), tmp_path / "opt")
    stray = shutil.copy(folder / "bin/boardbench-runner", tmp_path / "opt")
    done = subprocess.run([stray, "--version"], capture_output=True, text=True)
    assert done.returncode == 127
    assert "keep bin/ and libexec/ together" in done.stderr
