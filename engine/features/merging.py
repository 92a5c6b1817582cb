"""Token merging, after Bolya et al. 2023: patches that say the same thing go on as one token."""

import numpy as np
from onnx import TensorProto

from picsift.engine.features.graph import Graph

HEAD_WIDTH = 64
ATTENTION_POWER = np.float32(0.7)


class Merger:
    """Keeps count of how many patches each token stands for."""

    def __init__(self, graph: Graph, tokens: int) -> None:
        self._graph = graph
        self._tokens = tokens
        self._sizes = graph.op("Identity", np.ones((1, tokens, 1), np.float32))
        self.log_sizes = graph.op("Identity", np.zeros((1, 1, tokens), np.float32))
        """Added to attention scores, so that a token is heard as often as it has patches."""
        self.bias = ""
        """The same as a square, for fused attention; nothing until tokens have been merged."""

    def merge(self, x: str, query: str, key: str, kept: int) -> str:
        """Each token that goes joins one that stays, and their mean keeps their length."""
        op = self._graph.op
        weights = self._importance(query, key)
        owners = op("ArgMin", self._costs_of_joining(x, weights, kept), axis=1)
        members = op("Cast", op("Equal", owners, np.arange(kept)[:, None]), to=TensorProto.FLOAT)
        self._sizes, self._tokens = op("MatMul", members, self._sizes), kept
        self.log_sizes = self._as_row(op("Log", self._sizes))
        self.bias = op("Expand", self.log_sizes, [1, 1, kept, kept])
        shares = op("LpNormalization", op("Mul", members, self._as_row(weights)), p=1)
        lengths = op("MatMul", shares, op("ReduceL2", x, [-1]))
        return op("Mul", op("LpNormalization", op("MatMul", shares, x)), lengths)

    def _costs_of_joining(self, x: str, weights: str, kept: int) -> str:
        """Ward's cost, from each token that stays (a row) to each token (a column)."""
        op, others = self._graph.op, self._as_row(weights)
        directions = op("LpNormalization", x)
        cosines = op("MatMul", directions, op("Transpose", directions, perm=[0, 2, 1]))
        ward = op("Div", op("Mul", weights, others), op("Add", weights, others))
        costs = op("Mul", op("Sub", np.float32(1), cosines), ward)
        # Those stay that are costliest to fold into a more important one.
        upwards = op("Where", op("Less", weights, others), costs, np.float32(np.inf))
        _, staying = self._graph.ops(
            "TopK", 2, op("ReduceMin", upwards, [0, 2], keepdims=0), [kept]
        )
        own_first = op("Sub", costs, np.eye(self._tokens, dtype=np.float32))
        return op("Gather", own_first, staying, axis=1)

    def _importance(self, query: str, key: str) -> str:
        """A token's size, times a power of the attention that each of its patches receives."""
        op, by_head = self._graph.op, [self._tokens, self._graph.heads, -1]
        asking = np.arange(0, self._tokens, 3)  # a third of the tokens is poll enough
        queries = op(
            "Transpose", op("Gather", op("Reshape", query, by_head), asking), perm=[1, 0, 2]
        )
        keys = op("Transpose", op("Reshape", key, by_head), perm=[1, 2, 0])
        scores = op("Div", op("MatMul", queries, keys), np.float32(HEAD_WIDTH**0.5))
        attention = op("Softmax", op("Add", scores, self.log_sizes))
        votes = self._as_row(op("Gather", self._sizes, asking, axis=1))
        received = op("ReduceMean", op("MatMul", votes, attention), [0])
        each = op("Div", op("Transpose", received, perm=[0, 2, 1]), self._sizes)
        return op("Mul", self._sizes, op("Pow", each, ATTENTION_POWER))

    def _as_row(self, column: str) -> str:
        return self._graph.op("Transpose", column, perm=[0, 2, 1])
