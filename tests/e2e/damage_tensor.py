"""damage_tensor.py FILE OUT TENSOR HOW: a copy of a GGUF file with one tensor spoilt."""

import shutil
import sys

import gguf
import numpy as np


def main(source, out, name, how):
    shutil.copyfile(source, out)
    (tensor,) = [each for each in gguf.GGUFReader(out, "r+").tensors if each.name == name]
    rows = tensor.data
    if how == "zeros":
        rows[:] = 0
    elif how == "ones":
        rows.view(np.uint8)[:] = 0xFF
    else:
        rows[:] = np.roll(rows, 1, axis=0)
    rows.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
