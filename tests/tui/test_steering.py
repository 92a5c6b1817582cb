"""Words, filters, the cut-off and exports in the app."""

import os

import picsift
from tests.pictures import PER_KIND, kinds_of
from tests.tui.driving import running


async def enter(user, text):
    await user.pilot.press(*text, "enter")
    await user.until(lambda: not user.app.screen.is_modal)
    await user.settle()


async def test_the_first_slash_asks_once_and_fills_in_behind(collection, tiny_model):
    async with running(collection) as user:
        await user.press("slash")
        await user.until(lambda: "nothing is downloaded" in user.text)
        await user.press("y")
        await user.until(lambda: user.app.bench.has_words)
        await enter(user, "stripes")
        await user.until(lambda: not user.app.bench.indexing)
        await user.press("slash")
        assert "drops the words" in user.text
        await enter(user, "checks")
        assert set(kinds_of(user.hits)) == {"checks"}
        assert "“checks”" in user.text
        await user.press("u")
        assert "“stripes”" in user.text


async def test_words_given_at_the_start_wait_for_the_index(collection, tiny_model):
    async with running(collection, text="discs") as user:
        await user.until(lambda: "Add search by words" in user.text)
        await user.press("y")
        await user.until(lambda: "can be used now" in user.text and not user.app.bench.indexing)
        await user.press("enter")
        assert set(kinds_of(user.hits)) == {"discs"}


async def test_the_size_is_stated_and_no_or_a_failed_download_changes_nothing(collection):
    async with running(collection) as user:
        page = user.hits
        await user.press("slash")
        assert "813 MB" in user.text
        await user.press("n", "slash", "y")
        await user.until(
            lambda: any("Could not download google" in n for n in user.app.bench.notes)
        )
        await user.press("escape")
        assert "no search by words" in user.text
        assert user.hits == page


async def test_words_start_a_search_and_bad_ones_stay_in_the_dialog(worded):
    async with running(worded, text="discs") as user:
        assert set(kinds_of(user.hits)) == {"discs"}
        await user.press("slash")
        await user.pilot.press(*"a not", "enter")
        await user.until(lambda: "after 'not'" in user.text)
        await user.press("ctrl+u")
        await enter(user, "")
        assert user.app.session.text is None


async def test_a_filter_turns_to_a_full_page_and_can_be_cleared(collection):
    async with running(collection) as user:
        await user.press("f")
        await user.pilot.press(*"zebra", "enter")
        await user.until(lambda: "No picture passes" in user.text)
        await user.press("ctrl+u")
        await enter(user, "CHECKS")
        assert kinds_of(user.hits) == ["checks"] * user.grid.arrangement.capacity
        await user.press("b")
        assert len(user.grid.source) == PER_KIND
        await user.press("f", "ctrl+r")
        await user.until(lambda: "page 3" in user.text)
        assert user.app.session.filter == picsift.Filter()


async def test_the_cutoff_is_drawn_moved_sharpened_and_exported(collection):
    session = collection.session(like=collection.folder / "discs/00.png")
    async with running(collection, session) as user:
        await user.press("a", "r", "t")
        assert f"cut-off after {PER_KIND}" in user.text
        assert "CUT-OFF" in user.text
        assert kinds_of(user.grid.source[user.grid.cursor - 1 : user.grid.cursor + 1])[0] == "discs"
        await user.press("right", "x")
        assert f"your cut-off after {PER_KIND + 2}" in user.text
        await user.press("e", "ctrl+t")
        await enter(user, "out/")
        assert len(os.listdir("out")) == PER_KIND + 2
        assert all(entry.is_symlink() for entry in os.scandir("out"))
        await user.press("u")
        assert f"· cut-off after {PER_KIND}" in user.text
        await user.press("d")
        await user.until(lambda: "near the cut-off" in user.text)
        assert len(set(kinds_of(user.hits))) > 1


async def test_it_says_when_more_pages_will_not_pay(collection):
    session = collection.session(like=collection.folder / "discs/00.png")
    async with running(collection, session) as user:
        assert "left" in user.text
        for _ in range(4):
            assert "unlikely to pay" not in user.text
            await user.mark("discs")
            await user.press("enter")
        assert "unlikely to pay" in user.text


async def test_keys_that_arrive_together_reach_the_dialog_that_the_first_one_opens(worded):
    async with running(worded) as user:
        await user.burst("y", "e", *"any.txt", "enter")
        await user.until(lambda: "Exported 1 file" in user.text)
        assert (os.path.exists("any.txt"), user.app.session.page_number) == (True, 1)
        await user.burst(*"/checks", "enter")
        await user.until(lambda: user.app.session.text == "checks")
        await user.settle()
        await user.burst(*"fdiscs", "enter")
        await user.until(lambda: user.app.session.filter == picsift.Filter(path="discs"))


async def test_the_cutoff_moves_to_the_cursor_though_that_picture_was_just_marked(collection):
    session = collection.session(like=collection.folder / "discs/00.png")
    async with running(collection, session) as user:
        await user.press("r", "t", "right", "right", "n", "x")
        assert session.cutoff().count == PER_KIND + 2
