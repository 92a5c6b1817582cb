from pathlib import Path

from tests.pictures import KINDS
from tests.tui.driving import running


async def label_page(user):
    await user.burst(*(str(KINDS.index(hit.path.parent.name) + 1) for hit in user.hits))


async def test_a_folder_is_labelled_reviewed_audited_and_exported(collection):
    async with running(collection, size=(120, 40)) as user:
        await user.press("o", "enter")
        await user.until(lambda: "Press n to name" in user.text)
        await user.press("1")
        assert "no class yet" in user.text
        await user.burst("c", *",".join(KINDS), "enter")
        await user.until(lambda: "3:checks" in user.text)
        await user.settle()
        await label_page(user)
        count = len(user.hits)
        assert f"{count} labelled" in user.text
        await user.press("u")
        await user.burst("n", *"[b]", "enter")
        await user.until(lambda: "✓ [b]" in user.text)
        await user.press("u", str(KINDS.index(user.hits[-1].path.parent.name) + 1), "enter")
        assert all(f"{hit.path.parent.name}?" in user.text for hit in user.hits)
        await user.press("a", "r")
        assert "estimated error" in user.text
        await user.press("enter")
        assert {hit.path.parent.name for hit in user.hits} == {"discs"}
        await user.press("v", "y", "escape", "escape", "t")
        assert not user.app.session.summary().yes
        while "confidence" not in user.text:
            await label_page(user)
            await user.press("enter")
        assert "checked were wrong" in user.text
        await user.press("escape", "e", "enter")
        await user.until(lambda: "Wrote 42 files" in user.text)
    assert len(collection.sorter().labels) == 2 * count
    assert "accepted" in Path("sorted.csv").read_text()
