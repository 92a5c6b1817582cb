import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import TruncatedSVD
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel

from picsift.engine.arrays import largest, locate, quantise, unit
from picsift.engine.learning import kernel
from picsift.engine.learning.blend import Blend
from picsift.engine.learning.spread import representatives
from picsift.engine.learning.whitening import SHRINKAGE, Whitening


def vectors(count, width, seed=0):
    return unit(
        np.random.default_rng(seed).normal(size=(count, width)) * np.geomspace(1, 0.2, width)
    )


@given(st.lists(st.integers(0, 5), max_size=30), st.integers(0, 35))
def test_largest_is_the_head_of_a_stable_sort(values, count):
    expected = sorted(range(len(values)), key=lambda place: -values[place])[:count]
    assert largest(np.array(values, np.float32), count).tolist() == expected


@given(st.sets(st.integers(-9, 9)), st.lists(st.integers(-12, 12)))
def test_locate_agrees_with_list_index(present, wanted):
    ordered = sorted(present)
    expected = [ordered.index(value) if value in present else -1 for value in wanted]
    assert locate(np.array(ordered, np.int64), wanted).tolist() == expected


@given(st.integers(2, 400), st.integers(0, 99))
def test_one_byte_a_component_keeps_the_direction(width, seed):
    original = vectors(5, width, seed)
    assert (unit(quantise(original)) * original).sum(axis=1).min() > 0.999


def test_ridge_regression_agrees_with_scikit_learn(monkeypatch):
    monkeypatch.setattr(kernel, "CELLS_AT_ONCE", 1)  # so that the pool takes several chunks
    train, pool = vectors(20, 16), quantise(vectors(200, 16, seed=1))
    rng = np.random.default_rng(0)
    targets, trust = rng.random(20, np.float32), rng.uniform(0.3, 1, 20)

    def gaussian(left, right):
        return (rbf_kernel(left, right, gamma=1) - np.exp(-2)) / (1 - np.exp(-2))

    theirs = KernelRidge(alpha=0.1, kernel="precomputed").fit(
        gaussian(train, train), targets, trust
    )
    ours = kernel.fit_ridge(train, targets, 0.1 / trust)
    assert np.allclose(ours(pool), theirs.predict(gaussian(unit(pool), train)), atol=1e-4)


@pytest.mark.parametrize("count", [12, 300], ids=["fewer than wide", "more than wide"])
def test_whitening_agrees_with_a_singular_value_decomposition(count):
    data = vectors(count, 24)
    whitening = Whitening.fit(data, dimensions=6, power=0.25)
    svd = TruncatedSVD(6, algorithm="arpack", random_state=0)
    centred = data - whitening.mean
    floor = SHRINKAGE * np.square(centred).sum() / 24
    theirs = unit(svd.fit_transform(centred) / (svd.singular_values_**2 + floor) ** 0.25)
    ours = whitening(data)
    assert np.allclose(ours @ ours.T, theirs @ theirs.T, atol=0.001)


@given(st.integers(1, 6), st.booleans())
def test_a_blend_of_very_few_or_equal_pictures_is_finite(count, all_equal):
    features = {"a": vectors(count, 8), "b": vectors(count, 5, seed=1)}
    if all_equal:
        features = {name: np.repeat(rows[:1], count, axis=0) for name, rows in features.items()}
    blended = Blend.fit(features, {"a": 1, "b": 0.5})(features)
    assert np.allclose(np.linalg.norm(blended, axis=1), 1, atol=1e-4)


def test_a_blend_follows_its_weights_and_survives_storage():
    features = {"a": vectors(200, 8), "b": vectors(200, 8, seed=1)}
    blend = Blend.fit(features, {"a": 1, "b": 0.1})
    likeness = (blend(features) @ blend(features).T).ravel()
    agreement = {n: np.corrcoef(likeness, (f @ f.T).ravel())[0, 1] for n, f in features.items()}
    assert agreement["a"] > 0.8 > 0.3 > agreement["b"]
    assert np.array_equal(
        Blend.from_arrays(blend.to_arrays(), blend.weights)(features), blend(features)
    )


def test_representatives_come_one_from_each_group_that_is_not_taken():
    groups = np.repeat(np.arange(5), [50, 30, 10, 5, 5])
    crowd = unit(np.eye(8)[groups] + 0.05 * np.random.default_rng(0).normal(size=(100, 8)))
    assert sorted(groups[representatives(crowd, crowd, crowd[:0], 5)]) == [0, 1, 2, 3, 4]
    assert sorted(groups[representatives(crowd, crowd, crowd[:1], 4)]) == [1, 2, 3, 4]
