"""What goes wrong, in words for the user, and TensorFlow's chatter kept out of them."""

from __future__ import annotations

import contextlib
import os
import re
import sys
import warnings
from collections.abc import Iterator


class BadInputError(Exception):
    """Exits with 2."""


class FailureError(Exception):
    """Exits with 1."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def gist(text: object) -> str:
    """A library's message on one line, without colours."""
    return " ".join(re.sub(r"\x1b\[[0-9;]*m", "", str(text)).split())[:400]


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """TensorFlow's C++ writes to the descriptors, whatever its log level."""
    if os.environ.get("TF_CPP_MIN_LOG_LEVEL") != "3":
        yield
        return
    sys.stdout.flush()
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    try:
        with open(os.devnull, "w") as null, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            for descriptor in saved:
                os.dup2(null.fileno(), descriptor)
            yield
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        for descriptor, copy in saved.items():
            os.dup2(copy, descriptor)
            os.close(copy)
