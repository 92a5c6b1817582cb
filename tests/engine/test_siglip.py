"""The word model against `transformers`. The real one needs `pytest -m word_model`."""

from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

import picsift
from picsift.engine.arrays import unit
from picsift.engine.features.graph import Graph, Precision
from picsift.engine.features.merging import Merger
from picsift.engine.features.models import WORD_MODEL
from picsift.engine.features.runtime import INPUT, MappedNetwork, Network
from picsift.engine.features.siglip import Describer, WordTower
from picsift.engine.features.siglip_graph import picture_graph, word_graph
from tests.conftest import obtained
from tests.pictures import SAMPLES, kinds_of, reference_pictures
from tests.tiny_siglip import PIECES, random_weights

REFERENCE = dict(np.load(Path(__file__).parents[1] / "data/siglip_reference.npz"))


def saved(graph):
    Path("graph").write_bytes(graph)
    return Path("graph")


def described(graph):
    describer = Describer(graph)
    return np.array([describer.describe(picture)["text"] for picture in reference_pictures()])


def cosines(ours, name):
    return (ours * unit(REFERENCE[name])).sum(axis=1)


@pytest.fixture
def tiny():
    save_file(random_weights(), "weights")
    return Path("weights")


def test_in_float_and_unmerged_the_graph_is_transformers_own_function(tiny):
    ours = described(saved(picture_graph(tiny, Precision.FLOAT, {})))
    assert np.allclose(ours, REFERENCE["tiny_pictures"], atol=1e-4)


def test_the_int8_graphs_stay_close_to_it(tiny):
    assert cosines(described(saved(picture_graph(tiny))), "tiny_pictures").min() > 0.99
    network = MappedNetwork(saved(word_graph(tiny)))
    ours = unit(np.vstack([network(row[None] % PIECES)[0] for row in REFERENCE["tokens"]]))
    assert cosines(ours, "tiny_words").min() > 0.995


def test_merging_joins_tokens_that_repeat_and_counts_them():
    distinct = np.random.default_rng(0).normal(size=(4, 64)).astype(np.float32)
    tokens = distinct[None, [0, 1, 1, 2, 2, 2, 3, 3, 3, 3]]
    tokens = tokens * np.linspace(1, 1.001, 10, dtype=np.float32)[:, None]
    graph = Graph(1, 1e-6, "Gelu")
    merger = Merger(graph, 10)
    outputs = [merger.merge(INPUT, INPUT, INPUT, 4), merger.log_sizes]
    merged, log_sizes = Network(saved(graph.serialise(tokens.dtype, tokens.shape, outputs)))(tokens)
    order = np.argsort(log_sizes.ravel())
    assert np.allclose(np.exp(log_sizes.ravel()[order]), [1, 2, 3, 4])
    assert np.allclose(merged[0, order], distinct, atol=0.01)


@pytest.fixture
def real(monkeypatch, graph):
    monkeypatch.setenv("PICSIFT_MODELS", str(obtained("WORD_MODEL").parent))


@pytest.mark.word_model
def test_the_real_model_agrees_with_transformers(real):
    assert cosines(described(WORD_MODEL.cached()), "pictures").mean() >= 0.99
    tower = WordTower(WORD_MODEL.cached("phrases"), WORD_MODEL.cached("vocabulary"))
    phrases = REFERENCE["phrases"].tolist()
    assert [tower.tokens(phrase) for phrase in phrases] == REFERENCE["tokens"].tolist()
    assert cosines(np.array([tower.describe(phrase) for phrase in phrases]), "words").min() > 0.99


@pytest.mark.word_model
def test_real_words_find_real_pictures(real):
    with picsift.Collection(SAMPLES) as samples:
        samples.index(text=True)
        birds = kinds_of(samples.session("a bird").relevant())
        assert birds.count("birds") >= 17
        assert len(birds) <= 25
        assert "birds" in kinds_of(samples.session("a wild animal").results(40))
        assert "birds" not in kinds_of(samples.session("a wild animal, not a bird").results(40))
        assert len(samples.session("a laptop computer").relevant()) <= 2
