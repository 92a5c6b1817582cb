import io

import duckdb
import numpy as np
import pytest

import picsift
from picsift.engine import dumps
from picsift.engine.learning.qlearning import QLearning, Sight
from tests.pictures import KINDS

CELLS, STEPS = 6, (-1, 1)
REWARDS = {0: 0.3, CELLS - 1: 1.0}


def corridor(start):
    """A small prize at the left end and a large one at the right. Each motive has one step."""

    def episode():
        cell = start
        for _ in range(20):
            cell += STEPS[(yield Sight(cell, np.eye(2, dtype=np.float32)))]
            if cell in REWARDS:
                break
        yield Sight(cell, None, REWARDS.get(cell, 0))

    return episode


def optimal_values():
    values = np.zeros((CELLS, 2))
    for _ in range(50):
        for cell in range(1, CELLS - 1):
            values[cell] = [REWARDS.get(cell + s, 0) + 0.8 * values[cell + s].max() for s in STEPS]
    return values


@pytest.mark.parametrize("is_voting", [False, True])
def test_with_one_motive_an_action_it_is_plain_q_learning(is_voting):
    worlds = [corridor(start) for start in range(1, CELLS - 1)] * 200
    blank, rng = np.zeros((CELLS, 2), np.float32), np.random.default_rng(0)
    training = QLearning(is_voting).train(blank, worlds, rng)
    assert np.allclose(training.values, optimal_values(), atol=0.01)
    assert (training.has_converged, training.returns[-1]) == (True, 1)


def test_in_a_vote_two_motives_outweigh_a_slightly_better_one_and_share_the_credit():
    values, votes = np.float32([0.55, 0.5, 0.5]), np.float32([[1, 0], [0, 1], [0, 0.5]])
    assert QLearning(is_voting=False).choose(values, votes).action == 0
    action, credit = QLearning().choose(values, votes)
    assert (action, credit.tolist()) == (1, pytest.approx([0, 2 / 3, 1 / 3]))


def odd_group(collection, number=0):
    """Pictures that look nothing alike, so that only memory can connect them."""
    return [
        collection.folder / f"{kind}/{n:02}.png" for kind in KINDS for n in (number, number + 1)
    ]


def teach(collection, group, **options):
    session = collection.session(like=group[0], **options)
    session.rate({hit.path: 5 if hit.path in group else 1 for hit in collection.browse()})


def recalled(collection, strategy="auto", **options):
    """How many of the group's other five are on a first page of five."""
    first, *rest = reversed(odd_group(collection))
    session = collection.session(like=first, strategy=strategy, page_size=5, save=False, **options)
    return len({hit.path for hit in session.next_page()} & set(rest))


@pytest.mark.parametrize("strategy", ["auto", "motives", "motives:unique", "motives:bandit"])
def test_a_search_teaches_the_next_until_it_is_deleted(collection, strategy):
    before = recalled(collection, strategy)
    teach(collection, odd_group(collection), save=False)
    assert recalled(collection, strategy) == before <= 1
    teach(collection, odd_group(collection), name="first")
    assert recalled(collection, strategy) >= 4
    collection.library.sessions.delete("first")
    assert recalled(collection, strategy) == before


def test_the_memory_is_reset_brought_back_and_carried(cli, collection):
    teach(collection, odd_group(collection), name="first")
    assert max(recalled(collection, "auto:fresh"), recalled(collection, weights="colour")) <= 1
    assert "Forgot 1 session" in cli("sessions", "forget").stderr
    dump = dumps.dump(collection.library)
    collection.library.sessions.delete("first")
    dumps.load(collection.library, io.BytesIO(dump.encode()))
    assert (recalled(collection) <= 1, collection.sessions()[0].yes) == (True, 6)
    assert collection.forget("first", undo=True) == 1
    assert recalled(collection) >= 4


def test_marks_that_disagree_soon_silence_it(collection):
    group = odd_group(collection)
    teach(collection, group)
    session = collection.session(like=group[0], page_size=3)
    page = session.next_page()
    assert {hit.reason for hit in page} == {"remembered"}
    session.rate({hit.path: 5 if "discs" in hit.path.parts else 1 for hit in page})
    assert {hit.path.parent.name for hit in session.next_page()} == {"discs"}


def test_q_values_come_to_favour_the_feature_that_paid_and_are_kept(collection):
    paths = [hit.path for hit in collection.browse()]
    tags = np.random.default_rng(0).permutation(len(paths)) % 7
    collection.add_feature("tag", paths, np.eye(7)[tags])
    for tag in range(6):
        teach(collection, [path for path, own in zip(paths, tags, strict=True) if own == tag])
    new = [path for path, own in zip(paths, tags, strict=True) if own == 6]

    def stored():
        [file] = collection.library.directory.glob("sessions-*.duckdb")
        with duckdb.connect(file, read_only=True) as connection:
            return connection.sql("FROM q_values").fetchall()

    unstored = collection.session(like=new[0], strategy="motives", save=False).motives()
    assert stored() == []
    session = collection.session(like=new[0], strategy="motives", page_size=5, name="new")
    assert session.motives() == unstored
    assert unstored["tag"] > max(unstored[name] for name in ("colour", "shape", "novel"))
    assert {hit.path for hit in session.next_page()} == set(new[1:])
    assert 0 < len(stored()) < 20
    returns = session.replay()
    assert returns[0] <= max(returns[1:])
    collection.forget()
    assert stored() == []


def test_a_motive_acts_alone_and_an_unknown_one_is_named(collection):
    like = collection.folder / "discs/00.png"
    page = collection.session(like=like, strategy="motives:colour").next_page()
    assert {(hit.reason, hit.path.parent.name) for hit in page} == {("colour", "discs")}
    with pytest.raises(picsift.PicsiftError, match="no motive 'smell'"):
        collection.session(like=like, strategy="motives:smell").next_page()
