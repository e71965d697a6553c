"""The way from the coordinators to one agent, and how it breaks."""

import contextlib
import os
import random
import socket
import subprocess
import threading
import time
from typing import Protocol


class Link(Protocol):
    # The agent's, as the fleet has it and as the agent listens.
    address: str
    listen: str
    # What starts a command on the board.
    prefix: list[str]

    def lead_to(self, address: str | None) -> None:
        """Says where the agent listens now, if it does."""

    def set_faults(self, faults: list[tuple[str, int]]) -> None:
        """Replaces the faults in force, each a kind and a seed."""


class NamespaceLink:
    """A veth pair to a network namespace of the board's own, filtered by nftables.

    This process must be in a namespace that the harness made, too.
    """

    def __init__(self, number: int) -> None:
        # It ends with this process, which holds its input.
        self._holder = subprocess.Popen(
            ["unshare", "--net", "sh", "-c", "echo; read -r _"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout and self._holder.stdout.readline()
        self.prefix = ["nsenter", f"--net=/proc/{self._holder.pid}/ns/net"]
        self._name = f"wire{number}"
        net = f"10.77.{number}"
        self.address = self.listen = f"{net}.2:7070"
        pair = f"link add name {self._name} type veth peer name {self._name}"
        self._feed([], ["ip", "-batch", "-"], f"{pair} netns {self._holder.pid}\n")
        for side, host in (([], 1), (self.prefix, 2)):
            script = f"address add {net}.{host}/24 dev {self._name}\nlink set {self._name} up\n"
            self._feed(side, ["ip", "-batch", "-"], script + "link set lo up\n")

    @staticmethod
    def _feed(side: list[str], command: list[str], script: str) -> None:
        path = os.environ["PATH"] + ":/usr/sbin:/sbin"
        subprocess.run([*side, *command], input=script, text=True, check=True, env={"PATH": path})

    def lead_to(self, address: str | None) -> None:
        pass

    def set_faults(self, faults: list[tuple[str, int]]) -> None:
        for end, side in enumerate(([], self.prefix)):
            rules = []
            for kind, seed in faults:
                if kind == "partition" or (kind == "one-way-partition" and seed % 2 == end):
                    rules.append("drop")
                elif kind == "loss":
                    rules.append(f"numgen random mod 100 < {10 + seed % 50} drop")
                elif kind == "reset":
                    rules.append("tcp flags & rst == 0 reject with tcp reset")
            chain = f"inet {self._name} arriving"
            script = [
                f"add table inet {self._name}",
                f"add chain {chain} {{ type filter hook input priority 0; }}",
                f"flush chain {chain}",
                *(f"add rule {chain} iifname {self._name} {rule}" for rule in rules),
            ]
            self._feed(side, ["nft", "-f", "-"], "\n".join(script) + "\n")


class RelayLink:
    """A relay on loopback, which shows TCP's users what the same faults would."""

    def __init__(self) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.listen = "127.0.0.1:0"
        self.prefix: list[str] = []
        self._port: int | None = None
        self._faults: list[tuple[str, int]] = []
        threading.Thread(target=self._accept, daemon=True).start()

    def lead_to(self, address: str | None) -> None:
        self._port = int(address.rpartition(":")[2]) if address else None

    def set_faults(self, faults: list[tuple[str, int]]) -> None:
        self._faults = faults

    def _accept(self) -> None:
        while True:
            caller, _ = self._listener.accept()
            threading.Thread(target=self._relay, args=(caller,), daemon=True).start()

    def _relay(self, caller: socket.socket) -> None:
        with caller, contextlib.suppress(OSError):
            if (port := self._port) is None:
                return
            with socket.create_connection(("127.0.0.1", port)) as agent:
                back = threading.Thread(target=self._pump, args=(agent, caller, 0), daemon=True)
                back.start()
                self._pump(caller, agent, 1)
                back.join()

    def _pump(self, source: socket.socket, sink: socket.socket, end: int) -> None:
        with contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while (data := source.recv(1 << 16)) and self._passes(end):
                sink.sendall(data)
        for either in (source, sink):
            with contextlib.suppress(OSError):
                either.shutdown(socket.SHUT_RDWR)

    def _passes(self, end: int) -> bool:
        while any(
            kind == "partition" or (kind == "one-way-partition" and seed % 2 == end)
            for kind, seed in self._faults
        ):
            time.sleep(0.02)
        kinds = [kind for kind, _ in self._faults]
        if "loss" in kinds:
            time.sleep(random.choice([0, 0.2, 0.6]))
        return "reset" not in kinds
