"""What only a large folder gets, on a small one with the limits lowered."""

import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import picsift
from picsift.engine import cases, choosing, row_cache, shortlist, space
from picsift.engine.arrays import largest, locate, quantise, unit
from picsift.engine.features import RECIPES
from picsift.engine.learning.table import Table, scales_of
from picsift.store import vectors
from picsift.store.records import PictureRecord
from tests.pictures import WHOLE_STRATEGIES, draw, kinds_of, write_kinds


@pytest.fixture
def large(tmp_path, monkeypatch):
    for module in (cases, choosing, row_cache, shortlist):
        monkeypatch.setattr(module, "LARGE", 40)
    monkeypatch.setattr(space, "SAMPLE", 70)
    for name, value in {"KEPT": 20, "AT_RANDOM": 2}.items():
        monkeypatch.setattr(shortlist, name, value)
    with picsift.Collection(write_kinds(tmp_path / "many", 50)) as collection:
        collection.index()
        yield collection


def test_a_table_reads_like_its_array_and_scans_its_body_and_its_tail(monkeypatch):
    monkeypatch.setattr("picsift.engine.learning.table.ROWS_AT_ONCE", 7)
    rng = np.random.default_rng(0)
    codes, slots = quantise(rng.normal(size=(50, 64))), rng.permutation(50)[:45].astype(np.int32)
    table = Table(slots, codes[:40], codes[40:], scales_of(codes))
    assert np.array_equal(table[:], codes[slots])
    assert np.array_equal(table.select(np.array([7, 3]))[np.array([1])], codes[slots[[3]]])
    direction, bonuses = 3 * unit(codes[45]), rng.normal(size=45).astype(np.float32)
    plain = unit(codes[slots]) @ direction
    assert table.project(direction) == pytest.approx(plain, abs=1e-5)
    assert np.array_equal(table.best(direction, 99), np.argsort(-plain))
    assert np.array_equal(table.best(direction, 5, bonuses), np.argsort(-plain - bonuses)[:5])


def test_a_direction_that_turns_finds_its_best_rows_with_fewer_full_scans(monkeypatch):
    rng, scans, scan = np.random.default_rng(0), [], Table._scan
    codes, slots = quantise(rng.normal(size=(9000, 32))), rng.permutation(9000)[:8000]
    table = Table(slots, codes[:8500], codes[8500:], scales_of(codes))
    monkeypatch.setattr(Table, "_scan", lambda *given: scans.append(1) or scan(*given))
    direction, found = unit(rng.normal(size=32)), []
    for _ in range(30):
        direction = unit(direction + 0.06 * rng.normal(size=32))
        best = np.argsort(-unit(codes[slots]) @ direction)[:5]
        found += np.isin(best, table.best(direction, 20)).tolist()
    assert np.mean(found) >= 0.99
    assert 2 <= len(scans) <= 10


@given(st.lists(st.integers(0, 9), max_size=200), st.integers(0, 12))
def test_the_largest_are_those_of_a_stable_sort(values, count):
    scores = np.array(values, np.float32)
    assert np.array_equal(largest(scores, count), np.argsort(-scores, kind="stable")[:count])


def test_a_library_that_can_keep_no_cache_still_searches(large, library):
    like = large.folder / "discs/00.png"
    expected = large.session(like=like, save=False).results(9)
    shutil.rmtree(library / "cache/matrices")
    (library / "cache/matrices").touch()
    with picsift.Collection(large.folder) as again:
        assert again.session(like=like, save=False).results(9) == expected


def test_a_matrix_made_beside_an_indexer_is_kept_and_built_on(large, library):
    shutil.rmtree(library / "cache/matrices")

    def commit(_):
        large.library.catalog.add([], [])

    space.load_space(large.library, large.folder, space.Lens(), commit)
    [block] = library.glob("cache/matrices/*.npy")
    space.load_space(large.library, large.folder, space.Lens(), commit)
    assert list(library.glob("cache/matrices/*.npy")) == [block]


@pytest.mark.parametrize("strategy", WHOLE_STRATEGIES)
def test_shortlisted_pages_follow_the_marks_and_still_reach_every_picture(large, strategy):
    search = large.session(like=large.folder / "discs/00.png", strategy=strategy)
    seen = search.next_page()
    assert kinds_of(seen).count("discs") >= 10
    while page := search.next_page(pass_over=True):
        seen += page
    assert len({hit.path for hit in seen}) == len(seen) == 149


def test_a_shortlist_gives_the_exact_best_within_a_filter_too(large):
    for filter in (None, picsift.Filter(exclude="1")):
        search = large.session(like=large.folder / "discs/00.png", filter=filter, save=False)
        assert [hit.path for hit in search.results(6)] == [hit.path for hit in search.ranking()[:6]]
    low, high = large.session(like=large.folder / "discs/00.png").cutoff(rough=True).left
    assert low <= 49 <= high


def test_one_new_file_goes_to_the_tail_and_a_lost_block_is_made_again(large, library):
    [block] = library.glob("cache/matrices/*.npy")
    draw("discs", 500).save(large.folder / "new.png")
    (large.folder / "discs/01.png").unlink()

    def results():
        with picsift.Collection(large.folder) as again:
            again.index()
            return again.session(like=large.folder / "discs/00.png", save=False).results()

    found = results()
    assert list(library.glob("cache/matrices/*.npy")) == [block]
    assert "new.png" in [hit.path.name for hit in found[:50]]
    block.write_bytes(b"")
    assert {hit.path for hit in results()[:50]} == {hit.path for hit in found[:50]}


def test_a_picture_that_gains_a_feature_gets_a_new_row_and_the_rest_stay(large, library):
    def row_of(path):
        search = large.session(weights="colour,text", save=False)
        [picture] = large._contents.pictures_at([path])
        known = search._space()
        return known.codes[locate(known.pictures, [picture])], list(library.rglob("*weighted*.npy"))

    def give_text(pictures):
        codes = [{RECIPES["text"]: quantise(rng.normal(size=8))} for _ in pictures]
        records = (
            PictureRecord(p, 1, 1, None, b"", c) for p, c in zip(pictures, codes, strict=True)
        )
        large.library.catalog.add([], list(records))

    rng, hits = np.random.default_rng(0), sorted(large.browse(), key=lambda hit: hit.picture)
    give_text([hit.picture for hit in hits[:-2]])
    (before, blocks), (other, _) = row_of(hits[-1].path), row_of(hits[-2].path)
    draw("discs", 500).save(large.folder / "new.png")
    large.index()
    give_text([hits[-1].picture])
    after, blocks_now = row_of(hits[-1].path)
    assert blocks_now == blocks != []
    assert not np.array_equal(after, before)
    assert np.array_equal(row_of(hits[-2].path)[0], other)


def test_vectors_are_read_whole_from_many_stretches(large, monkeypatch):
    catalog, recipes = large.library.catalog, [RECIPES["shape"], RECIPES["colour"]]
    pictures = catalog.pictures(large.folder)[::2]
    plain = {recipe: catalog.vectors(recipe, pictures).codes for recipe in recipes}
    monkeypatch.setattr(vectors, "STRETCH", 70)
    moved = vectors.Batch(pictures, [vectors.Span(0, 9, 1000)])
    for batch in (vectors.Batch(pictures), moved, *catalog.batches(recipes, pictures, 30)):
        for recipe, (found, codes) in catalog.several(recipes, batch).items():
            assert np.array_equal(found, batch.pictures)
            assert np.array_equal(codes, plain[recipe][locate(pictures, found)])
