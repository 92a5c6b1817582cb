"""Brings the terminal from the last frame to the next, sending only what differs.

Widgets do not draw pictures. They fill a picture's cells with its token, and the painter sends the
picture when it finds all of those cells uncovered and any of them changed. So a picture crosses the
wire once, however often Textual repaints, and a key costs only the cells that it changes.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from rich.cells import split_graphemes
from rich.color import ColorSystem
from rich.style import Style
from textual.geometry import Offset
from textual.strip import Strip

from picsift.tui.graphics.base import DRAWINGS, is_token

Cells = list[tuple[str, str]]
"""A row as (text, colour codes). The second half of a wide character has no text."""


class Painter:
    def __init__(self, colours: ColorSystem) -> None:
        self._colours = colours
        self._rows: dict[int, tuple[Strip, Cells]] = {}
        self._teardowns: dict[str, str] = {}

    def forget(self) -> None:
        """The terminal may no longer show the last frame, so the next is sent whole."""
        self._rows.clear()

    def paint(self, frame: Sequence[Strip]) -> str:
        output = [self._release(token) for token in list(self._teardowns) if token not in DRAWINGS]
        disturbed: dict[str, None] = {}
        for y, strip in enumerate(frame):
            old_strip, old = self._rows.get(y, (None, []))
            if strip != old_strip:
                cells = self._cells(strip)
                changed = _changes(old, cells)
                output.append(_write(cells, changed, y))
                disturbed |= {cells[x][0]: None for x in changed if is_token(cells[x][0])}
                self._rows[y] = strip, cells
        return "".join(output + self._pictures(disturbed, len(frame)))

    def release_all(self) -> str:
        """What frees the pictures that the terminal holds for us."""
        return "".join(map(self._release, list(self._teardowns)))

    def _release(self, token: str) -> str:
        return self._teardowns.pop(token)

    def _pictures(self, tokens: dict[str, None], height: int) -> list[str]:
        if not tokens:
            return []
        corners: dict[str, Offset] = {}
        uncovered: Counter[str] = Counter()
        for y in range(height):
            for x, (text, _) in enumerate(self._rows[y][1]):
                if text in tokens:
                    uncovered[text] += 1
                    corners.setdefault(text, Offset(x, y))
        output = []
        for token, (x, y) in corners.items():
            drawing = DRAWINGS.get(token)
            if drawing and uncovered[token] == drawing.size.area:
                if token not in self._teardowns:
                    self._teardowns[token] = drawing.teardown
                    output.append(drawing.setup)
                output += [_move(x, y + n) + row for n, row in enumerate(drawing.rows)]
                output.append("\x1b[m")
        return output

    def _cells(self, strip: Strip) -> Cells:
        cells: Cells = []
        for text, style, _ in strip:
            codes = _codes(style, self._colours) if style else ""
            if text.isascii() or is_token(min(text)):
                cells += [(character, codes) for character in text]
            else:
                for start, end, width in split_graphemes(text)[0]:
                    cells += [(text[start:end], codes), ("", codes)][:width]
        return cells


@lru_cache(maxsize=4096)
def _codes(style: Style, colours: ColorSystem) -> str:
    return Strip.render_ansi(style, colours)


def _changes(old: Cells, new: Cells) -> list[int]:
    """A picture's cells stay as they are when only their colours change, as under a dialog."""
    if len(old) != len(new):
        return list(range(len(new)))
    pairs = enumerate(zip(old, new, strict=True))
    return [
        x for x, (was, now) in pairs if was != now and not (was[0] == now[0] and is_token(now[0]))
    ]


def _move(x: int, y: int) -> str:
    return f"\x1b[{y + 1};{x + 1}H"


def _write(cells: Cells, changed: Sequence[int], y: int) -> str:
    output, cursor, pen = [], -1, None
    for x in changed:
        text, codes = cells[x]
        if not text:
            continue
        if x != cursor:
            output.append(_move(x, y))
        if codes != pen:
            output.append(f"\x1b[0;{codes}m" if codes else "\x1b[m")
        output.append(" " if is_token(text) else text)
        is_wide = x + 1 < len(cells) and not cells[x + 1][0]
        cursor, pen = -1 if is_wide else x + 1, codes  # terminals differ on how far those move it
    return "".join(output)
