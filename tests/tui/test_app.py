import threading

from textual import events

import picsift
from tests.pictures import KINDS, PER_KIND, draw, kinds_of
from tests.tui.driving import running


async def test_from_an_unindexed_folder_to_an_exported_list(folder, tmp_path):
    with picsift.Collection(folder) as collection:
        async with running(collection) as user:
            await user.until(lambda: not user.app.bench.indexing)
            assert set(kinds_of(user.hits)) == set(KINDS)
            wanted = await user.mark("stripes")
            await user.press("enter")
            assert set(kinds_of(user.hits)) == {"stripes"}
            wanted += [hit.path for hit in user.hits]
            await user.press("a")
            assert f"page 2 · {len(wanted)} found" in user.text
            await user.press("e", "enter")
            assert f"Exported {len(wanted)} files" in user.text
    assert (tmp_path / "search-1.txt").read_text().splitlines() == list(map(str, wanted))


async def test_it_is_usable_while_indexing_goes_on(folder, tmp_path, monkeypatch):
    may_finish = threading.Event()
    late = (folder / "checks").rename(tmp_path / "late")
    with picsift.Collection(folder) as collection:
        index = collection.index
        index()
        late.rename(folder / "checks")

        def stalled_index(text, jobs, progress):
            def stall(report):
                progress(report)
                if report.stage.startswith("Indexing"):
                    may_finish.wait(60)

            return index(jobs=jobs, progress=stall)

        monkeypatch.setattr(collection, "index", stalled_index)
        async with running(collection) as user:
            await user.until(lambda: "Indexing" in user.text)
            await user.press("y", "enter")
            assert "page 2 · 1 found" in user.text
            assert "Indexing" in user.text
            may_finish.set()
            await user.until(lambda: not user.app.bench.indexing)
            await user.press("b")
            assert f"of {len(KINDS) * PER_KIND} seen" in user.text


async def test_each_rating_key_shows_on_its_tile_and_is_stored(collection):
    async with running(collection) as user:
        await user.press("y", "l", "n", "l", "3", "j", "space", "h", "space", "space", "left", "4")
        assert user.ratings == [5, 1, 3, 4, None, 5]
        assert user.text.count("✓ YES") == 2
        assert user.text.count("✗ NO") == 1
        stored = collection.session(name="search-1", save=False)
        assert [stored.rating(hit) for hit in user.hits] == user.ratings
        await user.press("a")
        assert user.ratings == [5, 1, 3, 4, 5, 5]


async def test_undo_takes_back_an_enter_and_then_the_marks(collection):
    async with running(collection) as user:
        first = [hit.path for hit in user.hits]
        await user.press("l", "y", "enter", "u")
        assert [hit.path for hit in user.hits] == first
        assert user.ratings[1] == 5
        await user.press("u")
        assert (user.ratings[1], user.grid.cursor) == (None, 1)
        await user.press("u")
        assert "nothing to undo" in user.text


async def test_keys_typed_before_a_page_is_drawn_do_not_act_on_it(collection):
    async with running(collection) as user:
        async with user.app.bench.turn:  # as if the next page were slow to come
            for key in ("y", "enter", "enter", "n"):
                user.app.post_message(events.Key(key, None))
            await user.pilot.pause(0.05)
        await user.settle()
        assert "page 2 · 1 found" in user.text
        assert collection.sessions()[0].no == 0


async def test_more_like_this(collection):
    async with running(collection) as user:
        [kind] = kinds_of(user.hits[:1])
        await user.press("m")
        assert set(kinds_of(user.hits)) == {kind}
        assert "1 found" in user.text


async def test_results_can_be_paged_and_rated(collection):
    session = collection.session(like=[collection.folder / "discs/00.png"])
    ranked = [hit.path for hit in session.results(12)]
    async with running(collection, session) as user:
        await user.press("r")
        assert [hit.path for hit in user.hits] == ranked[:6]
        await user.press("enter")
        assert [hit.path for hit in user.hits] == ranked[6:]
        assert "results 7-12" in user.text
        await user.press("backspace", "l", "n", "escape")
        assert user.ratings[0] == 1


async def test_the_next_start_offers_to_resume(collection):
    async with running(collection) as user:
        await user.press("y", "enter", "n")
        page = [hit.path for hit in user.hits]
    async with running(collection) as user:
        assert "1 found, 2 pages" in user.text
        await user.press("enter")
        assert [hit.path for hit in user.hits] == page
        assert user.ratings[0] == 1
        await user.press("s", "n")
        assert "page 1 · 0 found" in user.text
    assert [info.name for info in collection.sessions()] == ["search-1"]


async def test_a_used_up_folder_says_so(collection):
    async with running(collection, size=(200, 60)) as user:
        await user.until(lambda: not user.app.bench.indexing)
        await user.press(*["enter"] * 3)
        assert "You have seen every picture" in user.text


async def test_help_lists_the_keys_and_how_to_get_the_model(collection):
    async with running(collection, size=(100, 40)) as user:
        await user.until(lambda: "No picture model" in user.text)
        await user.press("question_mark")
        assert "Undo a mark" in user.text
        assert "Could not download" in user.text
        await user.press("escape")
        assert "Undo a mark" not in user.text


async def test_export_asks_before_it_replaces_a_file(collection, tmp_path):
    (tmp_path / "search-1.txt").write_text("mine")
    async with running(collection) as user:
        await user.press("e")
        assert "Nothing is marked" in user.text
        await user.press("y", "e", "enter", "enter")
        await user.until(lambda: "already exists" in user.text)
        assert (tmp_path / "search-1.txt").read_text() == "mine"
        await user.press("ctrl+r")
        await user.until(lambda: "Exported 1 file" in user.text)
        assert (tmp_path / "search-1.txt").read_text() == f"{user.hits[0].path}\n"


async def test_names_are_shown_as_text(tmp_path):
    folder = tmp_path / "[red]x"
    folder.mkdir()
    draw("discs", 0).save(folder / "[b]\x1b[2J.png")
    with picsift.Collection(folder) as collection:
        async with running(collection) as user:
            assert r"[b]\x1b[2J.png" in user.text
            assert "[red]x" in user.text


async def test_the_mouse_moves_and_marks(collection):
    async with running(collection) as user:
        await user.pilot.click(offset=(70, 15))
        assert user.grid.cursor == 5
        await user.pilot.double_click(offset=(40, 5))
        await user.settle()
        assert user.ratings == [None, 5, None, None, None, None]


async def test_a_page_that_no_longer_fits_is_shown_in_parts(collection):
    async with running(collection, size=(156, 45)) as user:
        page = user.hits
        await user.pilot.resize_terminal(80, 24)
        await user.settle()
        assert user.hits == page[:6]
        await user.press("enter")
        assert user.hits == page[6:]
        assert "page 1 (7-12 of 12)" in user.text
        await user.press("enter")
        assert "page 2 · 0 found · 18 of" in user.text


async def test_tiles_grow_and_shrink_within_limits(collection):
    async with running(collection) as user:
        await user.press("b", "minus")
        assert len(user.hits) == 8
        await user.press(*["plus"] * 4)
        assert len(user.hits) == 1
        assert "no bigger" in user.text


async def test_browsing_goes_by_path_and_can_start_a_search(collection):
    async with running(collection) as user:
        await user.press("b")
        assert [hit.path for hit in user.hits] == sorted(collection.folder.glob("*/*"))[:6]
        await user.press("j", "j")
        assert "by path 7-12" in user.text
        await user.press("end", "m")
        assert "page 2 · 1 found" in user.text
        assert set(kinds_of(user.hits)) == {"stripes"}


async def test_the_palette_runs_keys_and_changes_the_strategy(collection):
    async with running(collection) as user:
        for words, outcome in (("svm", "search-1 · svm"), ("browse", "by path")):
            await user.pilot.press("ctrl+p", *words)
            await user.until(lambda: "Key: b" in user.text or "Draw a line" in user.text)
            await user.press("enter")
            await user.until(lambda: outcome in user.text)  # noqa: B023
        assert collection.sessions()[0].strategy == "svm"


async def test_searches_are_renamed_and_deleted_in_the_app(collection):
    collection.session(name="stale")
    async with running(collection) as user:
        await user.press("s", "r")
        await user.pilot.press(*"stale", "enter")
        await user.until(lambda: "already a session" in user.text)
        await user.pilot.press("ctrl+u", *"new", "enter")
        await user.until(lambda: "new (open)" in user.text)
        await user.press("j", "d")
        await user.pilot.press(*"yes", "enter")
        await user.until(lambda: "stale" not in user.text)
        await user.press("escape")
        assert "pictures · new" in user.text
    assert [info.name for info in collection.sessions()] == ["new"]


async def test_more_like_this_gives_back_what_never_fitted_on_the_screen(collection):
    async with running(collection, size=(156, 45)) as user:
        await user.press("y")
    async with running(collection, collection.session(name="search-1")) as user:
        await user.press("m")
        assert "page 2 · 1 found" in user.text
        assert user.app.session.summary().seen == 12


async def test_a_page_whose_files_are_gone_is_no_dead_end(folder):
    with picsift.Collection(folder) as collection:
        collection.index()
        session = collection.session(page_size=6)
        for hit in session.next_page():
            hit.path.unlink()
        session.next_page()
        collection.index()
        async with running(collection, session) as user:
            await user.press("u")
            assert "are gone" in user.text
            await user.press("enter")
            assert len(user.hits) == 6
