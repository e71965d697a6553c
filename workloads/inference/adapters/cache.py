"""What one round works out for the case's later rounds."""

import os
import pickle
from contextlib import suppress
from typing import Any, Callable, TypeVar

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


def recall(name: str, request: Request, missing: object = None) -> Any:
    # A power cut may have left it short.
    unreadable = suppress(FileNotFoundError, EOFError, pickle.UnpicklingError)
    with unreadable, open(_path(name, request), "rb") as kept:
        return pickle.load(kept)
    return missing


def once(name: str, compute: Callable[[], T], request: Request, seen: Observations) -> T:
    """The time that `compute` takes is outside the budget."""
    missing = object()
    value: T = recall(name, request, missing)
    if value is missing:
        with seen.outside_budget():
            value = compute()
            keep(name, value, request)
    return value
