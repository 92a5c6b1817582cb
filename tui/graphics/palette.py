"""Reducing a picture to a few colours."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SAMPLE_SIDE = 36
ACCENTS = 5


def palettised(image: Image.Image, colours: int) -> Image.Image:
    """Without dithering, whose noise would not compress.

    Median cut with k-means gives the truest palette but is slow, so it sees only a sample. A small
    spot of colour may be the very thing sought, so a few places are kept for what that missed.
    """
    side = max(SAMPLE_SIDE, max(image.size) // 6)
    sample = image.resize((side, side), Image.Resampling.NEAREST)
    common = max(colours - ACCENTS, 1)
    chosen = _colours(sample.quantize(common, Image.Quantize.MEDIANCUT, kmeans=side * side // 10))
    present = _colours(image.quantize(256, Image.Quantize.FASTOCTREE))
    gaps = np.abs(present[:, None] - chosen).sum(axis=2).min(axis=1)
    for _ in range(colours - common):
        accent = present[gaps.argmax()]
        chosen = np.vstack([chosen, accent])
        gaps = np.minimum(gaps, np.abs(present - accent).sum(axis=1))
    palette = Image.new("P", (1, 1))
    palette.putpalette(chosen.ravel().tolist())
    return image.quantize(palette=palette, dither=Image.Dither.NONE)


def _colours(image: Image.Image) -> NDArray[np.int16]:
    """Those that a palette picture uses."""
    palette = np.array(image.getpalette(), np.int16).reshape(-1, 3)
    return palette[np.flatnonzero(image.histogram())]
