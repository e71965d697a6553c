"""Saves a tiny U-Net with the layers of the one in `vision`, and images for it, in a folder."""

import sys
from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import layers
from PIL import Image

SIDE = 16


def normalized(values: Any) -> Any:
    """Far from the identity, so that it cannot be dropped unnoticed."""
    return layers.BatchNormalization(
        beta_initializer=keras.initializers.RandomUniform(-0.5, 0.5),
        gamma_initializer=keras.initializers.RandomUniform(2, 4),
    )(values)


def halved(values: Any) -> Any:
    padded = layers.ZeroPadding2D(((0, 1), (0, 1)))(values)
    return layers.ReLU(6)(normalized(layers.DepthwiseConv2D(3, strides=2)(padded)))


def unet() -> Any:
    image = keras.Input((SIDE, SIDE, 3), name="image")
    skip = layers.ReLU(6)(normalized(layers.Conv2D(8, 3, strides=2, padding="same")(image)))
    low = halved(skip)
    low = layers.Add()([low, layers.Conv2D(8, 1)(low)])
    up = layers.Conv2DTranspose(6, 3, strides=2, padding="same", use_bias=False)(low)
    joined = layers.Concatenate()([layers.ReLU()(normalized(up)), skip])
    return keras.Model(image, layers.Conv2DTranspose(3, 3, strides=2, padding="same")(joined))


def main(folder: Path) -> None:
    keras.utils.set_random_seed(1)
    unet().save(folder / "unet.keras")
    (folder / "images").mkdir()
    images = np.random.default_rng(1).integers(0, 256, (8, SIDE, SIDE, 3), np.uint8)
    for index, pixels in enumerate(images):
        Image.fromarray(pixels).save(folder / f"images/{index}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
