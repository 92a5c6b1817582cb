"""The file formats that picsift reads, and what it needs to read them."""

from importlib.util import find_spec
from typing import NamedTuple

from picsift.errors import UnreadablePicture

# Raise this when picsift learns to read more, and files that were skipped are tried again.
READERS_VERSION = 1


class Extra(NamedTuple):
    name: str
    module: str
    package: str

    def is_installed(self) -> bool:
        return find_spec(self.module) is not None

    def require(self) -> None:
        if not self.is_installed():
            raise UnreadablePicture(
                f"needs the extra picsift[{self.name}]: pip install {self.package}"
            )


HEIC = Extra("heic", "pillow_heif", "pillow-heif")
RAW = Extra("raw", "rawpy", "rawpy")

# The endings that mark a file as a picture. Its content decides how it is read, except for RAW.
FORMATS = {
    "JPEG": ".jpg .jpeg .jpe .jfif",
    "PNG": ".png",
    "TIFF": ".tif .tiff .btf",
    "WebP": ".webp",
    "AVIF": ".avif",
    "GIF": ".gif",
    "BMP": ".bmp",
    "JPEG 2000": ".jp2 .j2k .jpx .jpf",
    "PNM": ".pbm .pgm .ppm .pnm .pfm",
    "HEIC": ".heic .heif .hif",
    "camera RAW": ".3fr .arw .cr2 .cr3 .crw .dng .erf .iiq .nef .nrw .orf .pef .raf .rw2 .sr2 .srw",
}

SUFFIXES = tuple(" ".join(FORMATS.values()).split())


def means_to_read() -> str:
    """Changes when a file that could not be read might now be."""
    import PIL

    extras = [extra.name for extra in (HEIC, RAW) if extra.is_installed()]
    return " ".join([str(READERS_VERSION), PIL.__version__, *extras])
