"""What a file says about its picture."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from PIL import ExifTags, Image

from picsift.engine.imaging.decode import opened

Tag = ExifTags.Base


@dataclass(frozen=True)
class Details:
    format: str
    pages: int
    file_bytes: int
    modified: datetime
    taken: datetime | None
    camera: str


def details(path: Path) -> Details:
    with opened(path) as source:
        status = path.stat()
        is_photo = source.format == "MPO"  # a JPEG with a preview or depth map attached
        return Details(
            format="JPEG" if is_photo else source.format or "",
            taken=_taken(source),
            camera=_camera(source),
            pages=1 if is_photo else getattr(source, "n_frames", 1),
            file_bytes=status.st_size,
            modified=datetime.fromtimestamp(status.st_mtime),
        )


def _taken(source: Image.Image) -> datetime | None:
    with suppress(Exception):  # absent, damaged, or all zeros
        text = source.getexif().get_ifd(ExifTags.IFD.Exif)[Tag.DateTimeOriginal]
        return datetime.strptime(text[:19], "%Y:%m:%d %H:%M:%S")
    return None


def _camera(source: Image.Image) -> str:
    with suppress(Exception):
        tags = source.getexif()
        make, model = (tags.get(tag, "").strip("\0 ") for tag in (Tag.Make, Tag.Model))
        repeats_make = model.lower().startswith(make.lower().partition(" ")[0])
        return str(model if repeats_make else f"{make} {model}").strip()
    return ""
