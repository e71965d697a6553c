"""The messages of proto/, for Python, without generated code."""

import functools
import subprocess
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, message_factory

SOURCE = Path(__file__).resolve().parents[2]


@functools.cache
def _classes() -> Any:
    command = ["protoc", "--include_imports", "-o/dev/stdout", "proto/agent.proto"]
    described = subprocess.check_output(command, cwd=SOURCE)
    return message_factory.GetMessages(descriptor_pb2.FileDescriptorSet.FromString(described).file)


def message(name: str) -> Any:
    """The class of that name."""
    return _classes()[f"boardbench.v1.{name}"]
