import numpy as np
import pytest
from PIL import ExifTags, Image

import picsift
from tests.tui.driving import running


@pytest.fixture
def photo(tmp_path):
    """Red on the left, and on the right stripes too fine for any thumbnail."""
    pixels = np.zeros((1200, 2000, 3), np.uint8)
    pixels[:, :1000, 0] = pixels[:, 1000::2] = 255
    exif = Image.Exif()
    exif.update({ExifTags.Base.Make: "Acme", ExifTags.Base.Model: "[b]One\x1b"})
    exif[ExifTags.IFD.Exif] = {ExifTags.Base.DateTimeOriginal: "2020:03:04 05:06:07"}
    (tmp_path / "one").mkdir()
    Image.fromarray(pixels).save(tmp_path / "one/photo.png", exif=exif)
    with picsift.Collection(tmp_path / "one") as collection:
        collection.index()
        yield collection


def in_view(user):
    return np.asarray(user.app.screen.pixels(user.hits[0], user.grid.arrangement.room_pixels))


async def test_details_zoom_and_pan_come_from_the_original(photo):
    async with running(photo, size=(100, 30)) as user:
        await user.press("v")
        for detail in ("2000 x 1200", "PNG", "taken 2020-03-04 05:06", r"Acme [b]One\x1b"):
            assert detail in user.text
        await user.press("plus", "plus", "l", "l", "l")
        assert "zoom 4x" in user.text
        assert set(np.unique(in_view(user)[..., 1])) == {0, 255}
        await user.press(*"hhhhhh")
        assert (in_view(user) == (255, 0, 0)).all()
        await user.press("0")
        assert "zoom" not in user.text


async def test_a_file_that_has_changed_is_not_shown_as_the_old_picture(photo):
    async with running(photo) as user:
        await user.until(lambda: not user.app.bench.indexing)
        Image.new("RGB", (9, 9)).save(photo.folder / "photo.png")
        await user.press("v")
        assert "Only the thumbnail: the file has changed" in user.text


async def test_stepping_and_rating_carry_back_to_the_tiles(collection):
    async with running(collection) as user:
        page = user.hits
        await user.press("v", "l", "y", "enter", "enter", "backspace")
        assert user.hits == [page[2]]
        await user.press("escape")
        assert (user.grid.cursor, user.ratings[:3]) == (2, [None, 5, None])


async def test_stepping_goes_on_past_the_screenful_of_a_list(collection):
    async with running(collection) as user:
        await user.press("b", "j", "l", "l", "v", "l", "escape")
        assert "by path 7-12" in user.text
        assert user.grid.current.path == collection.folder / "checks/06.png"
