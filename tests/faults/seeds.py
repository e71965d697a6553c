"""Runs labs that misbehave, one for each seed, and checks that nothing is lost or doubled."""

import argparse
import collections
import concurrent.futures
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
# The trial is root there alone, and its network leads nowhere else.
UNSHARE = ["unshare", "--user", "--map-root-user", "--net"]


def parse_seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for part in text.split(","):
        first, _, last = part.partition("-")
        seeds += range(int(first), int(last or first) + 1)
    return seeds


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev faults", description=__doc__)
    add = parser.add_argument
    add("seeds", nargs="?", type=parse_seeds, default="1-200", help="such as 7,20-29 [1-200]")
    add("--bin", type=Path, default=HERE.parents[1] / "build/bin", help="the built programs")
    add("--jobs", type=int, default=5 * len(os.sched_getaffinity(0)), help="seeds at a time")
    add("--loopback", action="store_true", help="relays in place of namespaces and nftables")
    add("--quick", action="store_true", help="no silence long enough to be noticed")
    add("--keep", action="store_true", help="keep the folders of seeds that pass, too")
    add("--start-for", type=float, metavar="SECONDS", help="start no seed after this long")
    add("--sabotage", choices=["lose", "double", "lying-disk"], help="prove that a seed can fail")
    return parser.parse_args()


def can_make_namespaces() -> bool:
    script = "PATH=$PATH:/usr/sbin:/sbin; ip link add type veth && nft add table inet probe"
    command = [*UNSHARE, "sh", "-c", script]
    return bool(shutil.which("unshare")) and subprocess.run(command).returncode == 0


def prepare(arguments: argparse.Namespace, folder: Path) -> dict[str, Any]:
    """Copies the programs, since an agent takes the runner that lies beside it."""
    programs = folder / "bin"
    programs.mkdir()
    for name in ("boardbench", "boardbench-agent", "boardbench-reaper"):
        shutil.copy(arguments.bin / name, programs)
    shutil.copy(HERE / "witness.sh", programs / "boardbench-runner")
    built = arguments.bin.resolve().parent / "tests/libfault_shim.so"
    shim = shutil.copy(built, programs) if built.exists() else None
    faketime = next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)
    if not shim:
        print("This build has no libfault_shim.so: no full disks, power cuts or clock jumps.")
    elif not faketime:
        print("libfaketime is not installed: no clock jumps.")
    return {
        "programs": str(programs),
        "shim": shim,
        "faketime": str(faketime) if shim and faketime else None,
        "namespaces": not arguments.loopback,
        "quick": arguments.quick,
        "sabotage": arguments.sabotage,
    }


def try_seed(seed: int, settings: dict[str, Any], folder: Path) -> Any:
    own = json.dumps(settings | {"seed": seed, "folder": str(folder)})
    command = [*(UNSHARE if settings["namespaces"] else []), sys.executable, "-B"]
    done = subprocess.run([*command, str(HERE / "trial.py"), own], capture_output=True, text=True)
    if done.returncode != 0:
        return {"findings": [f"the harness broke: {done.stderr}"], "faults": [], "rounds": 0}
    return json.loads((folder / "verdict.json").read_text())


def main() -> int:
    arguments = parse_arguments()
    if not arguments.loopback and not can_make_namespaces():
        print("Cannot make network namespaces with nftables; use root or --loopback.")
        return 2
    root = Path(tempfile.mkdtemp(prefix="faults-")).resolve()
    settings = prepare(arguments, root)
    begin = time.monotonic()

    def judge(seed: int) -> Any:
        started = time.monotonic()
        if arguments.start_for is not None and started - begin > arguments.start_for:
            return None
        folder = Path(tempfile.mkdtemp(prefix=f"{seed}-", dir=root))
        verdict = try_seed(seed, settings, folder)
        lines = [
            f"seed {seed}: {f'FAILED, see {folder}' if verdict['findings'] else 'ok'}"
            f" ({verdict['rounds']} rounds, {len(verdict['faults'])} faults,"
            f" {time.monotonic() - started:.0f} s)",
            *verdict["findings"],
        ]
        print("\n  ".join(lines) + "\n", end="", flush=True)
        if not verdict["findings"] and not arguments.keep:
            shutil.rmtree(folder)
        return verdict

    with concurrent.futures.ThreadPoolExecutor(arguments.jobs) as pool:
        verdicts = [verdict for verdict in pool.map(judge, arguments.seeds) if verdict]
    failed = sum(bool(verdict["findings"]) for verdict in verdicts)
    faults = collections.Counter(kind for verdict in verdicts for kind in verdict["faults"])
    print("Faults:", ", ".join(f"{count} {kind}" for kind, count in sorted(faults.items())))
    print(
        f"{len(verdicts) - failed} of {len(verdicts)} seeds passed, with"
        f" {sum(verdict['rounds'] for verdict in verdicts)} rounds and {faults.total()} faults,"
        f" in {time.monotonic() - begin:.0f} s."
    )
    if not failed and not arguments.keep:
        shutil.rmtree(root)
    return 1 if failed or not verdicts else 0


if __name__ == "__main__":
    sys.exit(main())
