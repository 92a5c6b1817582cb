"""The four features that need no model: colour, texture, shape and layout.

Histograms are square-rooted, so that the cosine of two of them is their Bhattacharyya overlap.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from picsift.engine.arrays import Floats, unit

SIDE = 96
HUES, SATURATIONS, VALUES, GREYS = 12, 3, 4, 16
DIRECTIONS = 8
RING = [(-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1)]


def describe(picture: Image.Image) -> dict[str, Floats]:
    square = picture.resize((SIDE, SIDE), Image.Resampling.BILINEAR)
    grey = square.convert("L")
    return {
        "colour": colour(square),
        "texture": texture(grey),
        "shape": shape(grey),
        "layout": layout(square),
    }


def colour(picture: Image.Image) -> Floats:
    """An HSV histogram. Pixels with no real hue go to finer bins of their own."""
    hue, saturation, value = np.asarray(picture.convert("HSV"), np.int32).reshape(-1, 3).T
    bins = (hue + 128 // HUES) % 256 * HUES // 256  # red lies in the middle of a bin
    bins = bins * SATURATIONS + saturation * SATURATIONS // 256
    bins = bins * VALUES + value * VALUES // 256
    is_grey = (saturation < 20) | (value < 24)
    bins = np.where(is_grey, value * GREYS // 256, GREYS + bins)
    return unit(np.sqrt(np.bincount(bins, minlength=GREYS + HUES * SATURATIONS * VALUES)))


def _rotation_classes() -> NDArray[np.intp]:
    codes = np.arange(256)
    rotations = [(codes >> turn | codes << (8 - turn)) & 255 for turn in range(8)]
    return np.unique(np.min(rotations, axis=0), return_inverse=True)[1]


PATTERN_CLASS = _rotation_classes()


def texture(grey: Image.Image) -> Floats:
    """Histograms of rotation-invariant local binary patterns, at three scales."""
    histograms = []
    for factor in (1, 2, 4):
        levels = np.asarray(grey.reduce(factor), np.int16)
        rows, columns = levels.shape
        threshold = levels[1:-1, 1:-1] + 2  # so that noise in a flat area makes no pattern
        patterns = np.zeros(threshold.shape, np.uint8)
        for down, right in RING:
            neighbour = levels[1 + down : rows - 1 + down, 1 + right : columns - 1 + right]
            patterns = patterns * np.uint8(2) + (neighbour > threshold)
        counts = np.bincount(PATTERN_CLASS, np.bincount(patterns.ravel(), minlength=256))
        histograms.append(unit(np.sqrt(counts)))
    return unit(np.concatenate(histograms))


def shape(grey: Image.Image) -> Floats:
    """Histograms of edge directions over the whole picture, its quarters and its sixteenths."""
    down, right = np.gradient(np.asarray(grey, np.float32))
    direction = np.rint(np.arctan2(down, right) * (DIRECTIONS / np.pi)).astype(int) % DIRECTIONS
    band = np.arange(SIDE) * 4 // SIDE
    bins = (band[:, None] * 4 + band) * DIRECTIONS + direction
    strength = np.sqrt(down * down + right * right) + 1e-3  # a blank picture still has a length
    sixteenths = np.bincount(bins.ravel(), strength.ravel(), minlength=16 * DIRECTIONS)
    quarters = sixteenths.reshape(2, 2, 2, 2, DIRECTIONS).sum(axis=(1, 3))
    whole = quarters.sum(axis=(0, 1))
    return unit(np.sqrt(np.concatenate([whole, quarters.ravel(), sixteenths])))


def haar(plane: NDArray[np.floating]) -> NDArray[np.floating]:
    """The orthonormal Haar wavelet transform of a square plane, coarsest coefficients first."""
    if len(plane) == 1:
        return plane.ravel()
    a, b, c, d = plane[::2, ::2], plane[::2, 1::2], plane[1::2, ::2], plane[1::2, 1::2]
    details = np.stack([a - b + c - d, a + b - c - d, a - b - c + d]) / 2
    return np.concatenate([haar((a + b + c + d) / 2), details.ravel()])


def layout(picture: Image.Image) -> Floats:
    """Where light and colour lie: wavelets of an 8x8 brightness plane and 4x4 colour planes."""
    small = picture.reduce(SIDE // 8).convert("YCbCr")
    brightness, blue, red = np.asarray(small, np.float32).transpose(2, 0, 1) - np.float32(127.5)
    return unit(np.concatenate([haar(brightness), 2 * haar(blue)[:16], 2 * haar(red)[:16]]))
