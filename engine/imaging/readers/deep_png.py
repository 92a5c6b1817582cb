"""PNGs with several 16-bit channels, by imagecodecs.

Pillow keeps only the high byte of those, which leaves a 12-bit picture nearly black.
"""

from dataclasses import replace
from typing import BinaryIO

from picsift.engine.imaging import levels
from picsift.engine.imaging.readers import pillow
from picsift.engine.imaging.source import Pixels, Source

DEPTH_AND_KINDS = (b"\x10\x02", b"\x10\x04", b"\x10\x06")  # colour; grey and alpha; both


def claims(head: bytes) -> bool:
    return head.startswith(b"\x89PNG") and head[24:26] in DEPTH_AND_KINDS


def open_source(file: BinaryIO, side: int) -> Source:
    source = pillow.open_source(file, side)

    def load() -> Pixels:
        import imagecodecs

        shallow = source.load()  # for its profile and tags
        file.seek(0)
        values = imagecodecs.png_decode(file.read())
        return shallow._replace(image=levels.as_picture(values, has_alpha=values.shape[2] != 3))

    return replace(source, load=load, memory=20 * source.size[0] * source.size[1])
