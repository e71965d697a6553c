"""Bundles to deploy, and a lab that deploys them to test hosts."""

import functools
import hashlib
import io
import json
import os
import pty
import select
import tarfile
import tempfile
import tomllib
from pathlib import Path

import pytest
from harness import BIN, PATIENCE_S, SANITIZED, SOURCE
from hosts import PASSWORD, run, why_no_namespaces

ARCH = os.uname().machine
AGENT = "bin/boardbench-agent"

unsanitized = pytest.mark.skipif(SANITIZED, reason="it exercises the installer, not the C++")


def agent_that_serves_with(script):
    """Files for a bundle whose agent runs `script` first, when asked to serve."""
    wrapper = f'#!/bin/sh\nhere=$(dirname "$0")\nif [ "$1" = serve ]; then {script}; fi\n'
    return {AGENT: wrapper + 'exec "$here/real" "$@"\n', "bin/real": programs()[AGENT]}


@functools.cache
def programs():
    # Sanitized ones are too large to copy about.
    built = SOURCE / "build/bin" if SANITIZED else BIN
    names = ("boardbench-agent", "boardbench-reaper", "boardbench-runner")
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            run("strip", "-o", f"{folder}/{name}", built / name)
        return {f"bin/{name}": Path(folder, name).read_bytes() for name in names}


@functools.lru_cache(maxsize=8)
def packed(more):
    files = programs() | {n: c if isinstance(c, bytes) else c.encode() for n, c in more}
    sums = "".join(f"{hashlib.sha256(c).hexdigest()}  {n}\n" for n, c in files.items())
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=1) as tar:
        for name, content in ({"SHA256SUMS": sums.encode()} | files).items():
            entry = tarfile.TarInfo(f"boardbench-agent-{ARCH}/{name}")
            entry.size, entry.mode = len(content), 0o755
            tar.addfile(entry, io.BytesIO(content))
    return archive.getvalue()


def pack(folder, more):
    """A bundle of the built programs, laid out as `./dev dist` does it."""
    name, archive = f"boardbench-agent-{ARCH}.tar.gz", packed(tuple(more.items()))
    folder.mkdir()
    (folder / name).write_bytes(archive)
    (folder / "SHA256SUMS").write_text(f"{hashlib.sha256(archive).hexdigest()}  {name}\n")
    return folder


class Typist:
    """Someone at the terminal of a boardbench command."""

    def __init__(self, lab, *arguments):
        self.keyboard, terminal = pty.openpty()
        lab.callback(os.close, self.keyboard)
        self.process = lab.spawn(
            ["setsid", "--ctty", BIN / "boardbench", *arguments],
            stdin=terminal,
            stdout=terminal,
            stderr=terminal,
        )
        os.close(terminal)
        self.screen = ""
        self.answered = 0

    def read(self):
        assert select.select([self.keyboard], [], [], PATIENCE_S)[0], self.screen
        try:
            self.screen += os.read(self.keyboard, 4096).decode(errors="replace")
        except OSError:
            return False
        return True

    def answer(self, question, text):
        while question not in self.screen[self.answered :]:
            assert self.read(), self.screen
        self.answered = len(self.screen)
        os.write(self.keyboard, text.encode() + b"\n")

    def finish(self, code=0):
        while self.read():
            pass
        assert self.process.wait(PATIENCE_S) == code, self.screen
        return self.screen


class Deployer:
    def __init__(self, lab, site):
        self.lab = lab
        self.site = site
        self.add = site.add
        # With the default ones, ssh uses three times the CPU.
        site.alias("*", KexAlgorithms="curve25519-sha256", Ciphers="aes128-gcm@openssh.com")
        lab.environment |= {"HOME": str(lab.root), "BOARDBENCH_BUNDLES": str(self.bundle())}
        self.sudo = ["--sudo-password-file", lab.write("password", PASSWORD + "\n")]

    def bundle(self, more=None):
        return pack(self.lab.new_path("bundles"), more or {})

    def need_root(self):
        if reason := why_no_namespaces():
            pytest.skip(reason)

    def call(self, command, *arguments, code=0):
        return self.lab.call(command, *self.sudo, *arguments, code=code)

    def deploy(self, *arguments, code=0):
        return self.call("deploy", "-F", self.site.config, *arguments, code=code)

    def install(self, *hosts, options=()):
        if self.site.isolated:
            return self.deploy(*(host.name for host in hosts), *options).stdout
        # Loopback hosts share one set of ports.
        done = [self.deploy(h.name, f"--agent-port={h.agent_port}", *options) for h in hosts]
        return "".join(one.stdout for one in done)

    def start(self, *arguments):
        """A deploy that goes on meanwhile, and the file of its progress."""
        log = self.lab.new_path("progress")
        command = [BIN / "boardbench", "deploy", "-F", self.site.config, *self.sudo, *arguments]
        with log.open("w") as out:
            return self.lab.spawn(command, stdout=out, stderr=out), log

    @property
    def fleet(self):
        devices = tomllib.loads((self.lab.dir / "fleet.toml").read_text()).get("device", [])
        return {device["name"]: device for device in devices}

    def states(self, code=0):
        devices = json.loads(self.lab.call("status", "--json", code=code).stdout)["devices"]
        return {device["name"]: device["state"] for device in devices}


def agent_pid(host):
    found = host.sh(f"grep -las '{host.prefix}/release[s]/.*serve' /proc/[0-9]*/cmdline || true")
    (path,) = found.split()
    return int(path.split("/")[2])


def release_of(host):
    return host.sh(f"cat {host.prefix}/current/bundle/RELEASE 2>/dev/null || true")


def traces(host):
    """Whatever of boardbench's is on the host."""
    found = host.sh(f"find {host.home} -mindepth 1 -name '*boardbench*'")
    if host.site.isolated:
        found += host.sh(
            "find /opt /var/lib /etc/systemd /home /tmp -name '*boardbench*'\n"
            "grep -rs boardbench /etc/passwd /etc/group /var/spool/cron || true\n"
            "grep -las 'boardbench-agen[t]' /proc/[0-9]*/cmdline || true"
        )
    return found
