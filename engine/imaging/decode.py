"""The one way from a file to upright sRGB pixels, for features, thumbnails and views alike."""

import errno
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from PIL import Image, UnidentifiedImageError

from picsift.engine.imaging.colour import srgb
from picsift.engine.imaging.formats import FORMATS, HEIC
from picsift.engine.imaging.readers import deep_png, pillow, raw, tiff
from picsift.engine.imaging.source import Source, camera, fitted, taken
from picsift.errors import PassingTrouble, UnreadablePicture

THUMBNAIL_SIDE = 384
MEMORY_BUDGET = 1_000_000_000
HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc")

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
    format: str = ""
    part: str = ""
    """For a file of several pages or frames, the one that stands for it."""
    taken: datetime | None = None
    camera: str = ""


def decode(path: Path, side: int = THUMBNAIL_SIDE) -> Decoded:
    """Read a picture, scaled down so that neither edge is longer than `side`."""
    with opened(path, side) as source:
        image, profile, tags = source.load()
        size = fitted(image.size, side)
        image = srgb(image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2), profile)
        turn = next((way for key, way in UPRIGHT.items() if key == tags.get("Orientation")), None)
        image = image if turn is None else image.transpose(turn)
        width, height = sorted(source.size, reverse=image.width > image.height)
        return Decoded(
            image, width, height, source.format, source.part(), taken(tags), camera(tags)
        )


@contextmanager
def opened(path: Path, side: int = THUMBNAIL_SIDE) -> Iterator[Source]:
    """A picture that fits the memory budget. What goes wrong inside becomes `UnreadablePicture`."""
    try:
        with path.open("rb") as file:
            source = _open_source(file, path.suffix.lower(), side)
            if source.memory > MEMORY_BUDGET:
                raise UnreadablePicture(
                    "too large: {} x {} pixels need ".format(*source.size)
                    + f"{source.memory / 1e9:.1f} GB to decode, and the limit is "
                    f"{MEMORY_BUDGET / 1e9:.0f} GB; save a smaller copy"
                )
            yield source
    except UnreadablePicture:
        raise
    except UnidentifiedImageError as error:
        raise UnreadablePicture("not a picture in a format that picsift reads") from error
    except Exception as error:  # decoders raise all sorts on damaged files
        if isinstance(error, MemoryError) or getattr(error, "errno", None) not in (
            None,
            errno.EINVAL,
        ):
            raise PassingTrouble(getattr(error, "strerror", "out of memory").lower()) from error
        raise UnreadablePicture(f"damaged ({str(error) or type(error).__name__})") from error


def thumbnail_jpeg(image: Image.Image) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=82, comment="")
    return buffer.getvalue()


def _open_source(file: BinaryIO, suffix: str, side: int) -> Source:
    head = file.read(32)
    file.seek(0)
    if not head:
        raise UnreadablePicture("the file is empty")
    if suffix in FORMATS["camera RAW"].split():  # most would pass for a TIFF of their thumbnail
        return raw.open_source(file, side)
    if head[4:12] in HEIC_BRANDS or (head[4:8] == b"ftyp" and suffix in FORMATS["HEIC"].split()):
        HEIC.require()
    reader = tiff if tiff.claims(head) else deep_png if deep_png.claims(head) else pillow
    source: Source = reader.open_source(file, side)
    return source
