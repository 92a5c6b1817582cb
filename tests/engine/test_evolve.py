import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import picsift
from picsift.engine.learning.ga import GeneticAlgorithm
from tests.pictures import PER_KIND, WHOLE_STRATEGIES, draw, kinds_of


def sphere(genes):
    return -((genes - 2) ** 2).sum(axis=1)


def rastrigin(genes):
    return -(genes**2 + 10 - 10 * np.cos(2 * np.pi * genes)).sum(axis=1)


@pytest.mark.parametrize(("fitness", "optimum"), [(sphere, 2), (rastrigin, 0)])
def test_the_ga_finds_a_known_optimum_and_never_loses_its_best(fitness, optimum):
    rng = np.random.default_rng(0)
    genes, best = rng.uniform(-5, 5, (60, 4)).astype(np.float32), []
    for _ in range(400):
        best.append(fitness(genes).max())
        genes, _ = GeneticAlgorithm().breed(genes, fitness(genes), 60, np.ones(4), rng)
    assert np.all(np.diff(best) >= 0)
    assert np.allclose(genes[0], optimum, atol=0.1)


@given(fitness=st.lists(st.integers(1, 5), min_size=1, max_size=9), count=st.integers(1, 30))
def test_only_mutants_have_genes_that_no_parent_had(fitness, count):
    rng = np.random.default_rng(count)
    parents = rng.normal(size=(len(fitness), 20)).astype(np.float32)
    genes, origins = GeneticAlgorithm().breed(parents, np.float32(fitness), count, np.ones(20), rng)
    is_inherited = (genes[:, None] == parents).any(axis=1).all(axis=1)
    assert [origin != "mutated" for origin in origins] == is_inherited.tolist()
    assert (len(genes), origins[0]) == (count, "kept")
    assert np.array_equal(genes[0], parents[np.argmax(fitness)])


def evolved(collection, strategy="evolve", generations=1, **options):
    session = collection.session(strategy=strategy, page_size=6, **options)
    for _ in range(generations):
        page = session.next_page()
        session.rate({hit.path: 5 if "discs" in hit.path.parts else 2 for hit in page})
    return session


@pytest.mark.parametrize(
    ("strategy", "suggested"), [("evolve:0", 0), ("evolve", 4), ("evolve:1", 6)]
)
def test_the_svm_puts_in_its_share_and_the_page_improves(collection, strategy, suggested):
    session = evolved(collection, strategy, 2)
    reasons = [hit.reason for hit in session.page()]
    assert reasons.count("suggested") == suggested
    assert set(reasons) <= {"suggested", "kept", "bred", "mutated"}
    first, second = session.generations()
    assert first < 4.5 <= second


def test_a_named_taste_ranks_another_folder(cli, collection, tmp_path):
    evolved(collection, name="calm")
    (tmp_path / "new").mkdir()
    for kind in ("checks", "discs", "stripes"):
        draw(kind, 99).save(tmp_path / "new" / f"{kind}.png")
    assert cli("search", "new", "--session", "calm", "-n", 1).stdout.endswith("discs.png\n")


@pytest.mark.parametrize("strategy", [*WHOLE_STRATEGIES, "evolve:0", "motives:unique"])
def test_a_resumed_session_gives_the_pages_that_it_would_have(collection, strategy):
    evolved(collection, "auto", 3, name="history")

    def pages(session):
        return [(hit.path, hit.reason) for hit in session.page() + session.next_page()]

    straight = pages(evolved(collection, strategy, 2, seed=7, save=False))
    evolved(collection, strategy, 2, seed=7, name="mine")
    assert pages(collection.session(name="mine", page_size=6)) == straight


@pytest.mark.parametrize("strategy", ["evolve", "evolve:0", "motives"])
@pytest.mark.parametrize("stars", [[1], [3], [5], [5, 1], [None]], ids=str)
def test_odd_raters_of_a_small_folder_see_each_picture_once(collection, strategy, stars):
    ten = picsift.Filter(path="discs/0")
    session, seen = collection.session(strategy=strategy, page_size=4, filter=ten), []
    while page := session.next_page():
        seen += [hit.path for hit in page]
        session.rate({hit.path: stars[n % len(stars)] for n, hit in enumerate(page)})
    assert len(set(seen)) == len(seen) == 10


def test_it_can_be_switched_to_midway_and_all_yes_still_leads(collection):
    session = collection.session(like=collection.folder / "discs/00.png", page_size=4)
    session.rate({hit.path: 5 for hit in session.next_page()})
    session.use("evolve")
    assert kinds_of(session.next_page()) == ["discs"] * 4
    assert kinds_of(session.results(PER_KIND)) == ["discs"] * PER_KIND


@pytest.mark.parametrize("name", ["evolve:2", "evolve:nan", "svm:x", "auto:", "motives:"])
def test_a_bad_option_says_what_is_taken(collection, name):
    with pytest.raises(picsift.PicsiftError, match="takes"):
        collection.session(strategy=name)
