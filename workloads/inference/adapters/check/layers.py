"""Checks a back end inside the model, where rounding has had no room to grow.

The reference works out each layer from the back end's own values for the layers before it.
"""

import copy
import itertools
import os
import time
from contextlib import suppress
from typing import List, NamedTuple, Optional, Type

from adapters.cache import once
from adapters.check.cuts import Cuts
from adapters.check.layer_gap import Gap, Rating
from adapters.check.limits import is_own_reference
from adapters.check.pairing import Answer
from adapters.check.probes import candidates, inputs_for
from adapters.check.reference import plain_kind
from adapters.isolation import isolated, one_line
from adapters.protocol import Ending, Json, Observations, Request
from adapters.session import Session

# A small model's few values show a shift only over many inputs.
LEAST_INPUTS, MOST_INPUTS, ENOUGH_BYTES = 2, 32, 1 << 22
# Every layer is in memory at once, a few times over.
MOST_INPUT_BYTES = 1 << 22


class Inside(NamedTuple):
    layers: int = 0
    rating: Rating = Rating.UNKNOWN
    # About the first layer of that rating.
    finding: str = ""
    # To the timed input, if no operator was left out.
    answer: Optional[Answer] = None
    # No layer had more room than its rounding.
    is_exact: bool = False
    # Why there are no layers, where there should have been.
    obstacle: str = ""

    def vouches_for(self, timed: Answer) -> bool:
        """Tapping may have chosen other kernels, which other bytes would show."""
        return self.rating == Rating.SOUND and self.answer == timed


def _load(kind: Type[Session], request: Request, model: bytes, **ends: List[Json]) -> Session:
    path = os.path.join(request.cache_dir, "cut")
    with open(path, "wb") as file:
        file.write(model)
    rewritten = copy.copy(request)
    rewritten.files = {**request.files, "model": path}
    try:
        return kind(rewritten, {**request.plan["model"], **ends}, Observations())
    finally:
        os.unlink(path)


def _compare(kind: Type[Session], cuts: Cuts, request: Request) -> Inside:
    form, taps = request.plan["model"], cuts.taps
    stop_at = time.monotonic() + request.plan["evaluation_s"] / 4
    own = _load(kind, request, cuts.tapped(), outputs=form["outputs"] + taps)
    batches = (inputs_for(form, request.files, probe) for probe in candidates(request))
    inputs = next(batches)
    first = own.infer_next(inputs)
    seen = first[-len(taps) :]
    model, layers, is_whole = cuts.apart(seen)
    # On ARM, LiteRT crashes if it is to resize a scalar.
    fed = [
        {**tap, "type": each.type, "shape": each.shape, "dynamic": bool(each.shape)}
        for tap, each in zip(taps, seen)
    ]
    twins = [layer.twin for layer in layers]
    reference = _load(
        plain_kind(request), request, model, inputs=form["inputs"] + fed, outputs=twins
    )
    gaps = [Gap(layer, seen[layer.tap], form["precision"] == "fp16") for layer in layers]

    def add(inputs: List[bytes], seen: Answer) -> None:
        for gap, theirs in zip(gaps, reference.infer_next(inputs + [each.data for each in seen])):
            gap.add(seen[gap.layer.tap], theirs)

    add(inputs, seen)
    wanted = ENOUGH_BYTES // (1 + sum(len(each.data) for each in seen))
    # A made-up index may be out of range, and a layer's size may depend on the input.
    with suppress(Exception):
        # With no fresh state between them, they are a stream to a model that keeps one.
        for inputs in itertools.islice(batches, min(max(wanted, LEAST_INPUTS), MOST_INPUTS) - 1):
            if time.monotonic() > stop_at:
                break
            add(inputs, own.infer_next(inputs)[-len(taps) :])
    worst = max(gaps, key=Gap.rating)
    answer = first[: -len(taps)] if is_whole else None
    is_exact = not any(layer.is_loose for layer in layers)
    return Inside(len(gaps), worst.rating(), worst.describe(), answer, is_exact)


def look_inside(kind: Type[Session], request: Request, seen: Observations) -> Inside:
    """Has no layers where the model cannot be cut. The outputs alone decide then."""
    form = request.plan["model"]
    size = sum(spec["item_bytes"] * spec["items_per_tensor"] for spec in form["inputs"])

    def work() -> Inside:
        cuts = kind.cut(request)
        return _compare(kind, cuts, request) if cuts and cuts.taps else Inside()

    def attempt() -> Inside:
        try:
            return isolated(work, kind.title, request.cache_dir)
        except Ending as ending:
            return Inside(obstacle=one_line(str(ending), 300))

    if not is_own_reference(request):
        return Inside()
    if size > MOST_INPUT_BYTES:
        return Inside(obstacle=f"its batch is above {MOST_INPUT_BYTES >> 20} MiB")
    return once(f"layers-{kind.__name__}", attempt, request, seen)
