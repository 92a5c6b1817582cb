"""The contract that every strategy keeps."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from picsift.engine.arrays import quantise, unit
from picsift.engine.strategies import STRATEGIES, svm
from picsift.engine.strategies.base import Feedback, Pool

GROUPS = np.repeat(np.arange(4), 15)
CODES = quantise(unit(np.eye(16)[GROUPS] + 0.15 * np.random.default_rng(0).normal(size=(60, 16))))
NOTHING = np.zeros(len(CODES), np.float32)
POOL = Pool(CODES, NOTHING, NOTHING, lambda: {"half": np.eye(16, 8, dtype=np.float32)})

each_strategy = pytest.mark.parametrize("strategy", STRATEGIES.values(), ids=STRATEGIES)
any_ratings = st.dictionaries(st.integers(0, 59), st.integers(1, 5), max_size=60)


def feedback(ratings, pool=POOL):
    rows, stars = np.array(list(ratings), np.int64), np.array(list(ratings.values()), np.int64)
    trust, reasons = np.ones(len(stars), np.float32), np.full(len(stars), "half")
    return Feedback(pool[rows], stars, trust, 0 * stars, reasons, pool.hunches.any())


def page(strategy, ratings, count=8, seed=0):
    unseen = np.delete(np.arange(len(POOL)), list(ratings))
    return strategy.pick(POOL, feedback(ratings), unseen, count, np.random.default_rng(seed))


@each_strategy
@given(ratings=any_ratings, count=st.integers(1, 70))
def test_a_page_is_full_unseen_best_first_and_repeatable(strategy, ratings, count):
    rows, scores, _ = page(strategy, ratings, count)
    assert len(set(rows)) == len(rows) == min(count, len(POOL) - len(ratings))
    assert not set(rows) & set(ratings)
    assert np.all(np.diff(scores) <= 0)
    assert np.array_equal(rows, page(strategy, ratings, count)[0])


@each_strategy
@given(ratings=any_ratings)
def test_every_row_gets_a_score_from_0_to_1(strategy, ratings):
    scores = strategy.score(POOL, feedback(ratings))
    assert scores.shape == (len(POOL),)
    assert np.all((scores >= 0) & (scores <= 1))


@each_strategy
def test_with_no_ratings_a_page_shows_every_kind(strategy):
    assert set(GROUPS[page(strategy, {}, count=4)[0]]) == {0, 1, 2, 3}
    assert set(page(strategy, {}, seed=1)[0]) != set(page(strategy, {}, seed=2)[0])


@each_strategy
@pytest.mark.parametrize("ratings", [{15: 5}, {15: 5, 0: 1, 30: 2}], ids=["only yes", "both"])
def test_a_page_follows_a_yes(strategy, ratings):
    assert set(GROUPS[page(strategy, ratings)[0]]) == {1}


@each_strategy
def test_only_no_leads_elsewhere(strategy):
    ratings = {0: 1, 1: 1, 2: 1}
    assert set(GROUPS[page(strategy, ratings, count=3)[0]]) == {1, 2, 3}
    assert set(GROUPS[np.argsort(strategy.score(POOL, feedback(ratings)))[:10]]) == {0}


@each_strategy
def test_words_lead_alone_and_are_refined_but_not_forgotten(strategy):
    pool = Pool(CODES, np.array([2, 2, -1, -1], np.float32)[GROUPS], NOTHING)
    rng = np.random.default_rng(0)
    rows, *_ = strategy.pick(pool, feedback({}, pool), np.arange(len(pool)), 30, rng)
    assert set(GROUPS[rows]) == {0, 1}
    scores = strategy.score(pool, feedback({0: 5, 1: 5, 45: 1}, pool))
    assert GROUPS[np.argsort(-scores)][:30].tolist() == [0] * 15 + [1] * 15


@each_strategy
def test_a_used_up_pool_gives_an_empty_page(strategy):
    for stars in (1, 5):
        assert len(page(strategy, dict.fromkeys(range(len(POOL)), stars))[0]) == 0


@each_strategy
def test_a_trusted_mark_outweighs_a_weak_one_on_the_same_picture(strategy):
    def score(trust):
        marked, trust = POOL[np.array([0, 0, 15, 30])], np.array([*trust, 1, 1], np.float32)
        said = Feedback(marked, np.array([5, 1, 5, 1]), trust, np.zeros(4), np.full(4, ""))
        return strategy.score(POOL, said)[0]

    assert score([1, 0.3]) > score([0.3, 1])


@each_strategy
def test_a_page_of_thousands_is_filled(strategy):
    pool, rng = POOL[np.arange(3000) % len(POOL)], np.random.default_rng(0)
    rows, *_ = strategy.pick(pool, feedback({}), np.arange(len(pool)), 2500, rng)
    assert len(set(rows)) == 2500


def test_svm_ranks_as_scikit_learns_own_gaussian_svm():
    said = feedback({0: 5, 1: 4, 15: 1, 16: 1, 30: 1, 45: 2, 2: 1})
    theirs = SVC(C=svm.COST / (1 - np.exp(-2)), gamma=1, class_weight="balanced")
    margins = theirs.fit(said.vectors, said.liked).decision_function(unit(CODES))
    assert np.allclose(np.arctanh(2 * svm.Svm().score(POOL, said) - 1), margins, atol=0.01)
