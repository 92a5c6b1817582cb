"""A picture's pixels, for showing it."""

import io
from contextlib import suppress

from PIL import Image, ImageDraw

from picsift.engine.imaging.decode import THUMBNAIL_SIDE, Decoded, decode, thumbnail_jpeg
from picsift.engine.indexing import scan
from picsift.engine.learning.mil.cells import Box
from picsift.engine.ranking import Hit
from picsift.errors import UnreadablePicture
from picsift.store.caches import Thumbnails

JPEG_START, JPEG_END = b"\xff\xd8", b"\xff\xd9"
OUTLINE = "#00ffff"
STRETCH = 1.3  # a thumbnail may be enlarged this much before the original is read instead


def original(hit: Hit, side: int) -> Decoded:
    """From the file itself, with no edge longer than `side`."""
    try:
        if not hit.path.is_file():
            raise UnreadablePicture("the file is gone")
        if scan.identify(hit.path) != hit.picture:
            raise UnreadablePicture("the file has changed since it was indexed")
    except OSError as error:
        raise UnreadablePicture(scan.reason(error)) from error
    return decode(hit.path, side)


def preview(cache: Thumbnails, hit: Hit, side: int = THUMBNAIL_SIDE) -> Image.Image | None:
    """Sharp enough to show `side` pixels wide, if it can be. None if nothing of it is left."""
    if side > STRETCH * THUMBNAIL_SIDE:
        with suppress(UnreadablePicture):
            return original(hit, side).image
    with suppress(OSError):
        return Image.open(io.BytesIO(thumbnail(cache, hit)), formats=["JPEG"]).convert("RGB")
    return None


def thumbnail(cache: Thumbnails, hit: Hit) -> bytes:
    """A JPEG, made again if the cache has lost it. Empty if the file is lost too."""
    jpeg = cache.read(hit.picture)
    if jpeg.startswith(JPEG_START) and jpeg.endswith(JPEG_END):
        return jpeg
    with suppress(UnreadablePicture):
        cache.write(hit.picture, jpeg := thumbnail_jpeg(original(hit, THUMBNAIL_SIDE).image))
        return jpeg
    return b""


def outlined(
    image: Image.Image | None, box: Box | None, shown_side: int = THUMBNAIL_SIDE
) -> Image.Image | None:
    """With a line that still shows once the longer edge is `shown_side` pixels."""
    if not (image and box):
        return image
    image, width = image.convert("RGB"), max(round(max(image.size) / min(shown_side, 500) * 2), 1)
    left, top, right, bottom = (edge * size for edge, size in zip(box, image.size * 2, strict=True))
    pen = ImageDraw.Draw(image)
    for colour, reach in (("black", width + max(width // 2, 1)), (OUTLINE, width)):
        # Around the box, so that it hides none of it, unless that is off the picture.
        corners = (
            *(max(edge - reach, 0) if edge >= 0 else edge - reach for edge in (left, top)),
            min(right + reach, max(right, image.width)) - 1,
            min(bottom + reach, max(bottom, image.height)) - 1,
        )
        pen.rectangle(corners, outline=colour, width=reach)
    return image
