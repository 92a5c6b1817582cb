"""A small vocabulary for writing transformers as ONNX graphs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Self

import numpy as np
import onnx
from numpy.typing import DTypeLike
from onnx import TensorProto, helper, numpy_helper

from picsift.engine.arrays import Floats
from picsift.engine.features.runtime import INPUT

LARGE_BYTES = 4096
FUSED = "com.microsoft"

# Without VNNI, x86 sums pairs of byte products in 16 bits. Seven-bit weights cannot overflow
# that, so every CPU can take its fastest kernel and still get the same answer.
WEIGHT_LIMIT = 63
GELU_DEPTH = np.float32(0.17)  # how far below zero the activation reaches

Weights = Mapping[str, Floats]


@dataclass(frozen=True)
class Affine:
    """A linear layer (`weight` is inputs x outputs), or a layer norm's gain and offset."""

    weight: Floats
    bias: Floats

    @classmethod
    def named(cls, weights: Weights, name: str) -> Self:
        return cls(weights[f"{name}.weight"].T, weights[f"{name}.bias"])

    @classmethod
    def plain_norm(cls, width: int) -> Self:
        return cls(np.ones(width, np.float32), np.zeros(width, np.float32))

    @classmethod
    def side_by_side(cls, layers: Iterable[Self]) -> Self:
        matrices, biases = zip(*((layer.weight, layer.bias) for layer in layers), strict=True)
        return cls(np.hstack(matrices), np.hstack(biases))


@dataclass(frozen=True)
class Block:
    """One pre-norm transformer block."""

    attention_norm: Affine
    query_key_value: Affine
    attention_out: Affine
    mlp_norm: Affine
    mlp_in: Affine
    mlp_out: Affine


class Precision(Enum):
    FLOAT = auto()
    INT8 = auto()
    INT8_BY_TOKEN = auto()
    """After the activation, each token is scaled apart, lest a few loud ones drown the rest."""


class Graph:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, heads: int, epsilon: float, activation: str) -> None:
        self.heads = heads
        self._epsilon = epsilon
        self._activation = activation
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: object, domain: str = "", **attributes: object) -> str:
        return self.ops(kind, 1, *inputs, domain=domain, **attributes)[0]

    def ops(
        self, kind: str, results: int, *inputs: object, domain: str = "", **attributes: Any
    ) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"node{len(self._nodes)}_{number}" for number in range(results)]
        self._nodes.append(helper.make_node(kind, names, outputs, domain=domain, **attributes))
        return outputs

    def norm(self, x: str, layer: Affine) -> str:
        return self.op("LayerNormalization", x, layer.weight, layer.bias, epsilon=self._epsilon)

    def linear(self, x: str, layer: Affine, precision: Precision) -> str:
        if precision is Precision.FLOAT:
            return self.op("Add", self.op("MatMul", x, layer.weight), layer.bias)
        steps = np.maximum(np.abs(layer.weight).max(axis=0), 1e-12) / np.float32(WEIGHT_LIMIT)
        codes = np.rint(layer.weight / steps).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, codes, steps, "", layer.bias, domain=FUSED)

    def block(self, x: str, block: Block, precision: Precision) -> str:
        x = self.attend(x, self.query_key_value(x, block, precision), block, precision)
        return self.mlp(x, block.mlp_norm, block.mlp_in, block.mlp_out, precision)

    def query_key_value(self, x: str, block: Block, precision: Precision) -> list[str]:
        y = self.linear(self.norm(x, block.attention_norm), block.query_key_value, precision)
        return self.ops("Split", 3, y, axis=2, num_outputs=3)

    def attend(
        self, x: str, parts: list[str], block: Block, precision: Precision, bias: str = ""
    ) -> str:
        y = self.op("MultiHeadAttention", *parts, "", "", bias, num_heads=self.heads, domain=FUSED)
        return self.op("Add", x, self.linear(y, block.attention_out, precision))

    def mlp(self, x: str, norm: Affine, first: Affine, second: Affine, precision: Precision) -> str:
        y = self.linear(self.norm(x, norm), first, precision)
        y = self.op(self._activation, y, domain=FUSED)
        if precision is not Precision.INT8_BY_TOKEN:
            return self.op("Add", x, self.linear(y, second, precision))
        peaks = self.op("Max", self.op("ReduceMax", y, [-1]), GELU_DEPTH)
        y = self.linear(self.op("Div", y, peaks), Affine(second.weight, 0 * second.bias), precision)
        return self.op("Add", x, self.op("Add", self.op("Mul", y, peaks), second.bias))

    def serialise(self, dtype: DTypeLike, shape: Sequence[int | str], outputs: list[str]) -> bytes:
        """`dtype` and `shape` are those of the input."""
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        graph = helper.make_graph(
            self._nodes,
            "picsift",
            [helper.make_tensor_value_info(INPUT, kind, shape)],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        return bytes(
            helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
        )

    def serialise_mapped(self, dtype: DTypeLike, shape: Sequence[int], outputs: list[str]) -> bytes:
        """For `MappedNetwork`: the large constants, the graph that takes them as inputs, and
        where that starts.
        """
        model, constants = onnx.load_from_string(self.serialise(dtype, shape, outputs)), bytearray()
        graph, names = model.graph, {}
        for tensor in [one for one in graph.initializer if len(one.raw_data) >= LARGE_BYTES]:
            names[tensor.name] = name = str(len(constants))
            graph.input.append(helper.make_tensor_value_info(name, tensor.data_type, tensor.dims))
            constants += tensor.raw_data + bytes(-len(tensor.raw_data) % 64)
            graph.initializer.remove(tensor)
        for node in graph.node:
            node.input[:] = [names.get(name, name) for name in node.input]
        return bytes(constants + model.SerializeToString() + len(constants).to_bytes(8))

    def _constant(self, value: object) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
