"""Says whether the bare runtime runs a model, or which planted faults change its answer.

A process of its own, since a runtime may crash. It shares no code with boardbench's check.
"""

import argparse
import itertools
import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from bare_inputs import make_feeds
from bare_runtimes import Feed, load

ROUNDING = 1e-4
# Sizes for dynamic inputs, and bounds for token ids, in the order tried.
LENGTHS = (32, 512)
IDS = (100, 2)
# A streaming model's answer moves only after many frames, and such models are small.
SMALL_BYTES = 200_000
NOISES, NOISES_IF_SMALL = 3, 60


def as_array(output: Any) -> Any:
    """Of a tensor, or of a sequence of tensors or maps."""
    if isinstance(output, list):
        parts = [list(part.values()) if isinstance(part, dict) else part for part in output]
        return np.concatenate([np.ravel(part) for part in parts or [[]]])
    return output


def output_differs(sound: Any, other: Any, step: float) -> bool:
    if sound.shape != other.shape or sound.dtype.kind in "OSU":
        return not np.array_equal(sound, other)
    sound, other = sound.astype(np.float64), other.astype(np.float64)
    size = np.abs(sound[np.isfinite(sound)]).max(initial=0)
    # Halfway between one step and two, since a step made into floats is not exact.
    allowed = 1.5 * step if step else ROUNDING * size
    return not np.allclose(other, sound, rtol=0, atol=allowed, equal_nan=True)


def differs(sound: list[Any], other: list[Any], steps: list[float]) -> bool:
    return any(map(output_differs, map(as_array, sound), map(as_array, other), steps))


def workable_feeds(path: Path, signature: str, photographs: list[Path]) -> list[Feed]:
    count = NOISES_IF_SMALL if path.stat().st_size < SMALL_BYTES else NOISES
    errors = []
    for length, ids in itertools.product(LENGTHS, IDS):
        model = load(path, signature)
        feeds = make_feeds(model.inputs, count, length, ids, photographs)
        try:
            model.run(feeds[0])
        except Exception as error:  # ONNX Runtime's have no narrower base
            errors.append(error)
        else:
            return feeds
    raise errors[0]


def try_faults(how: argparse.Namespace, feeds: list[Feed]) -> dict[str, Any]:
    path, signature = how.model, how.signature
    model = load(path, signature)
    steps = model.steps()
    sound = [model.run(feed) for feed in feeds]

    def changes(fault: str) -> bool:
        os.environ["STANDIN_FAULT"] = fault
        faulty = load(path, signature)
        return any(
            differs(answer, faulty.run(feed), steps)
            for feed, answer in zip(feeds, sound, strict=True)
        )

    # ONNX Runtime seeds each session alike, so chance shows only in a second inference.
    if changes("") or (not model.keeps_state and differs(sound[0], model.run(feeds[0]), steps)):
        return {"deterministic": False, "changes": {}}
    outputs = range(len(steps)) if how.every_output else [how.choice % len(steps)]
    faults = ["ignored-input", "previous-answer", "swapped-channels"]
    faults += [f"zeroed-output:{number}" for number in outputs]
    faults += [f"zero-point:{number}" for number in (0, 1, how.choice)]
    return {"deterministic": True, "changes": {fault: changes(fault) for fault in faults}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--signature", default="")
    parser.add_argument("--faults", action="store_true", help="needs the faulty runtimes")
    parser.add_argument("--choice", type=int, default=2, help="of an output, and of a third kernel")
    parser.add_argument("--every-output", action="store_true")
    parser.add_argument("--photographs", type=Path, nargs="*", default=[])
    arguments = parser.parse_args()

    try:
        feeds = workable_feeds(arguments.model, arguments.signature, arguments.photographs)
        found = {}
        if arguments.faults:
            found = try_faults(arguments, feeds)
    except Exception as error:
        found = {"error": " ".join(str(error).split()) or repr(error)}
    print(json.dumps(found))


if __name__ == "__main__":
    main()
