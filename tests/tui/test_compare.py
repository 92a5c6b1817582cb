import re

from tests.tui.driving import running


async def test_pairs_are_judged_undone_and_then_searched_by(collection):
    async with running(collection) as user:
        await user.press("p")
        await user.burst(*"[b]", "enter")
        await user.until(lambda: "weights [b]" in user.text)
        for _ in range(11):
            pair = user.hits
            await user.press("5" if pair[0].path.parent == pair[1].path.parent else "1")
        assert "11 pairs" in user.text
        assert re.search(r"colour +[█▓░]+ +\d+% \d+-\d+", user.text)
        await user.press("enter", "u")
        assert user.hits == pair
        assert [one.pairs for one in collection.weights()] == [10]
        await user.press("escape")
        assert user.app.session.weights == "[b]"
        await user.press("p", "enter")
        await user.until(lambda: "10 pairs" in user.text)
        await user.press("escape")
        await user.pilot.press("ctrl+p", *"delete w")
        await user.until(lambda: "With their pairs" in user.text)
        await user.press("enter")
        await user.until(lambda: "delete for good" in user.text)
        await user.burst(*"[b]", "enter")
        await user.until(lambda: "Deleted '[b]'" in user.text)
        assert (collection.weights(), user.app.session.weights) == ([], None)
