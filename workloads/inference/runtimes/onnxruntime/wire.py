"""Reads an ONNX file's messages in place. The numbers of fields are onnx.proto's."""

from typing import Iterator, List, Tuple

MODEL_GRAPH = 7
GRAPH_NODE, GRAPH_INPUT, GRAPH_OUTPUT = 1, 11, 12
NODE_INPUT, NODE_OUTPUT, NODE_NAME, NODE_KIND = 1, 2, 3, 4


def _varint(data: memoryview, at: int) -> Tuple[int, int]:
    value, start = 0, at
    while True:
        value |= (data[at] & 0x7F) << 7 * (at - start)
        at += 1
        if data[at - 1] < 0x80:
            return value, at


def fields(data: memoryview) -> Iterator[Tuple[int, memoryview, memoryview]]:
    """Each one's number, its contents and all its bytes. ONNX Runtime brings no schema."""
    end = 0
    while end < len(data):
        start = end
        key, at = _varint(data, start)
        if key & 7 in (0, 2):
            size, end = _varint(data, at)
            if key & 7:
                at, end = end, end + size
        else:
            end = at + (8 if key & 7 == 1 else 4)
        yield key >> 3, data[at:end], data[start:end]


def each_of(data: memoryview, wanted: int) -> List[memoryview]:
    return [contents for number, contents, _ in fields(data) if number == wanted]


def texts(data: memoryview, wanted: int) -> List[str]:
    return [str(text, "utf-8", "replace") for text in each_of(data, wanted)]
