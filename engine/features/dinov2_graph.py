"""DINOv2-small's published weights, as an int8 ONNX graph."""

from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from picsift.engine.features.dinov2 import TAPPED_BLOCKS
from picsift.engine.features.graph import Affine, Block, Graph, Precision, Weights
from picsift.engine.features.runtime import INPUT, SIDE_NAME

WIDTH, HEADS, BLOCKS, PATCH, TRAINED_GRID = 384, 6, 12, 14, 37


def build(safetensors: Path) -> list[bytes]:
    weights = load_file(safetensors)
    graph = Graph(HEADS, epsilon=1e-6, activation="Gelu")
    x = _embed(graph, weights)
    outputs = []
    for number in range(BLOCKS):
        # Flat backgrounds drive a few channels of the first block far beyond the rest, and
        # eight bits then lose everything else. Later blocks are tame.
        precision = Precision.INT8 if number else Precision.FLOAT
        x = graph.block(x, _block(weights, f"encoder.layer.{number}"), precision)
        if number + 1 in TAPPED_BLOCKS:
            outputs.append(graph.norm(x, Affine.plain_norm(WIDTH)))
    outputs.append(graph.norm(x, Affine.named(weights, "layernorm")))
    return [graph.serialise(np.float32, [1, 3, SIDE_NAME, SIDE_NAME], outputs)]


def _embed(graph: Graph, weights: Weights) -> str:
    positions = weights["embeddings.position_embeddings"][0]
    trained = positions[1:].T.reshape(1, WIDTH, TRAINED_GRID, TRAINED_GRID)
    kernel = weights["embeddings.patch_embeddings.projection.weight"]
    bias = weights["embeddings.patch_embeddings.projection.bias"]
    x = graph.op("Conv", INPUT, kernel, bias, strides=[PATCH, PATCH])
    resized = graph.op("Resize", trained, "", "", graph.op("Shape", x), mode="cubic")
    x = graph.op("Reshape", graph.op("Add", x, resized), [1, WIDTH, -1])
    x = graph.op("Transpose", x, perm=[0, 2, 1])
    return graph.op("Concat", weights["embeddings.cls_token"] + positions[0], x, axis=1)


def _block(weights: Weights, prefix: str) -> Block:
    def layer(name: str) -> Affine:
        return Affine.named(weights, f"{prefix}.{name}")

    def scaled(name: str, scale: str) -> Affine:
        factors = weights[f"{prefix}.{scale}.lambda1"]
        return Affine(layer(name).weight * factors, layer(name).bias * factors)

    parts = [layer(f"attention.attention.{name}") for name in ("query", "key", "value")]
    return Block(
        attention_norm=layer("norm1"),
        query_key_value=Affine.side_by_side(parts),
        attention_out=scaled("attention.output.dense", "layer_scale1"),
        mlp_norm=layer("norm2"),
        mlp_in=layer("mlp.fc1"),
        mlp_out=scaled("mlp.fc2", "layer_scale2"),
    )
