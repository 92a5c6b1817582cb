import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from picsift import PicsiftError
from picsift.engine.user_tables import Table, read_table

CLEAN = "path,level\ncafé/a 1.png,4.5\nb.png,2\n"


def read(tmp_path, content):
    (tmp_path / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(tmp_path / "t.csv", "path", "level")


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        "Rocks, by grain\n\n PATH ;Level;;\n;;\ncafé/a 1.png;4,5;;\n\nb.png;2\n",
        'sep=,\n"Level", "Path"\n"4,5", "café/a 1.png"\n2, b.png',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, content):
    table = read(tmp_path, content)
    assert table.columns["path"] == ["café/a 1.png", "b.png"]
    assert table.numbers("level") == [4.5, 2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("file;level\na;1\n", "has the columns file, level. It needs a header with path, level"),
        ("title\n\npath,level\na.png,4,5\n", "row 4: it has more cells"),
        ("path,level,Level\n", "two columns called level"),
        ("path;level\na;900\nb;1,200\n", "row 3: .* a fraction or thousands"),
        (b"PK\x03\x04\x14\0\0\0\x08\0\xff\xfe\x81", "not text|needs a header"),
    ],
)
def test_what_is_unclear_is_named(tmp_path, content, message):
    with pytest.raises(PicsiftError, match=message):
        read(tmp_path, content).numbers("level")


def numbers(*cells):
    return Table("", range(len(cells)), {"n": list(cells)}).numbers("n")


def test_a_column_shows_what_its_marks_mean():
    assert numbers("4,833", "5") == [4.833, 5]
    assert numbers("1,200", "3.5", "1 000 000") == [1200, 3.5, 1e6]
    assert all(map(math.isnan, numbers("high", "", "inf", "nan", "1,2,3")))


@given(st.integers(-(10**9), 10**9), st.sampled_from([",.", ".,", " ,"]))
def test_numbers_read_back_in_any_style(cents, marks):
    text = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert numbers(text) == [cents / 100]


@pytest.mark.parametrize(
    "cells",
    [
        ["1970-01-02", "1970-01-13T00:00"],
        ["02/01/1970", "13/01/1970"],
        ["1/2/1970", "1/13/1970"],
        ["2 Jan 1970", "January 13, 1970"],
    ],
)
def test_a_column_shows_the_order_of_its_dates(cells):
    assert Table("", [1, 2], {"day": cells}).seconds("day") == [86400, 12 * 86400]
    with pytest.raises(PicsiftError, match=r"row 2: .* the day or the month"):
        Table("", [1, 2], {"day": ["1/1/1970", "1/2/1970"]}).seconds("day")
