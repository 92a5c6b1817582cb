import colorsys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from picsift.engine.features import BUILT_IN, builtin
from tests.pictures import draw


@given(st.integers(1, 200), st.integers(1, 200), st.integers(0, 255), st.integers(0, 255))
def test_any_picture_gets_unit_vectors_of_fixed_width(width, height, level, noise):
    pixels = level + np.random.default_rng(0).integers(0, noise + 1, (height, width, 3))
    vectors = builtin.describe(Image.fromarray(pixels.astype(np.uint8)))
    assert list(vectors) == list(BUILT_IN)
    assert [len(vector) for vector in vectors.values()] == [160, 108, 168, 96]
    assert np.allclose([np.linalg.norm(vector) for vector in vectors.values()], 1, atol=1e-5)


def test_haar_matches_the_wavelet_matrix():
    plane = np.random.default_rng(0).normal(size=(2, 2))
    matrix = np.array([[1, 1], [1, -1]]) / np.sqrt(2)
    assert np.allclose(builtin.haar(plane), (matrix @ plane @ matrix.T).ravel())
    large = np.random.default_rng(1).normal(size=(8, 8))
    assert np.linalg.norm(builtin.haar(large)) == pytest.approx(np.linalg.norm(large))
    assert builtin.haar(large)[0] == pytest.approx(8 * large.mean())


def test_the_cosine_of_colour_vectors_is_the_overlap_of_the_colours():
    red, blue = (Image.new("RGB", (96, 96), name) for name in ("red", "blue"))
    quarter_red = blue.copy()
    quarter_red.paste(red, (48, 48))
    assert builtin.colour(red) @ builtin.colour(blue) == 0
    assert builtin.colour(red) @ builtin.colour(quarter_red) == pytest.approx(0.25**0.5)


def test_each_twelfth_of_the_colour_wheel_has_its_own_bin():
    hues = [tuple(round(255 * c) for c in colorsys.hsv_to_rgb(n / 12, 1, 1)) for n in range(12)]
    assert len({builtin.colour(Image.new("RGB", (4, 4), hue)).argmax() for hue in hues}) == 12


def test_a_quarter_turn_changes_shape_but_not_colour_or_texture():
    upright = draw("stripes", 0).resize((96, 96))
    before, after = builtin.describe(upright), builtin.describe(upright.rotate(90))
    assert before["colour"] @ after["colour"] == pytest.approx(1)
    assert before["texture"] @ after["texture"] == pytest.approx(1)
    assert before["shape"] @ after["shape"] < 0.3


def test_texture_tells_patterns_of_the_same_greys_apart():
    y, x = np.mgrid[:96, :96]
    bars, spots = (Image.fromarray(p.astype(np.uint8) * 255) for p in (x // 4 % 2, (x + y) % 2))
    assert builtin.texture(bars) @ builtin.texture(spots) < 0.8
