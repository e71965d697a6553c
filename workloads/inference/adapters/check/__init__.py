"""Checks a round's outputs, on a scale that the model's own answers give."""

import hashlib
from typing import List

from adapters.cache import once
from adapters.protocol import Json, Observations, Request
from adapters.tensors import Output


def check(timed: List[Output], request: Request, seen: Observations) -> bool:
    """Whether they are verified. Raises Wrong."""
    if "timing_only" in seen.caveats:
        return False

    def find_details() -> Json:
        # Only now, since starting counts in the cold time.
        from adapters.check.comparison import compare

        return compare(timed, request, seen)

    # Most runtimes give the same bytes every round, which need comparing once.
    digest = hashlib.sha256()
    for output in timed:
        digest.update(output.data)
    details = once("verdict-" + digest.hexdigest(), find_details, request, seen)
    error = details.pop("error", None)
    if error is not None:
        seen.metrics["output_error"] = error
    seen.details.update(details)
    return "reference" in details
