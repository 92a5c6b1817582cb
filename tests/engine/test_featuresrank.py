import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.base import clone

import picsift
from picsift.engine.arrays import unit
from picsift.engine.learning import likeness

PLANTED = {"grain": 0.6, "shape": 0.3, "colour": 0.1}


def gaps(values, pairs):
    gap = np.linalg.norm(
        (values[pairs[:, 0]] - values[pairs[:, 1]]).reshape(len(pairs), -1), axis=1
    )
    return gap / gap.mean()


def planted(seed, count=80):
    rng = np.random.default_rng(seed)
    features = {name: rng.normal(size=(count, 3)) * 10**n for n, name in enumerate(PLANTED)}
    pairs = rng.integers(count, size=(500, 2))
    return features, pairs, -sum(w * gaps(features[name], pairs) for name, w in PLANTED.items())


@pytest.mark.parametrize("seed", range(4))
def test_planted_weights_come_back_in_order_whatever_the_units(seed):
    fitted = picsift.FeaturesRank().fit(*planted(seed))
    assert fitted.ranking_ == list(PLANTED)
    assert sum(fitted.weights_.values()) == pytest.approx(1)
    assert fitted.error_ == min(fitted.errors_) < fitted.errors_[0]
    assert (fitted.stopped_, len(fitted.errors_)) == ("max_epochs", 200)


def test_it_stops_once_its_clusters_are_those_of_the_levels():
    rng = np.random.default_rng(0)
    features = {name: rng.normal(size=(40, 3)) for name in PLANTED}
    truth = sum(PLANTED[name] * pdist(rows) / pdist(rows).mean() for name, rows in features.items())
    tree, pairs = linkage(truth, "average"), np.argwhere(np.tri(40, k=-1))
    cuts = [fcluster(tree, count, "maxclust") for count in (2, 5, 12)]
    levels = sum(cut[pairs[:, 0]] == cut[pairs[:, 1]] for cut in cuts)
    fitted = picsift.FeaturesRank().fit(features, pairs, levels)
    assert fitted.stopped_ == "error_threshold"
    assert fitted.errors_[0] > 0.3
    assert fitted.errors_[-1] <= 0.02
    assert fitted.weights_ == pytest.approx(PLANTED, abs=0.07)


def test_numbers_categories_and_gaps_can_be_features():
    features, pairs, _ = planted(0)
    rng = np.random.default_rng(1)
    heat, site = rng.normal(size=80), rng.choice(["north", "south", "east"], 80).astype(object)
    levels = -gaps(heat, pairs) - 0.7 * (site[pairs[:, 0]] != site[pairs[:, 1]])
    heat[:8], site[8:16] = np.nan, None
    more = {"heat": heat, "site": site, "same": np.ones(80), "unknown": np.full(80, np.nan)}
    fitted = picsift.FeaturesRank().fit(features | more, pairs, levels)
    assert fitted.ranking_[:2] == ["heat", "site"]
    assert fitted.weights_["same"] == fitted.weights_["unknown"] == 0


def test_only_the_order_of_the_levels_counts_and_a_clone_learns_the_same():
    features, pairs, levels = planted(0)
    first = picsift.FeaturesRank(n_levels=3, max_epochs=20).fit(features, pairs, levels)
    assert clone(first).fit(features, pairs, np.exp(levels) + 7).weights_ == first.weights_


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"features": {}}, "a row a picture"),
        ({"features": {"a": np.ones(80), "b": np.ones(3)}}, "a row a picture"),
        ({"features": {"a": np.ones(80)}}, "No feature differs"),
        ({"pairs": np.full((500, 2), 80)}, "from 0 to 79"),
        ({"levels": [1, 2]}, "m pairs and m levels"),
        ({"levels": np.ones(500)}, "two different levels"),
        ({"levels": np.full(500, np.nan)}, "pair 0 is no number"),
    ],
)
def test_bad_input_is_named(change, message):
    given = dict(zip(["features", "pairs", "levels"], planted(0), strict=True))
    with pytest.raises(picsift.PicsiftError, match=message):
        picsift.FeaturesRank().fit(**given | change)


def judged(count, noise, seed=0):
    rng = np.random.default_rng(seed)
    parts = [unit(rng.normal(size=(200, 6))) for _ in range(4)]
    pairs = np.array([rng.choice(200, 2, replace=False) for _ in range(count)])
    levels = -likeness.distances(parts, pairs) @ [0.6, 0.3, 0.1, 0] + rng.normal(0, noise, count)
    return likeness.Judged.of(parts, np.full(4, 6**-0.5), pairs, levels)


def test_least_squares_finds_planted_weights():
    assert likeness.least_squares(judged(400, 0)) == pytest.approx([0.6, 0.3, 0.1, 0], abs=0.02)


def test_the_range_of_a_weight_narrows_with_more_pairs():
    learner = likeness.LEARNERS["least-squares"]
    few, many = (np.std([*likeness.resampled(judged(n, 0.4), learner)], 0) for n in (5, 1000))
    assert (few > 2 * many).all()


def test_held_out_pairs_show_no_agreement_where_levels_are_noise():
    def agreement(some):
        unseen = np.full(len(some.pairs), np.nan)
        for tested, distances in likeness.held_out(some, likeness.LEARNERS["least-squares"]):
            unseen[tested] = distances
        assert likeness.agreement(unseen, some.levels) == pytest.approx(
            spearmanr(-unseen, some.levels).statistic
        )
        return likeness.agreement(unseen, some.levels)

    assert abs(np.mean([agreement(judged(30, 100, seed)) for seed in range(30)])) < 0.1
    assert agreement(judged(100, 0)) > 0.95
