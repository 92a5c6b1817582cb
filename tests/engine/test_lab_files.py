"""Files from microscopes, satellites and cameras."""

import io
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from picsift.engine.imaging.decode import decode
from picsift.errors import UnreadablePicture
from tests.pictures import SAMPLES, difference, write_dng

PHOTO = Image.open(SAMPLES / "houses/02.jpg").resize((200, 150))
RGB, GREY = np.asarray(PHOTO), np.asarray(PHOTO.convert("L"))


def through_tiff(values, **options):
    tifffile.imwrite("a.tif", values, **options)
    return decode(Path("a.tif"))


def correlation(first, second):
    return np.corrcoef(np.ravel(first), np.ravel(second))[0, 1]


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (RGB, {"compression": "lzw", "tile": (32, 32)}),
        (RGB.astype(np.uint16) * 257, {"compression": "zstd", "byteorder": ">"}),
        (RGB.astype(np.uint16) * 16, {"compression": "lzw", "predictor": True}),
        (RGB.astype(np.uint16) * 16, {"bigtiff": True}),
        (RGB.astype(np.float32) / 255, {}),
        (RGB.astype(np.float64) * 1e-9 - 3, {}),
        (np.moveaxis(RGB, 2, 0).astype(np.uint32) * 999, {"planarconfig": "separate"}),
        (np.dstack([RGB, 0 * GREY, GREY]), {"extrasamples": [0, 0]}),
    ],
    ids=["8", "16", "12", "bigtiff", "float", "tiny doubles", "planes", "extra bands"],
)
def test_deep_colour_keeps_its_colours(values, options):
    assert difference(through_tiff(values, photometric="rgb", **options).image, PHOTO) < 4


@pytest.mark.parametrize(
    ("values", "options"),
    [
        ((GREY.astype(np.int16) - 128).astype(np.int8), {}),
        (GREY.astype(np.int16) * 8 - 1000, {}),
        (GREY.astype(np.uint16) + 30_000, {}),
        (GREY.astype(np.uint32) * 2**24, {}),
        (GREY.astype(np.float16), {}),
        (~(GREY.astype(np.uint16) * 257), {"photometric": "miniswhite"}),
    ],
    ids=["int8", "int16", "narrow", "uint32", "half", "white is zero"],
)
def test_deep_grey_shows_its_content(values, options):
    assert difference(through_tiff(values, **options).image.convert("L"), GREY) < 3


def test_a_finished_16_bit_picture_is_not_stretched():
    soft = GREY // 2 + 60
    assert difference(through_tiff(soft.astype(np.uint16) * 257).image.convert("L"), soft) == 0


def test_a_declared_gap_does_not_hide_the_rest():
    values = GREY.astype(np.float32)
    values[:40] = -9999
    image = through_tiff(values, extratags=[(42113, "s", 0, "-9999")]).image
    assert correlation(np.asarray(image.convert("L"))[40:], GREY[40:]) > 0.99
    assert np.ptp(np.asarray(image)[40:]) > 240


@pytest.mark.parametrize("fill", [0, 7, np.nan])
def test_a_few_stars_show_and_a_blank_does_no_harm(fill):
    values = np.full((200, 200), fill, np.float32)
    assert np.ptp(through_tiff(values).image) == 0
    values[50, 50] = 900
    assert fill is np.nan or through_tiff(values).image.getpixel((50, 50)) == (255, 255, 255)


@pytest.mark.parametrize("count", [2, 3, 5, 30])
@pytest.mark.parametrize("kind", ["contig", "separate", "imagej", "ome"])
def test_every_channel_shows_however_faint(count, kind):
    channels = np.zeros((count, *GREY.shape), np.uint16)
    channels[0, :, :100] = GREY[:, :100].astype(np.uint16) * 200
    channels[-1, :, 100:] = GREY[:, 100:]
    if kind in ("imagej", "ome"):
        stack = np.stack([channels, 0 * channels])
        decoded = through_tiff(
            stack, metadata={"axes": "ZCYX"}, photometric="minisblack", **{kind: True}
        )
        assert f"{count} channels" in decoded.part
    else:
        values = np.moveaxis(channels, 0, 2) if kind == "contig" else channels
        decoded = through_tiff(values, photometric="minisblack", planarconfig=kind)
    brightest = np.asarray(decoded.image).max(axis=2)
    for half in (np.s_[:, :100], np.s_[:, 100:]):
        assert correlation(brightest[half], GREY[half]) > 0.95
        assert brightest[half].max() > 100


def test_the_first_page_stands_for_a_stack():
    decoded = through_tiff(np.stack([GREY, *[~GREY] * 4]))
    assert decoded.part == "page 1 of 5"
    assert difference(decoded.image.convert("L"), GREY) == 0


def test_a_half_copied_tiff_is_refused(tmp_path):
    through_tiff(GREY, rowsperstrip=8)
    (tmp_path / "a.tif").write_bytes((tmp_path / "a.tif").read_bytes()[:20_000])
    with pytest.raises(UnreadablePicture, match="cut short"):
        decode(tmp_path / "a.tif")


def test_a_tiff_past_the_budget_is_refused_from_its_header(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", shape=(40_000, 40_000), dtype=np.uint16)  # a sparse file
    with pytest.raises(UnreadablePicture, match=r"40000 x 40000 pixels need 4\.8 GB"):
        decode(tmp_path / "a.tif")


@pytest.mark.parametrize("has_alpha", [False, True])
def test_twelve_bits_in_a_colour_png_show(tmp_path, has_alpha):
    values = RGB.astype(np.uint16) * 16
    values = np.dstack([values, np.full(GREY.shape, 65535, np.uint16)]) if has_alpha else values
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(values))
    assert difference(decode(tmp_path / "a.png").image, PHOTO) < 4


@pytest.mark.parametrize("suffix", ["jpg", "tif"])
def test_print_colours_are_converted(tmp_path, suffix):
    PHOTO.convert("CMYK").save(tmp_path / f"a.{suffix}", quality=95 if suffix == "jpg" else None)
    assert difference(decode(tmp_path / f"a.{suffix}").image, PHOTO) < 4


def test_heic_is_read_upright_under_any_ending(tmp_path):
    pytest.importorskip("pillow_heif").register_heif_opener()
    exif = Image.Exif()
    exif[274] = 6
    PHOTO.transpose(Image.Transpose.ROTATE_90).save(
        tmp_path / "a.jpg", "HEIF", exif=exif.tobytes(), quality=90
    )
    assert difference(decode(tmp_path / "a.jpg").image, PHOTO) < 6


def test_raw_is_shown_by_its_preview_or_else_developed(tmp_path):
    pytest.importorskip("rawpy")
    other = Image.open(SAMPLES / "fruit/01.jpg")
    for preview, expected in ((None, PHOTO), (other, other)):
        write_dng(tmp_path / "a.DNG", PHOTO, preview)
        decoded = decode(tmp_path / "a.DNG")
        assert (decoded.width, decoded.height) == (800, 600)
        assert correlation(decoded.image, expected.resize(decoded.image.size)) > 0.9


def test_a_200_megapixel_photo_is_read_at_a_smaller_scale(tmp_path):
    strip = io.BytesIO()
    PHOTO.convert("L").resize((16320, 12240), Image.Resampling.NEAREST).save(strip, "JPEG")
    (tmp_path / "a.jpg").write_bytes(strip.getvalue())
    decoded = decode(tmp_path / "a.jpg", side=200)
    assert (decoded.width, decoded.height) == (16320, 12240)
    assert difference(decoded.image.convert("L"), GREY) < 8
