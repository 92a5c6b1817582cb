"""Many pictures on one numbered sheet."""

import math
from collections.abc import Iterable
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from picsift.engine.export.selection import Selection
from picsift.engine.viewing import outlined, preview
from picsift.errors import InputError

TILE_WIDTH, LARGEST_WIDTH, MOST_TILES = 256, 8000, 10_000
PAPER, INK = "#202020", "white"


def write(file: Path, selection: Selection) -> None:
    """The numbers are the lines of the same export as a list."""
    count = len(selection.rows)
    if count > MOST_TILES:
        raise InputError(
            f"A contact sheet holds up to {MOST_TILES:,} pictures, not {count:,}. Export to .html."
        )
    thumbnails = selection.library.thumbnails
    pictures = (
        outlined(preview(thumbnails, hit), hit.box, TILE_WIDTH)
        for hit, _ in selection.with_progress()
    )
    columns = max(math.ceil(math.sqrt(count)), 1)
    contact_sheet(pictures, max(count, 1), columns).save(file, "PNG", compress_level=1)


def contact_sheet(
    pictures: Iterable[Image.Image | None], count: int, columns: int, first: int = 1
) -> Image.Image:
    """The pictures are numbered from `first`. A missing one leaves its number and a gap."""
    tile_width = min(TILE_WIDTH, LARGEST_WIDTH // columns)
    tile_height, margin = tile_width * 3 // 4, tile_width // 32
    step_x, step_y = tile_width + margin, tile_height + margin
    rows = math.ceil(count / columns)
    sheet = Image.new("RGB", (columns * step_x + margin, rows * step_y + margin), PAPER)
    pen = ImageDraw.Draw(sheet)
    pen.font = ImageFont.load_default(max(tile_width // 9, 12))
    for place, picture in enumerate(pictures):
        x, y = margin + place % columns * step_x, margin + place // columns * step_y
        if picture:
            scale = min(tile_width / picture.width, tile_height / picture.height)
            width, height = (max(round(edge * scale), 1) for edge in picture.size)
            corner = x + (tile_width - width) // 2, y + (tile_height - height) // 2
            sheet.paste(picture.resize((width, height)), corner)
        pen.text((x + 4, y), str(first + place), INK, stroke_width=2, stroke_fill=PAPER)
    return sheet
