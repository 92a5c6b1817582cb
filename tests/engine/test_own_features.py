import os
from pathlib import Path

import duckdb
import numpy as np
import pytest
from PIL import Image, PngImagePlugin

import picsift
from picsift.engine import vector_files
from picsift.engine.arrays import unit
from tests.pictures import WHOLE_STRATEGIES


def by_parity(collection):
    """What no picture shows: whether its number is odd, in a column a million times the quieter."""
    paths = [hit.path for hit in collection.browse()]
    noise = np.random.default_rng(0).normal(size=(len(paths), 2))
    odd = np.array([int(path.stem) % 2 for path in paths])
    return paths, np.column_stack([(odd + 0.02 * noise[:, 0]) / 1e3, odd * 1e-2, 1e3 * noise[:, 1]])


@pytest.mark.parametrize("strategy", WHOLE_STRATEGIES)
def test_every_strategy_searches_by_an_imported_feature(collection, strategy):
    assert collection.add_feature("parity", *by_parity(collection)) == 42
    like = collection.folder / "discs/01.png"
    collection.session(like=like, strategy=strategy, weights="parity", name="odd")
    assert {int(hit.path.stem) % 2 for hit in collection.session(name="odd").results(15)} == {1}


def test_it_joins_the_usual_blend_and_comes_back_as_it_went_in(collection):
    paths, vectors = by_parity(collection)
    session = collection.session(like=collection.folder / "discs/01.png")

    def odd_among_the_best():
        return sum(int(hit.path.stem) % 2 for hit in session.results(7))

    before = odd_among_the_best()
    collection.add_feature("parity", paths[:20], vectors[:20])
    assert odd_among_the_best() == before < 7
    collection.add_feature("parity", [p.relative_to(collection.folder) for p in paths], vectors)
    assert odd_among_the_best() == 7
    assert collection.vectors("parity")[0] == paths
    assert np.allclose(collection.vectors("parity")[1], unit(vectors))
    assert collection.status().features["parity"] == 42


def test_one_column_ranks_by_its_value(collection):
    paths, _ = by_parity(collection)
    collection.add_feature("size", paths, np.arange(42)[:, None])
    nearest = collection.session(like=paths[35], weights="size").results(5)
    assert {hit.path for hit in nearest} == set(paths[33:38])


@pytest.mark.parametrize(
    ("name", "paths", "vectors", "message"),
    [
        ("mine", ["discs/00.png"], np.ones((2, 3)), r"shape \(2, 3\), but 1 paths"),
        ("mine", ["discs/00.png"], np.ones(1), r"shape \(1,\)"),
        ("mine", ["discs/00.png"], [["a"]], "real numbers"),
        ("mine", ["discs/00.png"], np.ones((1, 9000)), "9,000 wide"),
        (
            "mine",
            ["discs/00.png", "discs/01.png"],
            [[1], [np.nan]],
            r"01.png \(row 2\) is given NaN",
        ),
        ("mine", ["discs/00.png", "gone.png"], [[1], [2]], r"gone.png \(row 2\) is not among"),
        ("mine", ["discs/00.png"] * 2, [[1], [2]], "listed twice"),
        ("visual", ["discs/00.png"], [[1]], "picsift's own"),
        ("a=b", ["discs/00.png"], [[1]], "Cannot call"),
    ],
)
def test_a_bad_import_names_its_fault_and_stores_nothing(collection, name, paths, vectors, message):
    with pytest.raises(picsift.PicsiftError, match=message):
        collection.add_feature(name, paths, vectors)
    assert "mine" not in collection.status().features


def test_vectors_are_replaced_only_when_forced(collection):
    collection.add_feature("mine", ["discs/00.png"], [[3, 4]])
    for vectors, message in (([[4, 3]], "--force"), ([[1, 2, 3]], "is 2 wide")):
        with pytest.raises(picsift.PicsiftError, match=message):
            collection.add_feature("mine", ["discs/00.png"], vectors)
    collection.add_feature("mine", ["discs/00.png"], [[4, 3]], force=True)
    assert np.allclose(collection.vectors("mine")[1], [[0.8, 0.6]])
    with pytest.raises(picsift.PicsiftError, match="has no vector of 'mine'"):
        collection.session(like=collection.folder / "discs/01.png", weights="mine").results()


def test_a_tagged_file_keeps_its_vector(folder):
    with picsift.Collection(folder) as collection:
        collection.index()
        collection.add_feature("mine", ["discs/00.png"], [[3, 4]])
        tags = PngImagePlugin.PngInfo()
        tags.add_text("Title", "new")
        Image.open(folder / "discs/00.png").save(folder / "discs/00.png", pnginfo=tags)
        assert collection.index().described == 1
        assert np.allclose(collection.vectors("mine")[1], [[0.6, 0.8]])


@pytest.mark.parametrize("name", ["a.npy", "a[1].parquet"])
def test_files_carry_vectors_out_and_in(collection, name):
    paths, vectors = collection.vectors("colour")
    vector_files.write(Path(name), collection.folder, paths, vectors, force=False)
    names, read = vector_files.read(Path(name))
    assert names == list(map(str, paths))
    assert np.array_equal(read, vectors)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_list_is_read_as_people_save_it(encoding):
    np.save("a.npy", np.ones((2, 3)))
    Path("a.txt").write_bytes('Files\r\npath\r\n"a, é.png" \r\n\r\nb.JPG\r\n'.encode(encoding))
    assert vector_files.read(Path("a.npy"))[0] == ["a, é.png", "b.JPG"]


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        ("SELECT 'a' AS \"Path\", 1 AS x, 2.5 AS y", [[1, 2.5]]),
        ("SELECT 'a' AS path, [1, NULL] AS x, NULL::INT AS y", [[1, np.nan, np.nan]]),
        ("SELECT 'a' AS file, [1] AS x", "needs 'path'"),
        ("SELECT 'a' AS path, 'b' AS label", "column 'label' holds no numbers"),
        ("FROM (VALUES ('a', [1]), ('b', [1, 2])) AS t(path, x)", "Row 2 of 'x' has 2"),
    ],
)
def test_parquet_of_other_shapes(rows, outcome):
    duckdb.sql(rows).write_parquet("a.parquet")
    if isinstance(outcome, str):
        with pytest.raises(picsift.PicsiftError, match=outcome):
            vector_files.read(Path("a.parquet"))
    else:
        assert np.array_equal(vector_files.read(Path("a.parquet"))[1], outcome, equal_nan=True)


@pytest.mark.parametrize("name", ["a.npy", "a.parquet"])
def test_a_damaged_or_missing_file_is_named(name):
    for content in (b"", b"nonsense", None):
        os.unlink(name) if content is None else Path(name).write_bytes(content)
        with pytest.raises(picsift.PicsiftError, match=name):
            vector_files.read(Path(name))


@pytest.mark.parametrize("file", ["out.npy", "out.parquet"])
def test_an_export_comes_back_whole_whatever_the_names_and_lengths(cli, folder, file):
    (folder / "discs/00.png").rename(folder / os.fsdecode(b"caf\xe9.png"))
    (folder / "discs/01.png").rename(folder / "two\nlines é.png")
    with picsift.Collection(folder) as collection:
        collection.index()
        paths = [hit.path for hit in collection.browse()]
        collection.add_feature("size", paths, np.arange(42)[:, None])
        cli("features", "export", folder, "size", "--to", file)
        cli("features", "import", folder, file, "--name", "again")
        again = dict(zip(*collection.vectors("again", as_given=True), strict=True))
        assert [again[path][0] for path in paths] == list(range(42))


def test_pictures_that_lack_the_chosen_feature_come_last_and_are_counted(collection, cli):
    paths, vectors = by_parity(collection)
    collection.add_feature("parity", paths[:10], vectors[:10])
    session = collection.session(like=paths[1], weights="parity")
    assert {hit.path for hit in session.results(10)} == set(paths[:10])
    assert [len(session.next_page()) for _ in range(5)] == [9, 12, 12, 8, 0]
    said = cli("search", collection.folder, "--like", paths[1], "--weights", "parity").stderr
    assert "'parity': 32 pictures" in said
