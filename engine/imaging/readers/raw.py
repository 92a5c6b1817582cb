"""Camera RAW, by rawpy. The camera's own preview is quick, and shows the photo as it was meant."""

import io
from contextlib import suppress
from typing import Any, BinaryIO

from PIL import Image

from picsift.engine.imaging.formats import RAW
from picsift.engine.imaging.readers import pillow
from picsift.engine.imaging.source import Pixels, Source

SMALLEST_PREVIEW = 640
ORIENTATIONS = {0: 1, 1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}  # from LibRaw's numbers to EXIF's


def open_source(file: BinaryIO, side: int) -> Source:
    RAW.require()
    import rawpy

    raw: Any = rawpy.imread(file)
    size = raw.sizes.width, raw.sizes.height
    upright = {"Orientation": ORIENTATIONS.get(raw.sizes.flip, 1)}

    def load() -> Pixels:
        with raw:
            with suppress(rawpy.LibRawError, OSError):
                preview = raw.extract_thumb()
                if preview.format == rawpy.ThumbFormat.JPEG:
                    source = pillow.open_source(io.BytesIO(preview.data), side)
                    if max(source.size) >= SMALLEST_PREVIEW:
                        pixels = source.load()
                        return pixels._replace(tags={**pixels.tags, **upright})
            is_half_enough = 2 * side <= max(size)
            developed = raw.postprocess(use_camera_wb=True, half_size=is_half_enough, user_flip=0)
        return Pixels(Image.fromarray(developed), tags=upright)

    return Source("RAW", size, 6 * size[0] * size[1], load)
