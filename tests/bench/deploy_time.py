"""Ten fresh hosts get the real bundle, a user and a systemd service, through sudo with a password.

The hosts are namespaces that share this machine's cores with the coordinator, and keep their files
in memory. So this times boardbench's own work, not a board's link or SD card.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from comparison import BenchError, Comparison, Pairs, output_of

HOSTS = 10
LIMIT_S = 30.0
ROUNDS = 6


def compare(build: Path) -> Iterator[Comparison]:
    sys.path.append(str(Path(__file__).parents[1] / "e2e"))
    import hosts

    bundles = Path(os.environ.get("BOARDBENCH_BUNDLES", build.parent / "dist"))
    if reason := hosts.why_no_hosts() or hosts.why_no_namespaces():
        raise BenchError(reason)
    if not (bundles / "SHA256SUMS").exists():
        raise BenchError(f"there are no bundles in {bundles}; `./dev dist` builds them")

    times = []
    with tempfile.TemporaryDirectory() as folder, hosts.Site(Path(folder)) as site:
        names = [host.name for host in site.add(*(f"board-{i}" for i in range(HOSTS)))]
        password = site.dir / "password"
        password.write_text(hosts.PASSWORD)
        program = build / "bin/boardbench"
        options = ["--lab", site.dir / "lab", "-F", site.config, "--sudo-password-file", password]
        for _ in range(ROUNDS):
            start = time.monotonic()
            summary = output_of([program, "deploy", *options, "--bundles", bundles, *names])
            times.append(time.monotonic() - start)
            if summary.count(" installed ") != HOSTS:
                raise BenchError(f"not every host was installed afresh:\n{summary}")
            output_of([program, "remove", *options, *names])

    pairs = Pairs(times, [LIMIT_S] * ROUNDS)
    yield Comparison(f"deploy, {HOSTS} hosts", "the limit", pairs, "{:.1f} s".format, least=1)
