import shutil

from PIL import Image, ImageDraw

import picsift
from tests.pictures import SAMPLES


def test_exact_and_near_copies_are_told_apart_and_all_stay_findable(tmp_path):
    folder = shutil.copytree(SAMPLES / "houses", tmp_path / "houses").resolve()
    photo = Image.open(folder / "01.jpg")
    photo.save(folder / "again.jpg", quality=40)
    photo.resize((photo.width // 2, photo.height // 2)).save(folder / "a half.png")
    photo.resize((photo.width * 2, photo.height * 2)).save(folder / "double.webp")
    shutil.copy(folder / "02.jpg", folder / "copy.jpg")
    ImageDraw.Draw(photo).circle((photo.width // 2, photo.height // 2), 5, "magenta", "black", 3)
    photo.save(folder / "visitor.png")
    for name, colour in (("white", "white"), ("black", "black"), ("red", "red"), ("blue", "blue")):
        Image.new("RGB", (60, 40), colour).save(folder / f"{name}.png")
    with picsift.Collection(folder) as collection:
        collection.index()
        found = collection.duplicates()
        assert found.exact == [[folder / "02.jpg", folder / "copy.jpg"]]
        names = ["double.webp", "01.jpg", "again.jpg", "a half.png"]
        assert found.near == [[folder / name for name in names]]
        shown = [hit.path for hit in collection.session(page_size=99).next_page()]
        assert sorted(shown) == sorted(set(folder.iterdir()) - {folder / "copy.jpg"})
        shutil.rmtree(collection.library.directory / "cache")
        assert collection.duplicates() == found


def test_pages_of_text_in_one_layout_are_not_copies(tmp_path):
    (tmp_path / "scans").mkdir()
    for number in range(6):
        page = Image.new("L", (600, 800), 255)
        for line in range(25):
            text = f"{(number + 2) ** (90 + line)}"[:40]
            ImageDraw.Draw(page).text((40, 30 + 30 * line), text, 0, font_size=22)
        page.save(tmp_path / f"scans/{number}.png")
    with picsift.Collection("scans") as collection:
        assert collection.duplicates().near == []  # before anything is indexed
        collection.index()
        assert collection.duplicates().near == []


def test_a_link_is_no_copy_of_its_own_target(tmp_path):
    (folder := tmp_path / "few").mkdir()
    for name in ("01.jpg", "02.jpg"):
        shutil.copy(SAMPLES / "birds" / name, folder / f"real {name}")
        (folder / f"alias {name}").symlink_to(f"real {name}")
    shutil.copy(folder / "real 02.jpg", folder / "twin.jpg")
    with picsift.Collection(folder) as collection:
        collection.index()
        assert collection.duplicates().exact == [[folder / "real 02.jpg", folder / "twin.jpg"]]
