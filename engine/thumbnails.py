"""A picture's thumbnail, from the cache or made again."""

import io
from contextlib import suppress

from PIL import Image

from picsift.engine.imaging.decode import decode, thumbnail_jpeg
from picsift.engine.indexing.scan import identify
from picsift.engine.ranking import Hit
from picsift.errors import UnreadablePicture
from picsift.store.caches import Thumbnails


def thumbnail(cache: Thumbnails, hit: Hit) -> Image.Image | None:
    """None if the cache has lost it and the file no longer holds the picture."""
    with suppress(OSError):
        return Image.open(io.BytesIO(cache.read(hit.picture)), formats=["JPEG"]).convert("RGB")
    with suppress(OSError, UnreadablePicture):
        if identify(hit.path) == hit.picture:
            image = decode(hit.path).image
            cache.write(hit.picture, thumbnail_jpeg(image))
            return image
    return None
