"""The one reader of tables that people type, or save from a spreadsheet."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC
from itertools import islice
from pathlib import Path

import charset_normalizer
from dateutil import parser

from picsift.engine.contents import Contents, StrPath, absolute
from picsift.errors import InputError

LARGEST_BYTES = 200_000_000
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251", "cp932"]
SEPARATORS = ",;\t|"
MOST_ABOVE_HEADER = 100
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # a fraction, or thousands
DAY_AND_MONTH = re.compile(r"(\d\d?)([./-])(\d\d?)\2\d\d")
DATE = re.compile(r"(?:\d+|[^\W\d]{3,})(?:[./, -]+(?:\d+|[^\W\d]{3,})){2}")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}([.,\s'])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


@dataclass(frozen=True)
class Table:
    source: str
    rows: Sequence[int]
    """Each one's number, as a spreadsheet shows it."""
    columns: dict[str, list[str]]

    def error(self, place: int, problem: str) -> InputError:
        return InputError(f"{self.source}, row {self.rows[place]}: {problem}")

    def pictures(self, contents: Contents, *columns: str) -> list[list[int]]:
        names = list(dict.fromkeys(name for column in columns for name in self.columns[column]))
        found = dict(zip(names, contents.pictures_named(names), strict=True))
        if unknown := {name for name, picture in found.items() if picture is None}:
            for place, cells in enumerate(zip(*(self.columns[c] for c in columns), strict=True)):
                for name in unknown.intersection(cells):
                    more = f", like {len(unknown) - 1:,} more" if len(unknown) > 1 else ""
                    raise self.error(
                        place,
                        f"'{name}' is not an indexed picture of {contents.folder}{more}. Give "
                        "full paths, or paths from that folder.",
                    )
        return [[found[name] or 0 for name in self.columns[column]] for column in columns]

    def numbers(self, column: str) -> list[float]:
        """NaN for a cell that is none. The decimal mark is a point or a comma."""
        cells = self.columns[column]
        grouped = [place for place, cell in enumerate(cells) if GROUPED.fullmatch(cell)]
        plain = [c for c in cells if not GROUPED.fullmatch(c) and not math.isnan(_number(c))]
        decimal_marks = {mark for cell in plain for mark in re.findall("[.,]", cell)[-1:]}
        if grouped and not decimal_marks and any(100 <= abs(_number(c)) < 1000 for c in plain):
            raise self.error(
                grouped[0],
                f"the {column} '{cells[grouped[0]]}' may be a fraction or thousands. Write the "
                "numbers without a mark for thousands, or with two or four decimals.",
            )
        values = [_number(cell) for cell in cells]
        for place in grouped if decimal_marks else ():
            values[place] *= 1 if cells[place][-4] in decimal_marks else 1000
        return values

    def seconds(self, column: str) -> list[float]:
        """Since 1970, and NaN for a cell that is no date."""
        cells = self.columns[column]
        short = {place: m for place, cell in enumerate(cells) if (m := DAY_AND_MONTH.match(cell))}
        is_day_first = any(int(m[1]) > 12 or m[2] == "." for m in short.values())
        if not is_day_first and all(int(m[3]) <= 12 for m in short.values()):
            for place in (place for place, m in short.items() if int(m[1]) != int(m[3])):
                raise self.error(
                    place,
                    f"'{cells[place]}' may start with the day or the month. Write 2024-05-17.",
                )
        return [_seconds(cell, is_day_first and n in short) for n, cell in enumerate(cells)]


def read_text(file: Path) -> str:
    try:
        with file.open("rb") as opened:
            content = opened.read(LARGEST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from error
    if len(content) > LARGEST_BYTES:
        raise InputError(f"{file} is over {LARGEST_BYTES // 10**6} MB. Give a smaller part of it.")
    readings = charset_normalizer.from_bytes(content, threshold=1, cp_isolation=ENCODINGS)
    text = max(
        readings, key=lambda one: one.encoding == "utf_8" and not content.isascii(), default=None
    )
    if text is None or "\0" in str(text):
        raise InputError(f"{file} is not text. Save it as CSV, best in UTF-8.")
    return str(text)


def read_table(file: StrPath, *needed: str) -> Table:
    """The header is the first row that has the `needed` columns, which also shows the separator."""
    text, nearest = read_text(absolute(file)), [""]
    try:
        for separator in SEPARATORS:
            rows = _rows(text, separator)
            for _, cells in islice(rows, MOST_ABOVE_HEADER):
                if set(needed) <= set(header := list(map(column_name, cells))):
                    return _table(str(file), header, list(rows))
                nearest = max(nearest, header, key=lambda h: (len({*h} & {*needed}), len(h)))
    except csv.Error as error:
        raise InputError(f"Cannot read {file} ({error}). Look for an unclosed quote.") from error
    found = f"has the columns {', '.join(nearest)[:200]}" if any(nearest) else "is empty"
    raise InputError(f"{file} {found}. It needs a header with {', '.join(needed)}.")


def column_name(cell: str) -> str:
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    for number, row in enumerate(reader, 1):
        if any(cells := [cell.strip() for cell in row]):
            yield number, cells


def _table(source: str, header: list[str], rows: list[tuple[int, list[str]]]) -> Table:
    named = {name: place for place, name in enumerate(header) if name}
    for name in (name for name in named if header.count(name) > 1):
        raise InputError(f"{source} has two columns called {name}. Rename one.")
    width = max(named.values()) + 1
    columns = {
        name: [cells[place] if place < len(cells) else "" for _, cells in rows]
        for name, place in named.items()
    }
    table = Table(source, [number for number, _ in rows], columns)
    for place in (place for place, (_, cells) in enumerate(rows) if any(cells[width:])):
        raise table.error(
            place, "it has more cells than the header. Put quotes around a value with a comma."
        )
    return table


def _number(cell: str) -> float:
    digits = unicodedata.normalize("NFKC", cell).replace("\N{MINUS SIGN}", "-")
    if (thousands := THOUSANDS.fullmatch(digits)) and not GROUPED.fullmatch(digits):
        digits = digits.replace(thousands[1], "")
    try:
        value = float(digits.replace(",", "."))
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


def _seconds(cell: str, is_day_first: bool) -> float:
    try:
        moment = parser.parse(cell if DATE.match(cell) else "", dayfirst=is_day_first)
    except (ValueError, OverflowError):
        return math.nan
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
