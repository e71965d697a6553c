"""Ten fresh hosts get the real bundle, a user and a systemd service, through sudo with a password.

The hosts are namespaces that share this machine's cores with the coordinator, and keep their files
in memory. So this times boardbench's own work, not a board's link or SD card.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from comparison import BenchError, Comparison, Pairs, output_of

HOSTS = 10
LIMIT_S = 30.0
ROUNDS = 6


@dataclass(frozen=True)
class Hosts:
    build: Path
    folder: Path
    ssh_config: Path
    names: list[str]
    bundles: Path

    def call(self, *arguments: str | Path) -> str:
        return output_of([self.build / "bin/boardbench", *arguments, "--lab", self.folder / "lab"])

    def log_in_and(self, *arguments: str | Path) -> str:
        login = ("-F", self.ssh_config, "--sudo-password-file", self.folder / "password")
        return self.call(*arguments, *login, *self.names)

    def deploy(self, *options: str) -> None:
        summary = self.log_in_and("deploy", "--bundles", self.bundles, *options)
        if summary.count(" installed ") != HOSTS:
            raise BenchError(f"not every host was installed afresh:\n{summary}")


@contextmanager
def fresh_hosts(build: Path) -> Iterator[Hosts]:
    sys.path.append(str(Path(__file__).parents[1] / "e2e"))
    import hosts

    bundles = Path(os.environ.get("BOARDBENCH_BUNDLES", build.parent / "dist"))
    if reason := hosts.why_no_hosts() or hosts.why_no_namespaces():
        raise BenchError(reason)
    if not (bundles / "SHA256SUMS").exists():
        raise BenchError(f"there are no bundles in {bundles}; `./dev dist` builds them")
    with tempfile.TemporaryDirectory() as folder, hosts.Site(Path(folder)) as site:
        names = [host.name for host in site.add(*(f"board-{i}" for i in range(HOSTS)))]
        (site.dir / "password").write_text(hosts.PASSWORD)
        yield Hosts(build, site.dir, site.config, names, bundles)


def compare(build: Path) -> Iterator[Comparison]:
    times = []
    with fresh_hosts(build) as hosts:
        for _ in range(ROUNDS):
            start = time.monotonic()
            hosts.deploy()
            times.append(time.monotonic() - start)
            hosts.log_in_and("remove")

    pairs = Pairs(times, [LIMIT_S] * ROUNDS)
    yield Comparison(f"deploy, {HOSTS} hosts", "the limit", pairs, "{:.1f} s".format, least=1)
