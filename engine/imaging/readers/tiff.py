"""TIFFs of measurements, by tifffile: any depth, signed or float, with any number of channels."""

import math
from typing import Any, BinaryIO

import numpy as np
from PIL import Image

from picsift.engine.imaging import levels
from picsift.engine.imaging.readers import pillow
from picsift.engine.imaging.source import Pixels, Source, first_of

WHITE_IS_ZERO, BLACK_IS_ZERO, RGB = 0, 1, 2
ALPHAS = (1, 2)
TAGS = ("Orientation", "Make", "Model")


def claims(head: bytes) -> bool:
    return head[:4] in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")


def open_source(file: BinaryIO, side: int) -> Source:
    import tifffile

    # Without the last argument, an OME file would open the other files that it names.
    tiff: Any = tifffile.TiffFile(file, name="picture.tif", _multifile=False)
    page = tiff.pages.first
    if page.photometric not in (WHITE_IS_ZERO, BLACK_IS_ZERO, RGB) or page.bitspersample < 8:
        file.seek(0)
        return pillow.open_source(file, side)  # palettes, faxes, print colours
    channels = _channel_pages(tiff)
    size = page.imagewidth, page.imagelength

    def load() -> Pixels:
        _require_whole(page, tiff.filehandle.size)
        if len(channels) > 1:
            planes = tiff.series[0].asarray(key=channels, maxworkers=1)
            image = levels.as_composite(np.moveaxis(planes, 0, 2))
        else:
            image = _picture(page)
        exif = page.tags.valueof("ExifTag")
        tags = {name: page.tags.valueof(name, "") for name in TAGS}
        return Pixels(image, page.iccprofile, (exif if isinstance(exif, dict) else {}) | tags)

    def part() -> str:
        if len(channels) > 1:
            return f"{len(channels)} channels, from {first_of(len(tiff.pages), 'page')} on"
        return first_of(len(tiff.pages), "page")

    finished = 1 if page.samplesperpixel * len(channels) == 1 else 8
    return Source(
        "TIFF", size, page.nbytes * len(channels) + finished * math.prod(size), load, part
    )


def _channel_pages(tiff: Any) -> list[int]:
    """The pages of the first plane, in a microscope's file that keeps each channel on its own."""
    if (tiff.is_imagej or tiff.is_ome) and tiff.pages.first.ndim == 2:
        axes, shape = tiff.series[0].axes[:-2], tiff.series[0].shape[:-2]
        if (place := axes.find("C")) >= 0:
            return [number * math.prod(shape[place + 1 :]) for number in range(shape[place])]
    return [0]


def _require_whole(page: Any, file_bytes: int) -> None:
    """tifffile would fill what is missing with black."""
    ends = (
        start + count for start, count in zip(page.dataoffsets, page.databytecounts, strict=True)
    )
    if max(ends, default=math.inf) > file_bytes:
        raise OSError("the file is cut short")


def _picture(page: Any) -> Image.Image:
    separate, _, height, width, together = page.shaped
    values = page.asarray(squeeze=False, maxworkers=1)[:, 0]
    values = np.moveaxis(values, 0, 2).reshape(height, width, separate * together)
    own = 3 if page.photometric == RGB else 1
    has_alpha = values.shape[2] == own + 1 and any(kind in ALPHAS for kind in page.extrasamples)
    if own == 1 and values.shape[2] > 1 and not has_alpha:
        return levels.as_composite(values)
    return levels.as_picture(
        values[..., : own + has_alpha],
        has_alpha=has_alpha,
        inverted=page.photometric == WHITE_IS_ZERO,
        no_data=page.nodata if "GDAL_NODATA" in page.tags else None,
    )
