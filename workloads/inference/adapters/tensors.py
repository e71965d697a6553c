"""Inputs as a model takes them, and outputs as real numbers."""

import struct
from typing import Dict, List, NamedTuple, Sequence

from adapters.protocol import Json

STRUCT_CODES = {
    "float16": "e",
    "float32": "f",
    "float64": "d",
    "int8": "b",
    "uint8": "B",
    "int16": "h",
    "uint16": "H",
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "uint64": "Q",
    "bool": "?",
}


class Output(NamedTuple):
    name: str
    type: str
    shape: List[int]
    data: bytes
    # 0 unless it is quantised.
    scale: float = 0.0
    zero_point: int = 0

    @property
    def is_discrete(self) -> bool:
        """Its values are classes or indices, which cannot be near one another."""
        return not self.scale and not self.type.startswith("float")

    def stored(self) -> Sequence[float]:
        code = STRUCT_CODES[self.type]
        if code == "e":
            return struct.unpack(f"<{len(self.data) // 2}e", self.data)
        view: Sequence[float] = memoryview(self.data).cast(code)  # type: ignore[call-overload]
        return view

    def values(self) -> Sequence[float]:
        if not self.scale:
            return self.stored()
        return [(value - self.zero_point) * self.scale for value in self.stored()]


def apply_tables(pixels: bytes, spec: Json) -> bytes:
    """Each channel has a table of what a byte becomes, so every device gets the same bits."""
    channels = len(spec["tables"])
    area = len(pixels) // channels
    width = struct.calcsize(STRUCT_CODES[spec["type"]])
    tensor = bytearray(len(pixels) * width)
    for channel, digits in enumerate(spec["tables"]):
        table = bytes.fromhex(digits)
        plane = pixels[channels - 1 - channel if spec["reverse_channels"] else channel :: channels]
        if spec["planar"]:
            start, end, step = channel * area * width, (channel + 1) * area * width, width
        else:
            start, end, step = channel * width, len(tensor), channels * width
        for byte in range(width):
            tensor[start + byte : end : step] = plane.translate(table[byte::width])
    return bytes(tensor)


def read_batch(form: Json, files: Dict[str, str], first: int = 0) -> List[bytes]:
    """A tensor for each input, from item `first` on. The items repeat if they run out."""
    tensors = []
    for spec in form["inputs"]:
        items = []
        with open(files[spec["file"]], "rb") as source:
            for index in range(first, first + spec["items_per_tensor"]):
                source.seek(index % spec["items"] * spec["item_bytes"])
                item = source.read(spec["item_bytes"])
                items.append(apply_tables(item, spec) if spec["tables"] else item)
        tensors.append(b"".join(items))
    return tensors
