import re

from tests.tui.driving import running


async def test_evolve_shows_generations_origins_and_their_stars(collection):
    async with running(collection, strategy="evolve") as user:
        for _ in range(2):
            await user.mark("discs")
            await user.press("enter")
        assert "generation 3" in user.text
        assert "suggested · " in user.text
        assert "kept · " in user.text
        assert re.search(r"Stars by generation [▃▄▅][▇█] ", user.text)


async def test_motives_show_what_is_favoured_and_the_memory_can_be_reset(collection):
    like = collection.folder / "discs/00.png"
    collection.session(like=sorted(collection.folder.glob("discs/*")))
    async with running(collection, collection.session(like=like, strategy="motives")) as user:
        await user.press("y")
        assert re.search(r"Favoured: .*remembered \d", user.text)
        assert all(f"{hit.reason} · " in user.text and hit.reason for hit in user.hits)
        await user.pilot.press("ctrl+p", *"reset the")
        await user.until(lambda: "teach no others" in user.text)
        await user.press("enter")
        await user.until(lambda: "Forgot 2 sessions" in user.text)
        await user.press("enter")
        assert "Favoured: overall" in user.text
        assert not re.search(r"remembered \d", user.text)
