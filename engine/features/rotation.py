"""Turning a transformer's residual stream, after Ashkboos et al. 2024 (QuaRot).

The function stays the same, but a loud channel is spread over all, so that eight bits lose less.
"""

import numpy as np

from picsift.engine.arrays import Floats
from picsift.engine.features.graph import Affine, Block


def rotation(width: int) -> Floats:
    """Random, except that it keeps the direction (1, ..., 1), and so commutes with layer norm."""
    columns = np.random.default_rng(0).standard_normal((2, width, width))
    columns[:, :, 0] = 1
    (first, second), triangles = np.linalg.qr(columns)
    signs = np.sign(np.diagonal(triangles, axis1=1, axis2=2)).prod(axis=0)
    return np.asarray(first * signs @ second.T, np.float32)


def writing(layer: Affine, turn: Floats) -> Affine:
    return Affine(layer.weight @ turn, layer.bias @ turn)


def turned(block: Block, turn: Floats) -> Block:
    def reading(norm: Affine, layer: Affine) -> Affine:
        return Affine(turn.T * norm.weight @ layer.weight, norm.bias @ layer.weight + layer.bias)

    return Block(
        attention_norm=Affine.plain_norm(len(turn)),
        query_key_value=reading(block.attention_norm, block.query_key_value),
        attention_out=writing(block.attention_out, turn),
        mlp_norm=Affine.plain_norm(len(turn)),
        mlp_in=reading(block.mlp_norm, block.mlp_in),
        mlp_out=writing(block.mlp_out, turn),
    )
