import numpy as np
import pytest
from PIL import Image, ImageCms, ImageDraw, ImageOps, features

from picsift.engine.imaging.decode import decode
from picsift.errors import UnreadablePicture
from tests.pictures import SAMPLES, difference


@pytest.fixture
def photo():
    return Image.open(SAMPLES / "houses/02.jpg").resize((200, 150))


@pytest.mark.parametrize(
    "suffix", ["jpg", "png", "tif", "webp", "avif", "gif", "bmp", "jp2", "ppm"]
)
def test_each_format_gives_the_picture(photo, tmp_path, suffix):
    if suffix == "avif" and "avif" not in features.get_supported():
        pytest.skip("this Pillow has no AVIF")
    photo.save(tmp_path / f"a.{suffix}")
    assert difference(decode(tmp_path / f"a.{suffix}").image, photo) < 5


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied_as_pillow_would(photo, tmp_path, suffix, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    photo.save(tmp_path / f"a.{suffix}", exif=exif)
    photo.info["exif"] = exif.tobytes()
    expected, decoded = ImageOps.exif_transpose(photo), decode(tmp_path / f"a.{suffix}")
    assert (decoded.width, decoded.height) == expected.size
    assert difference(decoded.image, expected) < 5


@pytest.mark.parametrize(
    "deepen",
    [
        lambda grey: grey.astype(np.uint16) * 257,
        lambda grey: (grey.astype(np.uint16) * 256).astype(">u2"),
        lambda grey: grey.astype(np.uint16) * 14 + 300,
        lambda grey: grey.astype(np.int32) * 1000 - 70_000,
        lambda grey: grey.astype(np.float32) / 255,
    ],
    ids=["16-bit", "big-endian", "12-bit", "signed", "float"],
)
def test_deep_pictures_show_their_content(photo, tmp_path, deepen):
    grey = photo.convert("L")
    Image.fromarray(deepen(np.asarray(grey))).save(tmp_path / "a.tif")
    shown = np.asarray(decode(tmp_path / "a.tif").image.convert("L"))
    assert np.corrcoef(shown.ravel(), np.ravel(grey))[0, 1] > 0.999
    assert np.ptp(shown) > 200


def test_a_hot_pixel_and_a_nan_do_not_hide_the_rest(photo, tmp_path):
    values = np.array(photo.convert("L"), np.float32)
    values[0, :3] = 1e9, np.nan, -np.inf
    Image.fromarray(values).save(tmp_path / "a.tif")
    assert difference(decode(tmp_path / "a.tif").image.convert("L"), photo.convert("L")) < 3


@pytest.mark.parametrize("ink", ["black", "white"])
def test_a_drawing_on_transparency_stays_visible(tmp_path, ink):
    art = Image.new("RGBA", (64, 64))
    ImageDraw.Draw(art).rectangle((16, 16, 48, 48), ink)
    art.save(tmp_path / "a.png")
    grey = decode(tmp_path / "a.png").image.convert("L")
    assert abs(grey.getpixel((0, 0)) - grey.getpixel((32, 32))) > 150


def test_a_colour_profile_is_applied_and_a_damaged_one_ignored(tmp_path):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"....").replace(b"bXYZ", b"rXYZ").replace(b"....", b"bXYZ")
    for profile, expected in ((swapped, "blue"), (b"junk", "red")):
        Image.new("RGB", (8, 8), "red").save(tmp_path / "a.png", icc_profile=profile)
        assert difference(decode(tmp_path / "a.png").image, Image.new("RGB", (8, 8), expected)) < 2


def test_large_pictures_shrink_and_keep_their_shape(photo, tmp_path):
    photo.resize((4000, 1000)).save(tmp_path / "wide.jpg")
    photo.resize((4000, 1)).save(tmp_path / "line.png")
    wide = decode(tmp_path / "wide.jpg")
    assert (wide.image.size, wide.width, wide.height) == ((384, 96), 4000, 1000)
    assert decode(tmp_path / "line.png").image.size == (384, 1)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "not a picture"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n", "not a picture"),
        ((SAMPLES / "birds/01.jpg").read_bytes()[:5000], "damaged"),
        (b"P6 50000 50000 255\n", "too large: 50000 x 50000"),
    ],
    ids=["empty", "html", "postscript", "cut short", "huge"],
)
def test_what_cannot_be_read_gives_its_reason(tmp_path, content, reason):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(UnreadablePicture, match=reason):
        decode(tmp_path / "a.jpg")
