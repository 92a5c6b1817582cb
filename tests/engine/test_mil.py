import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.svm import SVC

import picsift
from picsift.engine.arrays import unit
from picsift.engine.learning.mil import cells, concept
from picsift.engine.learning.mil.bags import Bags
from picsift.engine.learning.mil.density import Prototypes, climb, distinct, log_density
from picsift.engine.learning.mil.mapping import BagMapping
from picsift.engine.learning.mil.roughset import reduct
from picsift.engine.learning.mil.tsvm import fit_svm, fit_tsvm

CONCEPTS = np.array([[2.5, -2.5], [-2.5, 2.5]])


def planted(count=60, classes=2, seed=0):
    """Class 0 is noise. The others hold one instance whose first two columns are a concept's."""
    rng, labels = np.random.default_rng(seed), np.arange(count) % classes
    bags = [rng.normal(size=(rng.integers(2, 7), 4)) for _ in labels]
    for bag, label in zip(bags, labels, strict=True):
        if label:
            bag[0, :2] = CONCEPTS[label - 1] + rng.normal(0, 0.1, 2)
    return bags, labels


def test_the_density_is_the_noisy_or_product_and_its_gradient_the_numerical_one():
    bags, labels = planted(8)
    point = np.random.default_rng(1).uniform(0.3, 0.9, (2, 1, 4))

    def density(centre, scale):
        misses = np.array(
            [(1 - np.exp(-((scale * (b - centre)) ** 2).sum(1))).prod() for b in bags]
        )
        return np.log(np.where(labels, 1 - misses, misses)).sum()

    value, gradient = log_density(Prototypes(*point), Bags.of(bags), labels == 1)
    assert value[0] == pytest.approx(density(*point))
    nudges = 1e-6 * np.eye(8).reshape(8, 2, 1, 4)
    numerical = [(density(*point + nudge) - density(*point - nudge)) / 2e-6 for nudge in nudges]
    assert np.ravel(gradient) == pytest.approx(numerical, rel=1e-4)


def test_a_far_point_has_a_finite_density_that_leads_back():
    bags, labels = planted(8)
    far = Prototypes(np.full((1, 4), 100, np.float32), np.ones((1, 4), np.float32))
    value, gradient = log_density(far, Bags.of(bags), labels == 1)
    assert np.isfinite(value).all()
    assert (gradient.centres < 0).all()


def test_the_best_optimum_is_the_planted_concept_with_its_own_columns_scaled_up():
    bags, labels = planted()
    starts = np.vstack(bags[1:20:2])
    [(points, values)] = climb(
        Prototypes(starts, 0 * starts + 0.5), Bags.of(bags), labels == 1, [60]
    )
    kept = distinct(points, values, apart=0.1, count=99)
    assert len(kept) < len(starts) / 2
    assert points.centres[kept[0], :2] == pytest.approx(CONCEPTS[0], abs=0.2)
    assert points.scales[kept[0], :2].min() > 3 * points.scales[kept[0], 2:].max()


def test_a_bag_maps_to_its_nearest_instance_under_each_prototypes_scales():
    points = Prototypes(np.array([[0.0, 0], [4, 4]]), np.array([[1.0, 0], [1, 2]]))
    bags = Bags.of([np.array([[1.0, 9], [4, 3]]), np.array([[3.0, 4]])])
    assert -np.log(BagMapping(points, np.ones(2))(bags)) == pytest.approx(
        np.array([[1, 4], [9, 1]])
    )


def test_only_transduction_puts_the_line_in_the_gap():
    along = np.linspace(-2, 2, 40)
    unlabelled = np.vstack([np.column_stack([along, 0 * along + side]) for side in (1, -1)])
    rows = np.vstack([[[-0.7, 1], [0.7, -1]], unlabelled])
    known = [True, False]
    costs = np.full(2, 9)
    kernel, truth = rows @ rows.T, np.arange(80) < 40
    plain = fit_svm(kernel[:2, :2], np.array(known), costs)(kernel[2:, :2])
    assert plain == pytest.approx(
        SVC(kernel="linear", C=9).fit(rows[:2], known).decision_function(unlabelled)
    )
    assert ((plain > 0) == truth).mean() < 0.9
    machine = fit_tsvm(kernel, np.array(known), costs, share=0.5, unlabelled_cost=1)
    assert ((machine(kernel[2:]) > 0) == truth).all()
    assert machine.swaps


def test_a_reduct_keeps_what_is_needed_and_drops_copies_and_constants():
    first, second = np.random.default_rng(0).integers(2, size=(2, 40))
    table = np.column_stack([0 * first, first, 5 * first + 1, second]).astype(float)
    assert sorted(reduct(table, first != second, 0.15)) == [1, 3]
    assert len(reduct(table[:, :1], first != second, 0.15)) == 1


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("reduce", [False, True])
def test_the_classifier_finds_planted_concepts(classes, reduce):
    (bags, labels), (others, truth) = planted(60, classes), planted(90, classes, seed=1)
    names, stages = np.array(["none", "one", "two"]), []
    model = picsift.DDTSVM(reduce).fit(bags, names[labels], others, progress=stages.append)
    assert model.score(others, names[truth]) > 0.9
    assert (len(model.prototypes_) < model.n_prototypes_found_ / 2) == reduce
    assert model.decision_function(others).shape == ((90,) if classes == 2 else (90, 3))
    assert stages[-1].done == stages[-1].total
    assert not len(model.predict([]))


def test_it_clones_cross_validates_and_ignores_units():
    bags, labels = planted(40)
    assert cross_val_score(picsift.DDTSVM(), bags, labels, cv=2).mean() > 0.8
    assert (
        GridSearchCV(picsift.DDTSVM(), {"C": [1e-6, 10]}, cv=2).fit(bags, labels).best_score_ > 0.8
    )
    model, scaled = picsift.DDTSVM(C=3), [np.insert(1e4 * bag + 7, 0, 5, axis=1) for bag in bags]
    assert (clone(model).fit(scaled, labels).predict(scaled) == labels).all()


@pytest.mark.parametrize(
    ("bags", "labels", "message"),
    [
        ([[[1, 2]], []], [0, 1], "Bag 1 is empty"),
        ([[[1, 2]], [[1, np.nan]]], [0, 1], "Bag 1 holds NaN"),
        ([[[1, 2]], [[1, 2, 3]]], [0, 1], "Bag 1 has the width 3, and others 2"),
        ([[[1, 2]], [[1, 2], [3]]], [0, 1], "Bag 1 is not rows of numbers"),
        ([[[1, 2]], [[3, 4]]], [1, 1], "only one class"),
        ([], [], "at least two classes"),
        ([[[1, 2]], [[3, 4]]], [1], "2 bags"),
        ([[[1, 2]], [[3, 4]]], [1, np.nan], "no NaN"),
    ],
)
def test_bad_bags_are_named(bags, labels, message):
    with pytest.raises(picsift.PicsiftError, match=message):
        picsift.DDTSVM().fit(bags, labels)


def test_identical_and_single_bags_still_fit():
    assert picsift.DDTSVM(True).fit([[[1]], [[1]]], [0, 1], [[[1]]]).predict([[[1]]])[0] in (0, 1)
    assert list(picsift.DDTSVM().fit([[[0]], [[5]]], [0, 1]).predict([[[4]], [[1]]])) == [1, 0]


def test_the_scan_of_packed_cells_equals_plain_cosines_of_their_windows():
    rng = np.random.default_rng(0)
    grids = unit(rng.normal(size=(70, 64, 384)) + rng.normal(size=384))
    codes = np.array([cells.pack(grid) for grid in grids])
    assert (unit(cells.unpack(codes)) * grids).sum(axis=2).min() > 0.9
    whitening, places = cells.fit_whitening(codes), np.append(rng.permutation(70), -1)
    regions = cells.Regions([cells.as_rows(codes, whitening)], whitening, places)
    corner = cells.unpack(codes)[places[0]].reshape(8, 8, -1)[6:, :2].mean(axis=(0, 1))
    direction = whitening(corner[None])[0]
    best, windows = regions.match(direction)
    assert cells.BOXES[windows[0]] == (0, 0.75, 0.25, 1)
    assert best[:-1] == pytest.approx((regions.vectors() @ direction).max(axis=1)[:-1], abs=0.01)
    assert best[-1] == cells.NO_MATCH


def test_the_concept_is_what_the_liked_share_and_the_others_lack():
    rng = np.random.default_rng(0)
    (thing, sky), bags = unit(rng.normal(size=(2, 64))), unit(rng.normal(size=(25, 10, 64)))
    bags[:, 0], bags[:5, 1] = sky, unit(thing + 0.7 * bags[:5, 1])
    assert concept.prototype(bags[:5], bags[5:]) @ thing > 0.9
