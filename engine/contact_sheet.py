"""Many pictures on one numbered sheet."""

import math
from collections.abc import Sequence

from PIL import Image, ImageDraw

TILE_WIDTH, TILE_HEIGHT, MARGIN = 256, 192, 8
PAPER, INK = "#202020", "white"


def contact_sheet(pictures: Sequence[Image.Image | None], columns: int, first: int) -> Image.Image:
    """The pictures are numbered from `first`. A missing one leaves its number and a gap."""
    step_x, step_y = TILE_WIDTH + MARGIN, TILE_HEIGHT + MARGIN
    rows = math.ceil(len(pictures) / columns)
    sheet = Image.new("RGB", (columns * step_x + MARGIN, rows * step_y + MARGIN), PAPER)
    pen = ImageDraw.Draw(sheet)
    for place, picture in enumerate(pictures):
        x, y = MARGIN + place % columns * step_x, MARGIN + place // columns * step_y
        if picture:
            scale = min(TILE_WIDTH / picture.width, TILE_HEIGHT / picture.height)
            width, height = (max(round(edge * scale), 1) for edge in picture.size)
            corner = x + (TILE_WIDTH - width) // 2, y + (TILE_HEIGHT - height) // 2
            sheet.paste(picture.resize((width, height)), corner)
        pen.text(
            (x + 4, y), str(first + place), INK, font_size=30, stroke_width=3, stroke_fill=PAPER
        )
    return sheet
