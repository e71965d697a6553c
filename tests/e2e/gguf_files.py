"""GGUF files that the coordinator accepts, and that no server could run."""

import re
import struct
from pathlib import Path

PASSAGES = Path(__file__).resolve().parents[2] / "workloads/llm/passages.h"


def counted(text):
    return struct.pack("<Q", len(text.encode())) + text.encode()


def value(item):
    if isinstance(item, str):
        return struct.pack("<I", 8) + counted(item)
    if isinstance(item, list):
        return struct.pack("<IIQ", 9, 8, len(item)) + b"".join(map(counted, item))
    return struct.pack("<II", 4, item)


def write_model(path, kibibytes=4):
    """Its weights are a hole in the file, so a large one takes no room."""
    words = sorted(set(re.findall(r"\w+", PASSAGES.read_text())))
    keys = {
        "general.architecture": "llama",
        "llama.block_count": 1,
        "llama.embedding_length": 256,
        "llama.attention.head_count": 4,
        "tokenizer.ggml.tokens": [",", ".", *("\u0120" + word for word in words)],
    }
    head = b"GGUF" + struct.pack("<IQQ", 3, 2, len(keys))
    head += b"".join(counted(key) + value(item) for key, item in keys.items())
    # Rows of 256 floats.
    head += counted("token_embd.weight") + struct.pack("<IQQIQ", 2, 256, 1, 0, 0)
    head += counted("blk.0.ffn_up.weight") + struct.pack("<IQQIQ", 2, 256, kibibytes - 1, 0, 1024)
    with path.open("wb") as file:
        file.write(head)
        file.truncate(-len(head) % 32 + len(head) + 1024 * kibibytes)
    return path
