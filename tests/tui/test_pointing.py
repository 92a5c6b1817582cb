import shutil

import picsift
from tests.tui.driving import running


async def test_a_region_is_chosen_by_keys_and_searched_for(scenes):
    async with running(scenes) as user:
        await user.press("b", "v", "x", *["left"] * 6, *["up"] * 4, "shift+right")
        await user.press("enter")
        await user.until(lambda: "page 2" in user.text)
        assert user.app.session.strategy == "regions"
        assert user.app.session.results(1)[0].box == (0, 0.125, 0.3125, 0.375)
        assert user.hits[0].path.parent.name == "with"
        assert all(hit.box for hit in user.hits)


async def test_a_dragged_region_starts_the_indexing_of_regions(scenes_once, model):
    shutil.copytree(scenes_once / "pictures/with", "few")
    with picsift.Collection("few") as few:
        few.index()
        async with running(few) as user:
            await user.press("v", "x", "escape")
            await user.pilot.mouse_down(offset=(25, 3))
            await user.pilot.mouse_up(offset=(39, 11))
            await user.press("enter")
            await user.until(lambda: "page 2" in user.text and not user.app.bench.indexing)
            await user.until(lambda: few.status().features["regions"] == 10)
            left, top, right, bottom = user.app.session.results(1)[0].box
            assert 0.1 < left < 0.2 < 0.45 < right < 0.55
            assert 0.05 < top < 0.2 < 0.45 < bottom < 0.55
