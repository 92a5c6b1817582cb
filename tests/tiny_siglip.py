"""A SigLIP of the real architecture but 64 wide, which knows the three kinds of test picture."""

import io

import numpy as np
import sentencepiece
from safetensors.numpy import save_file

from picsift.engine.features import siglip, siglip_graph
from picsift.engine.features.models import WORD_MODEL
from tests.pictures import KINDS, draw

WIDTH, PIECES = 64, 64


def random_weights():
    rng, weights = np.random.default_rng(0), {}

    def add(name, *shape, scale=0.05, mean=0):
        weights[name] = (mean + scale * rng.standard_normal(shape)).astype(np.float32)

    def layers(prefix, linear="", norms=""):
        for name in linear.split():
            add(f"{prefix}{name}.weight", WIDTH, WIDTH)
            add(f"{prefix}{name}.bias", WIDTH)
        for name in norms.split():
            add(f"{prefix}{name}.weight", WIDTH, scale=0.2, mean=1)
            add(f"{prefix}{name}.bias", WIDTH)

    for tower, tokens in (("vision_model.", 196), ("text_model.", 64)):
        add(f"{tower}embeddings.position_embedding.weight", tokens, WIDTH)
        for block in range(12):
            attention = " ".join(f"self_attn.{part}_proj" for part in ("q", "k", "v", "out"))
            prefix = f"{tower}encoder.layers.{block}."
            layers(prefix, f"{attention} mlp.fc1 mlp.fc2", "layer_norm1 layer_norm2")
    add("vision_model.embeddings.patch_embedding.weight", WIDTH, 3, 16, 16)
    add("vision_model.embeddings.patch_embedding.bias", WIDTH)
    add("vision_model.head.probe", 1, 1, WIDTH, scale=1)
    add("vision_model.head.attention.in_proj_weight", 3 * WIDTH, WIDTH, scale=0.15)
    add("vision_model.head.attention.in_proj_bias", 3 * WIDTH)
    layers("vision_model.head.", "attention.out_proj mlp.fc1 mlp.fc2", "layernorm")
    layers("vision_model.", norms="post_layernorm")
    add("text_model.embeddings.token_embedding.weight", PIECES, WIDTH, scale=1)
    weights["text_model.embeddings.token_embedding.weight"][siglip.END] = 0
    layers("text_model.", "head", "final_layer_norm")
    return weights


def install(scratch):
    """Build it into the folder that PICSIFT_MODELS names."""
    vocabulary = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([*KINDS * 20, "the quick brown fox jumps over a lazy dog"]),
        model_writer=vocabulary,
        vocab_size=PIECES,
        hard_vocab_limit=False,
        minloglevel=2,
        pad_id=0,
        eos_id=siglip.END,
        unk_id=2,
        bos_id=-1,
    )
    pieces, file = WORD_MODEL.keep("vocabulary", vocabulary.getvalue()), scratch / "weights"
    weights = random_weights()
    weights["text_model.head.weight"] = np.eye(WIDTH, dtype=np.float32)
    weights["text_model.head.bias"] *= 0
    save_file(weights, file)
    describer = siglip.Describer(WORD_MODEL.keep("pictures", siglip_graph.picture_graph(file)))
    (scratch / "untaught").write_bytes(siglip_graph.word_graph(file))
    untaught = siglip.WordTower(scratch / "untaught", pieces)

    # The last layer is solved for, so that each kind's name points at its pictures.
    looks = np.array(
        [[describer.describe(draw(kind, seed))["text"] for seed in range(4)] for kind in KINDS]
    ).mean(axis=1)
    names = np.array([untaught.describe(kind) for kind in KINDS])
    head = np.linalg.lstsq(names, looks - looks.mean(axis=0))[0]
    save_file(weights | {"text_model.head.weight": np.ascontiguousarray(head.T)}, file)
    WORD_MODEL.keep("phrases", siglip_graph.word_graph(file))
