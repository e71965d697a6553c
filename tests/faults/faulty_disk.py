"""The harness's half of disk_shim.c."""

import os
import random
import shutil
import subprocess
from pathlib import Path


class Disk:
    def __init__(self, folder: Path, shim: Path | None) -> None:
        self.root = folder / "disk"
        self.root.mkdir(parents=True)
        self._shadow = folder / "shadow"
        self._shim = shim
        self.environment = {"FAULT_DISK": str(self.root), "FAULT_SHADOW": str(self._shadow)}
        self._clear_shadow()

    def switch(self, fault: str, on: bool) -> None:
        if on:
            (self._shadow / fault).touch()
        else:
            (self._shadow / fault).unlink(missing_ok=True)

    def is_on(self, fault: str) -> bool:
        return (self._shadow / fault).exists()

    def disarm(self) -> None:
        for fault in ("trap-before", "trap-after", "sprung"):
            self.switch(fault, False)

    def settle(self) -> None:
        """Makes everything durable as it is."""
        if self._shim:
            environment = os.environ | self.environment | {"LD_PRELOAD": str(self._shim)}
            subprocess.run(["sync", self.root, *self.root.rglob("*")], env=environment, check=True)

    def lose_power(self, dice: random.Random | None) -> None:
        """Keeps what was synced and, given dice, some of the rest. Nothing may be running."""
        switches = [fault for fault in ("full", "lying") if self.is_on(fault)]
        rebuilt = self.root.with_name("rebuilt")
        self._rebuild(Path(), rebuilt, dice)
        shutil.rmtree(self.root)
        rebuilt.rename(self.root)
        self._clear_shadow()
        self.settle()
        for fault in switches:
            self.switch(fault, True)

    def _clear_shadow(self) -> None:
        shutil.rmtree(self._shadow, ignore_errors=True)
        for part in ("files", "pins", "folders"):
            (self._shadow / part).mkdir(parents=True)

    def _entries(self, folder: Path, dice: random.Random | None) -> dict[str, Path | None]:
        """Each file's latest bytes, and None for each folder."""
        live = self.root / folder
        if dice and dice.random() < 0.5 and live.is_dir():
            return {p.name: None if p.is_dir() else p for p in sorted(live.iterdir())}
        listing = self._shadow / "folders" / "%".join(("disk", *folder.parts))
        lines = listing.read_text().splitlines() if listing.exists() else []
        return {
            name: None if inode == "0" else self._shadow / "pins" / inode
            for inode, name in (line.split(" ", 1) for line in lines)
        }

    def _rebuild(self, folder: Path, target: Path, dice: random.Random | None) -> None:
        target.mkdir()
        for name, latest in self._entries(folder, dice).items():
            if latest is None:
                self._rebuild(folder / name, target / name, dice)
                continue
            copy = self._shadow / "files" / str(latest.stat().st_ino)
            synced = copy.read_bytes() if copy.exists() else b""
            (target / name).write_bytes(tear(synced, latest.read_bytes(), dice) if dice else synced)
            shutil.copymode(latest, target / name)


def tear(synced: bytes, latest: bytes, dice: random.Random) -> bytes:
    """What may be left of writes that were on their way."""
    if not latest.startswith(synced):
        return dice.choice([synced, latest])
    tail = latest[len(synced) :]
    part = tail[: dice.randint(0, len(tail))]
    # A file system may record the new length before the bytes.
    padded = [part.ljust(len(tail), b"\0"), part + dice.randbytes(len(tail) - len(part))]
    return synced + dice.choice([b"", part, tail, *padded])
