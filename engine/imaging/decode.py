"""The one way from a file to upright sRGB pixels, for features, thumbnails and views alike."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from PIL import ExifTags, Image, UnidentifiedImageError

from picsift.engine.imaging import pixels
from picsift.engine.imaging.formats import FORMATS
from picsift.errors import UnreadablePicture

THUMBNAIL_SIDE = 384
MEMORY_BUDGET = 1_000_000_000

# Pillow's own limit would refuse 200-megapixel photos, which are cheap to read at a smaller
# scale. The memory budget takes its place.
Image.MAX_IMAGE_PIXELS = None

UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


@dataclass(frozen=True)
class Decoded:
    image: Image.Image
    width: int
    """Of the upright original, as is `height`."""
    height: int


@contextmanager
def opened(path: Path) -> Iterator[Image.Image]:
    """The file with its header read. Whatever goes wrong inside becomes `UnreadablePicture`."""
    try:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size == 0:
                raise UnreadablePicture("the file is empty")
            Image.init()
            # Naming the formats keeps out the rest: PostScript saved as .jpg would run Ghostscript.
            yield Image.open(file, formats=[name for name in FORMATS if name in Image.OPEN])
    except UnreadablePicture:
        raise
    except UnidentifiedImageError as error:
        raise UnreadablePicture("not a picture in a format that picsift reads") from error
    except Exception as error:  # decoders raise all sorts on damaged files
        reason = getattr(error, "strerror", None) or f"damaged ({error or type(error).__name__})"
        raise UnreadablePicture(reason) from error


def decode(path: Path, side: int = THUMBNAIL_SIDE) -> Decoded:
    """Read a picture, scaled down so that neither edge is longer than `side`."""
    with opened(path) as source:
        width, height = source.size
        scale = min(side / max(width, height), 1)
        size = max(round(width * scale), 1), max(round(height * scale), 1)
        source.draft(None, size)
        _check_budget(source)
        source.load()
        small = pixels.eight_bit(source).resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
        image = pixels.srgb(small, source.info.get("icc_profile"))
        orientation = _orientation(source)
    if orientation in UPRIGHT:
        image = image.transpose(UPRIGHT[orientation])
    return Decoded(image, height, width) if orientation > 4 else Decoded(image, width, height)


def thumbnail_jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=82, comment="")
    return buffer.getvalue()


def _check_budget(source: Image.Image) -> None:
    plain = not source.has_transparency_data
    bytes_a_pixel = {"L": 1, "RGB": 4, "CMYK": 4}.get(source.mode, 12) if plain else 8
    needed = source.width * source.height * bytes_a_pixel
    if needed > MEMORY_BUDGET:
        raise UnreadablePicture(
            f"too large: {source.width} x {source.height} pixels need {needed / 1e9:.1f} GB to "
            f"decode, and the limit is {MEMORY_BUDGET / 1e9:.0f} GB; save a smaller copy"
        )


def _orientation(source: Image.Image) -> int:
    # Read after loading: Pillow turns a TIFF itself as it loads, and then clears the tag.
    with suppress(Exception):  # damaged tags are no reason to lose the picture
        orientation = source.getexif().get(ExifTags.Base.Orientation)
        if orientation in UPRIGHT:
            return int(orientation)
    return 1
