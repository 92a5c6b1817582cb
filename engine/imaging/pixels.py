"""Any of Pillow's pixel modes to plain sRGB."""

import io
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

DEEP_MODES = {"I", "I;16", "I;16L", "I;16B", "I;16N", "F"}
OUTLIER_PERCENT = 0.1
LEVEL_SAMPLE = 1_000_000


def eight_bit(image: Image.Image) -> Image.Image:
    """The picture in a mode that Pillow resizes faithfully: L, RGB, CMYK or RGBA."""
    if image.mode in DEEP_MODES:
        return Image.fromarray(stretch(np.asarray(image)))
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def stretch(values: NDArray[np.number]) -> NDArray[np.uint8]:
    """Spread measurements over 0 to 255, whatever their range, and despite hot pixels."""
    sample = values.ravel()[:: values.size // LEVEL_SAMPLE | 1]
    sample = sample[np.isfinite(sample)].astype(np.float64)
    if not sample.size:
        return np.zeros(values.shape, np.uint8)
    low, high = np.percentile(sample, [OUTLIER_PERCENT, 100 - OUTLIER_PERCENT])
    if low == high:  # the content is the outliers, as with a few stars on black
        low, high = sample.min(), sample.max()
    levels = values.astype(np.float32)
    np.clip(levels, low, high, out=levels)
    levels -= low
    levels *= 255 / (high - low) if high > low else 0
    return np.rint(np.nan_to_num(levels, copy=False), out=levels).astype(np.uint8)


def srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """An `eight_bit` picture with its colour profile applied and its transparency filled in."""
    if image.mode == "RGBA":
        flat = Image.new("RGB", image.size, _backdrop(image))
        flat.paste(image, mask=image)
        image = flat
    if profile:
        # A profile that is damaged, or made for another mode, is no reason to lose the picture.
        with suppress(ImageCms.PyCMSError):
            target = ImageCms.createProfile("sRGB")
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), target, outputMode="RGB"
            )
            return converted or image
    return image.convert("RGB")


def _backdrop(image: Image.Image) -> str:
    """White, unless the drawing is itself all white and would vanish."""
    pixels = np.asarray(image)
    drawn = pixels[pixels[..., 3] > 127][:, :3]
    return "#404040" if drawn.size and drawn.min() > 230 else "white"
