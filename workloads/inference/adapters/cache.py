"""What one round works out for the case's later rounds."""

import os
import pickle
from contextlib import suppress
from typing import Callable, TypeVar

from adapters.protocol import Observations, Request

T = TypeVar("T")


def _path(name: str, request: Request) -> str:
    return os.path.join(request.cache_dir, name + ".pickle")


def keep(name: str, value: object, request: Request) -> None:
    """What `once` gives from now on."""
    path = _path(name, request)
    with open(path + ".new", "wb") as new:
        pickle.dump(value, new, protocol=4)
    os.replace(path + ".new", path)


def once(name: str, compute: Callable[[], T], request: Request, seen: Observations) -> T:
    """The time that `compute` takes is outside the budget."""
    path = _path(name, request)
    # A power cut may have left it short.
    with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError), open(path, "rb") as kept:
        value: T = pickle.load(kept)
        return value
    with seen.outside_budget():
        value = compute()
        keep(name, value, request)
    return value
