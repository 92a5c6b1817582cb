"""Drawing results into the shell's scrollback, with term-image."""

import shutil
import sys
import warnings
from collections.abc import Sequence
from importlib.util import find_spec

import click

import picsift
from picsift.errors import InputError
from picsift.wording import printable

TILE_COLUMNS = 26
ROWS_A_SHEET = 2
QUERY_SECONDS = 2.0  # term-image's own tenth of a second is too short for ssh


def require() -> None:
    if not sys.stdout.isatty():
        raise InputError("--show draws on a terminal, and stdout is not one. Leave it out.")
    if not find_spec("term_image"):
        raise InputError("--show needs the extra picsift[inline]: pip install term-image")


def show(collection: "picsift.Collection", hits: Sequence["picsift.Hit"]) -> None:
    """A few rows at a time, since a sheet taller than the terminal would be shrunk to fit it."""
    from picsift.engine.export.sheet import contact_sheet
    from picsift.engine.viewing import outlined, preview

    with warnings.catch_warnings(action="ignore"):
        import term_image
        from term_image.image import AutoImage

    term_image.set_query_timeout(QUERY_SECONDS)
    columns = max(shutil.get_terminal_size().columns // TILE_COLUMNS, 1)
    for start in range(0, len(hits), columns * ROWS_A_SHEET):
        some = hits[start : start + columns * ROWS_A_SHEET]
        pictures = [outlined(preview(collection.library.thumbnails, hit), hit.box) for hit in some]
        AutoImage(contact_sheet(pictures, len(some), columns, start + 1)).draw(
            h_align="left", pad_height=1
        )
    for number, hit in enumerate(hits, 1):
        click.echo(f"{number:>3}  {printable(hit.path)}")
