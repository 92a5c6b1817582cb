import itertools
import warnings

import numpy as np
import pytest
from scipy.stats import binomtest, hypergeom
from sklearn.base import clone
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

import picsift
from benchmarks.exact import exact
from picsift.engine.learning import bounds, pso
from picsift.engine.learning.thresholds import SEARCHES, Problem, Trial, chow, swarm

RNG = np.random.default_rng


def one_stage(seed, count=1500, classes=4, max_error=0.02):
    """Its confidence overstates some classes more than others."""
    rng = RNG(seed)
    predicted, confidence = rng.integers(classes, size=(1, count)), rng.random((1, count))
    wrong = rng.random(count) < (1 - confidence) ** 2 * (0.1 + predicted / classes)
    return Problem(
        Trial(predicted, confidence, wrong * 1.0, classes), max_error, np.array([0, 1.0])
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_exact_search_equals_trying_everything(seed):
    problem = one_stage(seed, count=24, classes=3, max_error=0.1)
    trial = problem.trial
    every = [[np.inf, *trial.confidence[trial.predicted == label]] for label in range(3)]
    least = min(problem.loss(np.array([bars])) for bars in itertools.product(*every))
    assert problem.loss(exact(problem, None)) == least


@pytest.mark.parametrize("seed", range(3))
def test_the_swarm_beats_chow_and_fumera_and_comes_near_the_optimum(seed):
    problem = one_stage(seed)
    losses = [problem.loss(search(problem, RNG(0))) for search in (*SEARCHES.values(), exact)]
    assert 1 > losses[0] >= losses[1] >= losses[2] >= losses[3] > losses[2] - 0.03
    assert losses[2] < losses[0] - 0.02


def test_tuned_jointly_a_sure_last_stage_lets_the_first_accept_more():
    (predicted, confidence, wrong, classes) = vars(one_stage(0).trial).values()
    both = Trial(*map(np.vstack, [[predicted] * 2, [confidence] * 2, [wrong, 0 * wrong]]), classes)
    problem = Problem(both, 0.02, np.array([1, 10, 30.0]))
    assert problem.loss(swarm(problem, RNG(0))) < 0.8 * problem.loss(chow(problem, RNG(0)))


def test_the_swarm_finds_the_bottom_of_a_bowl():
    best = pso.minimise(lambda x: ((x - 0.3) ** 2).sum(axis=1), np.ones((1, 8)), 200, RNG(0))
    assert best == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(("errors", "checked"), [(0, 59), (2, 124), (10, 30)])
def test_the_bounds_are_those_of_the_exact_tests(errors, checked):
    interval = binomtest(errors, checked, alternative="less").proportion_ci(0.95)
    assert bounds.clopper_pearson(errors, checked) == pytest.approx(interval.high)
    plausible = hypergeom.cdf(errors, 400, np.arange(401), checked) > 0.05
    assert bounds.among(errors, checked, 400) == np.flatnonzero(plausible)[-1] / 400
    assert bounds.among(errors, checked, checked) == errors / checked
    assert bounds.sample_size(0.05) == 59


def blobs(count):
    X, y = make_blobs(count, 8, centers=4, cluster_std=4, random_state=1)
    return X, np.array(list("abcd"))[y]


def stages():
    first = make_pipeline(FunctionTransformer(lambda X: X[:, :2]), LogisticRegression())
    return [first, LinearSVC()]


@pytest.mark.parametrize("search", SEARCHES)
def test_a_cascade_keeps_its_certified_error_on_new_rows(search):
    X, y = blobs(30_000)
    cascade = clone(picsift.RejectCascade(stages(), [2, 8], 0.02, search)).fit(X[:8000], y[:8000])
    routes, is_wrong = cascade.route(X[8000:]), cascade.predict(X[8000:]) != y[8000:]
    assert cascade.is_certified_
    assert is_wrong[routes >= 0].mean() < cascade.certified_error_ == 0.02
    assert cascade.shares_ == pytest.approx([(routes == n).mean() for n in range(2)], abs=0.04)
    assert min(cascade.shares_) > 0.05
    assert cascade.cost_ == pytest.approx(8 - 6 * cascade.shares_[0])
    later = X[8000:][routes != 0]
    assert (cascade.predict(later) == cascade.stages_[1].predict(later)).all()


def test_too_few_rows_are_said_with_how_many_it_takes():
    with pytest.warns(UserWarning, match=r"200 rows are too few .* needs about [\d,]{5,} rows"):
        cascade = picsift.RejectCascade(stages(), [2, 8], search="chow").fit(*blobs(200))
    assert not cascade.is_certified_
    assert cascade.certified_error_ > 0.05


def test_with_labels_that_are_noise_it_rejects_nearly_all():
    X, y = blobs(2000)
    with warnings.catch_warnings(action="ignore"):
        cascade = picsift.RejectCascade(stages(), [2, 8]).fit(X, RNG(0).permutation(y))
    assert (cascade.route(X) < 0).mean() > 0.9
    assert not cascade.is_certified_


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"costs": [1]}, "cost for each"),
        ({"max_error": 5}, "between 0 and 1"),
        ({"search": "x"}, "chow"),
    ],
)
def test_bad_settings_are_named(change, message):
    with pytest.raises(picsift.PicsiftError, match=message):
        picsift.RejectCascade(stages(), [2, 8]).set_params(**change).fit(*blobs(100))
