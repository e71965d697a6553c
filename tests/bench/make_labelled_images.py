"""Writes so many images into a folder, with boxes, masks, and an untrained model for each."""

import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from PIL import Image

SIDE = 160
CLASSES = 20

random = np.random.default_rng(1)


def save_model(path: Path, channels: int, stride: int, shape: list[int]) -> None:
    weights = {
        "w": random.normal(0, 2 / stride, (channels, 3, stride, stride)).astype("f4"),
        # Boxes of some size, and scores of which few count.
        "b": np.array([0] * 4 + [-9] * (channels - 4), "f4"),
        "shape": np.array(shape),
    }
    graph = helper.make_graph(
        [
            helper.make_node("Conv", ["x", "w", "b"], ["logits"], strides=[stride, stride]),
            helper.make_node("Sigmoid", ["logits"], ["grid"]),
            helper.make_node("Reshape", ["grid", "shape"], ["y"]),
        ],
        path.stem,
        [helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1, 3, SIDE, SIDE])],
        [helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, shape)],
        [numpy_helper.from_array(value, name) for name, value in weights.items()],
    )
    opsets = [helper.make_opsetid("", 17)]
    onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)


def main(folder: Path, count: int) -> None:
    save_model(folder / "boxes.onnx", 4 + CLASSES, 8, [1, 4 + CLASSES, (SIDE // 8) ** 2])
    save_model(folder / "masks.onnx", CLASSES, 1, [1, CLASSES, SIDE, SIDE])
    for name in ("images", "boxes", "masks"):
        (folder / name).mkdir()
    for number in range(count):
        blocks = random.integers(0, 256, (6, 8, 3), "u1").repeat(20, 0).repeat(20, 1)
        Image.fromarray(blocks).save(folder / f"images/{number}.jpg")
        Image.fromarray(blocks[..., 0] % CLASSES).save(folder / f"masks/{number}.png")
        boxes = np.hstack([random.integers(0, CLASSES, (7, 1)), random.uniform(0.3, 0.6, (7, 4))])
        np.savetxt(folder / f"boxes/{number}.txt", boxes, "%.4g")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
