"""Everyday formats, by Pillow."""

from contextlib import suppress
from functools import cache
from typing import Any, BinaryIO

import numpy as np
from PIL import ExifTags, Image

from picsift.engine.imaging import levels
from picsift.engine.imaging.formats import HEIC
from picsift.engine.imaging.source import Pixels, Source, first_of, fitted

# Naming the formats keeps out the rest: PostScript saved as .jpg would run Ghostscript.
PLUGINS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "GIF", "BMP", "JPEG2000", "PPM", "HEIF")
DEEP_MODES = {"I", "I;16", "I;16L", "I;16B", "I;16N", "F"}
# Beside the picture, these decoders keep whole copies of their own.
HUNGRY_FORMATS = {"WEBP", "AVIF", "JPEG2000", "HEIF"}

# Pillow's own limit would refuse 200-megapixel photos, which are cheap to read at a smaller
# scale. picsift's memory budget takes its place.
Image.MAX_IMAGE_PIXELS = None


def open_source(file: BinaryIO, side: int) -> Source:
    image = Image.open(file, formats=_plugins())
    size = image.size
    image.draft(None, fitted(size, side))
    is_photo = image.format == "MPO"  # a JPEG with a preview or depth map attached

    def load() -> Pixels:
        image.load()
        # The tags come after: Pillow turns a TIFF itself as it loads, and then clears the tag.
        return Pixels(_eight_bit(image), image.info.get("icc_profile"), _tags(image))

    def part() -> str:
        with suppress(Exception):  # damage in a later page is no reason to lose the first
            noun = "page" if image.format == "TIFF" else "frame"
            return "" if is_photo else first_of(getattr(image, "n_frames", 1), noun)
        return ""

    return Source(
        "JPEG" if is_photo else image.format or "", size, _memory(image, size), load, part
    )


@cache
def _plugins() -> list[str]:
    Image.init()
    # Left alone, these decoders take every core, in each worker.
    if "AVIF" in Image.OPEN:
        from PIL import AvifImagePlugin

        AvifImagePlugin.DEFAULT_MAX_THREADS = 1
    if HEIC.is_installed():
        import pillow_heif

        pillow_heif.register_heif_opener(decode_threads=1)
    return [name for name in PLUGINS if name in Image.OPEN]


def _memory(image: Image.Image, full_size: tuple[int, int]) -> int:
    if image.mode in DEEP_MODES or image.format in HUNGRY_FORMATS:
        bytes_a_pixel = 12
    elif image.has_transparency_data:
        bytes_a_pixel = 8
    else:
        bytes_a_pixel = {"1": 2, "L": 1, "P": 5}.get(image.mode, 4)
    # At any scale, a progressive JPEG holds every coefficient until its last pass.
    coefficients = 3 * full_size[0] * full_size[1] if image.info.get("progressive") else 0
    return image.width * image.height * bytes_a_pixel + coefficients


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode in DEEP_MODES:
        return levels.as_picture(np.asarray(image)[..., None])
    if image.has_transparency_data:
        return image if image.mode == "RGBA" else image.convert("RGBA")
    if image.mode in ("L", "RGB", "CMYK"):
        return image
    return image.convert("L" if image.mode == "1" else "RGB")


def _tags(image: Image.Image) -> dict[str, Any]:
    tags: dict[int, Any] = {}
    with suppress(Exception):  # damaged tags are no reason to lose the picture
        tags |= image.getexif()
        tags = image.getexif().get_ifd(ExifTags.IFD.Exif) | tags
    return {ExifTags.TAGS.get(number, ""): value for number, value in tags.items()}
