"""A small vocabulary for writing transformers as ONNX graphs."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from picsift.engine.arrays import Floats

FUSED = "com.microsoft"

# Without VNNI, x86 sums pairs of byte products in 16 bits. Seven-bit weights cannot overflow
# that, so every CPU can take its fastest kernel and still get the same answer.
WEIGHT_LIMIT = 63


@dataclass(frozen=True)
class Affine:
    """A linear layer (`weight` is inputs x outputs), or a layer norm's gain and offset."""

    weight: Floats
    bias: Floats


@dataclass(frozen=True)
class Block:
    """One pre-norm transformer block."""

    attention_norm: Affine
    query_key_value: Affine
    attention_out: Affine
    mlp_norm: Affine
    mlp_in: Affine
    mlp_out: Affine


class Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, heads: int, epsilon: float) -> None:
        self._heads = heads
        self._epsilon = epsilon
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: object, domain: str = "", **attributes: object) -> str:
        return self._node(kind, inputs, 1, domain, attributes)[0]

    def norm(self, x: str, layer: Affine) -> str:
        return self.op("LayerNormalization", x, layer.weight, layer.bias, epsilon=self._epsilon)

    def linear(self, x: str, layer: Affine, *, int8: bool) -> str:
        if not int8:
            return self.op("Add", self.op("MatMul", x, layer.weight), layer.bias)
        steps = np.maximum(np.abs(layer.weight).max(axis=0), 1e-12) / np.float32(WEIGHT_LIMIT)
        codes = np.rint(layer.weight / steps).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, codes, steps, "", layer.bias, domain=FUSED)

    def block(self, x: str, block: Block, *, int8: bool) -> str:
        y = self.linear(self.norm(x, block.attention_norm), block.query_key_value, int8=int8)
        parts = self._node("Split", [y], 3, "", {"axis": 2, "num_outputs": 3})
        y = self.op("MultiHeadAttention", *parts, num_heads=self._heads, domain=FUSED)
        x = self.op("Add", x, self.linear(y, block.attention_out, int8=int8))
        y = self.linear(self.norm(x, block.mlp_norm), block.mlp_in, int8=int8)
        y = self.op("Gelu", y, domain=FUSED)
        return self.op("Add", x, self.linear(y, block.mlp_out, int8=int8))

    def serialise(self, source: str, shape: list[int], outputs: list[str]) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "picsift",
            [helper.make_tensor_value_info(source, TensorProto.FLOAT, shape)],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
        )

    def _node(
        self,
        kind: str,
        inputs: Iterable[object],
        results: int,
        domain: str,
        attributes: dict[str, Any],
    ) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"node{len(self._nodes)}_{number}" for number in range(results)]
        self._nodes.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def _constant(self, value: object) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
