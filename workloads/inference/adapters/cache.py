"""What one round works out for the case's later rounds."""

import os
import pickle
from contextlib import suppress
from typing import Callable, TypeVar

from adapters.protocol import Observations, Request

T = TypeVar("T")


def once(name: str, compute: Callable[[], T], request: Request, seen: Observations) -> T:
    """The time that `compute` takes is outside the budget."""
    path = os.path.join(request.cache_dir, name + ".pickle")
    # A power cut may have left it short.
    with suppress(FileNotFoundError, EOFError, pickle.UnpicklingError), open(path, "rb") as kept:
        value: T = pickle.load(kept)
        return value
    with seen.outside_budget():
        value = compute()
        with open(path + ".new", "wb") as new:
            pickle.dump(value, new, protocol=4)
        os.replace(path + ".new", path)
    return value
