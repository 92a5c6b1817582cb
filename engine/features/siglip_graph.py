"""SigLIP's published weights, as two int8 ONNX graphs: one for pictures and one for words."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from picsift.engine.features.graph import Affine, Block, Graph, Precision, Weights
from picsift.engine.features.merging import HEAD_WIDTH, Merger
from picsift.engine.features.rotation import rotation, turned, writing
from picsift.engine.features.runtime import INPUT
from picsift.engine.features.siglip import SIDE, TOKENS

BLOCKS, PATCH = 12, 16
GRID = SIDE // PATCH
PATCHES = GRID**2
# After these blocks' attention, so many tokens go on. Merging any earlier costs far more accuracy.
KEPT = {4: 150, 8: 102, 10: 60}


def build(vocabulary: Path, safetensors: Path) -> list[bytes]:
    return [picture_graph(safetensors), word_graph(safetensors), vocabulary.read_bytes()]


def picture_graph(
    safetensors: Path,
    precision: Precision = Precision.INT8_BY_TOKEN,
    kept: Mapping[int, int] = KEPT,
) -> bytes:
    weights = _tower(safetensors, "vision_model.")
    graph = _graph(weights)
    kernel, bias = (weights[f"embeddings.patch_embedding.{part}"] for part in ("weight", "bias"))
    turn = rotation(len(bias))
    x = graph.op("Reshape", INPUT, [3, GRID, PATCH, GRID, PATCH])
    x = graph.op("Reshape", graph.op("Transpose", x, perm=[1, 3, 0, 2, 4]), [1, PATCHES, -1])
    x = graph.linear(
        x, writing(Affine(kernel.reshape(len(bias), -1).T, bias), turn), Precision.FLOAT
    )
    x = graph.op("Add", x, weights["embeddings.position_embedding.weight"] @ turn)
    merger = Merger(graph, PATCHES)
    for number in range(BLOCKS):
        block = turned(_block(weights, number), turn)
        query, key, value = graph.query_key_value(x, block, precision)
        # Flat backgrounds give the first attention outliers that eight bits cannot hold.
        attending = precision if number else Precision.FLOAT
        x = graph.attend(x, [query, key, value], block, attending, merger.bias)
        if number in kept:
            x = merger.merge(x, query, key, kept[number])
        x = graph.mlp(x, block.mlp_norm, block.mlp_in, block.mlp_out, precision)
    x = graph.norm(graph.op("MatMul", x, turn.T), Affine.named(weights, "post_layernorm"))
    x = _pool(graph, weights, x, merger)
    head = (Affine.named(weights, f"head.{name}") for name in ("layernorm", "mlp.fc1", "mlp.fc2"))
    x = graph.mlp(x, next(head), next(head), next(head), precision)
    return graph.serialise(np.float32, [1, 3, SIDE, SIDE], [x])


def word_graph(safetensors: Path) -> bytes:
    weights = _tower(safetensors, "text_model.")
    graph = _graph(weights)
    table = weights["embeddings.token_embedding.weight"]
    steps = np.maximum(np.abs(table).max(axis=1, keepdims=True), 1e-12) / np.float32(127)
    codes = graph.op("Gather", np.rint(table / steps).astype(np.int8), INPUT)
    x = graph.op("Cast", codes, to=TensorProto.FLOAT)
    x = graph.op("Mul", x, graph.op("Gather", steps, INPUT))
    x = graph.op("Add", x, weights["embeddings.position_embedding.weight"])
    for number in range(BLOCKS):
        x = graph.block(x, _block(weights, number), Precision.INT8_BY_TOKEN)
    x = graph.norm(graph.op("Gather", x, -1, axis=1), Affine.named(weights, "final_layer_norm"))
    x = graph.linear(x, Affine.named(weights, "head"), Precision.FLOAT)
    return graph.serialise_mapped(np.int64, [1, TOKENS], [x])


def _pool(graph: Graph, weights: Weights, x: str, merger: Merger) -> str:
    """Attention from one fixed probe, so keys fold into it, and values can wait for the sum."""
    query, key, value = weights["head.attention.in_proj_weight"].reshape(
        3, graph.heads, HEAD_WIDTH, -1
    )
    query_bias, _, value_bias = weights["head.attention.in_proj_bias"].reshape(3, graph.heads, -1)
    probes = query @ weights["head.probe"].ravel() + query_bias
    folded = np.einsum("hk,hkw->hw", probes, key) / np.float32(HEAD_WIDTH**0.5)
    scores = graph.op("MatMul", folded, graph.op("Transpose", x, perm=[0, 2, 1]))
    attention = graph.op("Softmax", graph.op("Add", scores, merger.log_sizes))
    pooled = graph.op("Transpose", graph.op("MatMul", attention, x), perm=[1, 0, 2])
    values = graph.op("Add", graph.op("MatMul", pooled, value.mT), value_bias[:, None])
    out = Affine.named(weights, "head.attention.out_proj")
    return graph.linear(graph.op("Reshape", values, [1, -1]), out, Precision.FLOAT)


def _tower(safetensors: Path, prefix: str) -> Weights:
    with safe_open(safetensors, "numpy") as file:
        names = [name for name in file.offset_keys() if name.startswith(prefix)]
        return {name.removeprefix(prefix): file.get_tensor(name) for name in names}


def _graph(weights: Weights) -> Graph:
    width = weights["embeddings.position_embedding.weight"].shape[1]
    return Graph(width // HEAD_WIDTH, epsilon=1e-6, activation="FastGelu")


def _block(weights: Weights, number: int) -> Block:
    def layer(name: str) -> Affine:
        return Affine.named(weights, f"encoder.layers.{number}.{name}")

    return Block(
        attention_norm=layer("layer_norm1"),
        query_key_value=Affine.side_by_side(layer(f"self_attn.{part}_proj") for part in "qkv"),
        attention_out=layer("self_attn.out_proj"),
        mlp_norm=layer("layer_norm2"),
        mlp_in=layer("mlp.fc1"),
        mlp_out=layer("mlp.fc2"),
    )
