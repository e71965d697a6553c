"""What the check may do with an input of a model."""

from adapters.protocol import Json

# The kinds of input that may take made-up values.
VARIED = ("real", "whole")


def is_colour(spec: Json) -> bool:
    return bool(spec["kind"] in VARIED and spec.get("image") and spec["image"][2] == 3)


def is_real(spec: Json) -> bool:
    """Plain pixels are whole numbers, but not indices."""
    return bool(spec["kind"] == "real" or is_colour(spec))
