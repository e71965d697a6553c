"""Reads and patches a FlatBuffer. Not every LiteRT brings the library, or its own schema."""

import struct
from typing import Any, List, Optional, Sequence


class Table:
    def __init__(self, data: bytes, link: int) -> None:
        self.data = data
        self.at = self._follow(link)

    def _read(self, code: str, at: int) -> Any:
        return struct.unpack_from("<" + code, self.data, at)[0]

    def _follow(self, link: int) -> int:
        return link + int(self._read("I", link))

    def place(self, field: int) -> int:
        """0 if the field is absent."""
        layout = self.at - self._read("i", self.at)
        entry = 4 + 2 * field
        offset = self._read("H", layout + entry) if entry < self._read("H", layout) else 0
        return int(offset and self.at + offset)

    def places(self, field: int, size: int) -> range:
        if not self.place(field):
            return range(0)
        start = self._follow(self.place(field))
        return range(start + 4, start + 4 + size * self._read("I", start), size)

    def number(self, field: int, code: str) -> int:
        return int(self.place(field) and self._read(code, self.place(field)))

    def numbers(self, field: int, code: str = "i") -> List[Any]:
        return [self._read(code, at) for at in self.places(field, struct.calcsize(code))]

    def text(self, field: int) -> str:
        span = self.places(field, 1)
        return self.data[span.start : span.stop].decode("utf-8", "replace")

    def table(self, field: int) -> Optional["Table"]:
        return Table(self.data, self.place(field)) if self.place(field) else None

    def tables(self, field: int) -> List["Table"]:
        return [Table(self.data, link) for link in self.places(field, 4)]


def replace_list(data: bytearray, table: Table, field: int, numbers: Sequence[int]) -> None:
    """Links lead only forwards, so a new list goes at the end."""
    data += bytes(-len(data) % 4)
    struct.pack_into("<I", data, table.place(field), len(data) - table.place(field))
    data += struct.pack(f"<I{len(numbers)}i", len(numbers), *numbers)
