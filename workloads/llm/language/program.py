"""A server's process, which lives no longer than its round."""

import os
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from typing import Callable, Dict, List, Optional, TypeVar

from adapters.isolation import describe_exit, one_line
from adapters.protocol import Failed, Unsupported
from language.usage import Family

T = TypeVar("T")


def find_program(name: str, variable: str, how_to_get: str) -> str:
    named = os.environ.get(variable)
    path = shutil.which(named or name)
    if path is not None:
        return os.path.abspath(path)
    if named:
        raise Unsupported(
            f"{variable} is {named}, which the agent cannot run; name the program itself, "
            "outside anyone's home folder if the agent is a service"
        )
    raise Unsupported(
        f"this device has no {name}; {how_to_get}, and put it on the agent's PATH or name it "
        f"in {variable}"
    )


class Program:
    """Runs in the working folder, where its output is kept."""

    LOG = "server.log"

    def __init__(self, command: List[str], environment: Dict[str, str]) -> None:
        self.name = os.path.basename(command[0])
        with open(self.LOG, "wb") as log:
            try:
                self.process = subprocess.Popen(
                    command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
                )
            except OSError as error:
                raise Unsupported(
                    f"this device cannot start {command[0]} ({error.strerror}); install a build "
                    "for its processor"
                ) from None

    def log(self, from_byte: int = 0) -> str:
        with open(self.LOG, "rb") as log:
            log.seek(from_byte)
            return log.read().decode("utf-8", "replace")

    def wait_for(self, ready: Callable[[], Optional[T]]) -> T:
        """The round's timeout bounds this. Asking seldom leaves the server its cores."""
        began = time.monotonic()
        while self.process.poll() is None:
            found = ready()
            if found:
                return found
            time.sleep(max(0.005, (time.monotonic() - began) / 100))
        raise self.failure("")

    def failure(self, what: str) -> Failed:
        # A connection breaks a moment before its process can be waited for.
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(0.5)
        code = self.process.returncode
        if code is not None:
            what = describe_exit(-code if code < 0 else code << 8)
        if code == -signal.SIGILL:
            what += ", so it was built for another processor; build it on this board"
        lines = self.log().splitlines()
        errors = [line for line in lines[-200:] if "error" in line.lower()]
        said = one_line(" ".join(errors[:3] or lines[-4:]), 600)
        return Failed(f"{self.name} {what}" + (f"; its log says: {said}" if said else ""))

    def end(self) -> None:
        """Its memory is free on return. Nothing that it holds is worth a gentle stop."""
        if self.process.poll() is not None:
            return
        family = Family(self.process.pid)
        for pid in family.pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()
        while family.status_bytes("VmRSS") > 0:
            time.sleep(0.005)
