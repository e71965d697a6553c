"""Writes one picture in each EXIF orientation and format, and as Pillow shows it."""

import sys
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps

folder = Path(sys.argv[1])
# Blocks of 16 pixels, which a JPEG keeps apart.
greys = np.arange(6, dtype="uint8").reshape(2, 3) * 50
picture = Image.fromarray(greys.repeat(16, 0).repeat(16, 1)).convert("RGB")
for kind in "saved", "shown":
    (folder / kind).mkdir()
for orientation in range(1, 9):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    for ending in "jpg", "png", "webp":
        name = f"{orientation}-{ending}"
        saved = folder / f"saved/{name}.{ending}"
        picture.save(saved, exif=exif, quality=100, lossless=True)
        ImageOps.exif_transpose(Image.open(saved)).save(folder / f"shown/{name}.bmp")
