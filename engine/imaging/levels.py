"""From measurements of any depth to eight-bit pictures in which the content shows."""

import colorsys

import numpy as np
from numpy.typing import NDArray
from PIL import Image

OUTLIER_PERCENT = 0.1
SAMPLE = 1_000_000
VALUES_AT_ONCE = 1 << 21
# Data that spans this share of a usual range is a finished picture, and keeps its tones.
FINISHED_SHARE = 0.45
INTEGER_WHITES = [2**bits - 1 for bits in (8, 10, 12, 14, 16)]
FLOAT_WHITES = [1, 255]

Values = NDArray[np.number]
"""Rows, columns and channels."""
Bytes = NDArray[np.uint8]


def as_picture(
    values: Values, *, has_alpha: bool = False, inverted: bool = False, no_data: float | None = None
) -> Image.Image:
    """Grey or RGB. All channels are scaled alike, which keeps the colours."""
    colours = values[..., :-1] if has_alpha else values
    if values.dtype != np.uint8:
        colours = _scaled(colours, *_range(colours, no_data))
    colours = ~colours.astype(np.uint8) if inverted else colours
    image = Image.fromarray(colours[..., 0] if colours.shape[2] == 1 else colours)
    if has_alpha:
        alpha = values[..., -1:]
        image = image.convert("RGBA")
        image.putalpha(Image.fromarray(_scaled(alpha, 0, float(np.nanmax(alpha)))[..., 0]))
    return image


def as_composite(values: Values) -> Image.Image:
    """Channels that are no colours, such as stains or bands: each scaled alone and given a hue."""
    height, width, count = values.shape
    hues = [colorsys.hsv_to_rgb(number / count, 1, 1) for number in range(count)]
    inks = np.array([(0, 1, 0), (1, 0, 1)] if count == 2 else hues, np.float32)
    mixed = np.zeros((3, height, width), np.float32)
    for number, ink in enumerate(inks / inks.sum(axis=0)):
        channel = values[..., number : number + 1]
        plane = _scaled(channel, *_range(channel, None))[..., 0]
        for primary in np.flatnonzero(ink):
            mixed[primary] += ink[primary] * plane
    return Image.fromarray(_scaled(np.moveaxis(mixed, 0, 2), 0, float(mixed.max())))


def _range(values: Values, no_data: float | None) -> tuple[float, float]:
    """What to show as black and as white."""
    step = int(np.sqrt(values.size / SAMPLE)) + 1
    sample = values[::step, ::step].astype(np.float64).ravel()
    sample = sample[np.isfinite(sample) & (sample != no_data)]
    if not sample.size:
        return 0, 0
    low = np.percentile(sample, OUTLIER_PERCENT, method="higher")
    high = np.percentile(sample, 100 - OUTLIER_PERCENT, method="lower")
    if low == high:  # the content is the outliers, as with a few stars on black
        finite = values[np.isfinite(values)] if values.dtype.kind == "f" else values
        low, high = float(finite.min()), float(finite.max())
    whites = FLOAT_WHITES if values.dtype.kind == "f" else INTEGER_WHITES
    white = next((white for white in whites if white >= high), 0)
    if white and low >= 0 and not 0 < high - low < FINISHED_SHARE * white:
        return 0, white
    return float(low), float(high)


def _scaled(values: Values, low: float, high: float) -> Bytes:
    scaled = np.empty(values.shape, np.uint8)
    step = max(VALUES_AT_ONCE // values[0].size, 1)
    for start in range(0, len(values), step):
        rows = np.nan_to_num(values[start : start + step].astype(np.float64), nan=low)
        rows = (rows.clip(low, high) - low) * (255 / (high - low) if high > low else 0)
        scaled[start : start + step] = np.rint(rows)
    return scaled
