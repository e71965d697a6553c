"""To and from what a runtime's Python interface takes. Such a runtime brings NumPy."""

import hashlib
import importlib
from typing import Any, List

from adapters.protocol import Json
from adapters.tensors import Output


def as_arrays(form: Json, inputs: List[bytes], encoded: bool) -> List[Any]:
    """`encoded` asks for text as UTF-8."""
    numpy = importlib.import_module("numpy")
    arrays = []
    for spec, data in zip(form["inputs"], inputs):
        if spec["type"] == "text":
            texts = data.replace(b"\xff", b"").split(b"\0")[:-1]
            flat = numpy.array([text if encoded else text.decode() for text in texts], object)
        else:
            flat = numpy.frombuffer(data, spec["type"])
        arrays.append(flat.reshape(spec["shape"]).copy())
    return arrays


def digest(text: Any) -> int:
    data = text if isinstance(text, bytes) else str(text).encode("utf-8", "replace")
    # Few enough bits to be exact as a float.
    return int.from_bytes(hashlib.sha256(data).digest()[:6], "little")


def _as_numbers(value: Any) -> Any:
    numpy = importlib.import_module("numpy")
    if isinstance(value, dict):
        value = numpy.array([value[key] for key in sorted(value)])
    elif isinstance(value, list) and value:
        parts = [_as_numbers(part) for part in value]
        if len({part.shape for part in parts}) == 1:
            return numpy.stack(parts)
        return numpy.concatenate([part.ravel() for part in parts])
    array = numpy.asarray([] if value is None else value)
    if array.dtype.kind in "OSU":
        return numpy.array([digest(text) for text in array.flat], "int64").reshape(array.shape)
    return numpy.stack([array.real, array.imag], -1) if array.dtype.kind == "c" else array


def as_output(spec: Json, value: Any) -> Output:
    """A sequence is stacked, a map gives its values by key, and a text its digest."""
    array = _as_numbers(value)
    return Output(
        spec["name"],
        array.dtype.name,
        list(array.shape),
        array.tobytes(),
        spec["scale"],
        spec["zero_point"],
    )
