"""Writes the encoder as an ONNX graph with 8-bit weights, one matrix at a time to keep memory low."""

from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from safetensors import safe_open

from modeling.text import bert

HEAD_WIDTH = bert.WIDTH // bert.HEADS
# Seven bits of the eight: on AVX2 processors, sums of full-range products overflow.
WEIGHT_RANGE = 63


def build_graph(adapters: dict[str, np.ndarray]) -> ModelProto:
    """From one post's token embeddings to the mean of its last layer, with the adapters merged in."""
    with safe_open(bert.download(), "numpy") as weights:
        graph = GraphBuilder(weights, adapters)
        x = graph.positioned("embedded")
        for layer in range(bert.LAYERS):
            x = graph.layer(x, f"encoder.layer.{layer}")
        vector = graph.node("ReduceMean", x, np.array([0]), keepdims=0)
    inputs = [helper.make_tensor_value_info("embedded", TensorProto.FLOAT, ["tokens", bert.WIDTH])]
    outputs = [helper.make_tensor_value_info(vector, TensorProto.FLOAT, [bert.WIDTH])]
    return helper.make_model(
        helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )


class GraphBuilder:
    """Each method adds nodes and returns the name of their result."""

    def __init__(self, weights: Any, adapters: dict[str, np.ndarray]) -> None:
        self.weight = weights.get_tensor
        self.adapters = adapters
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        self.nodes.append(helper.make_node(operator, names, [f"node{len(self.nodes)}"], **attributes))
        return self.nodes[-1].output[0]

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def positioned(self, x: str) -> str:
        positions = self.weight("embeddings.position_embeddings.weight")
        positions += self.weight("embeddings.token_type_embeddings.weight")[0]
        used = self.node("Slice", positions, np.array([0]), self.node("Shape", x, end=1))
        return self.add_and_norm(x, used, "embeddings")

    def layer(self, x: str, name: str) -> str:
        attended = self.dense(self.attention(x, f"{name}.attention.self"), f"{name}.attention.output.dense")
        x = self.add_and_norm(x, attended, f"{name}.attention.output")
        inner = self.node("Gelu", self.dense(x, f"{name}.intermediate.dense"))
        return self.add_and_norm(x, self.dense(inner, f"{name}.output.dense"), f"{name}.output")

    def attention(self, x: str, name: str) -> str:
        def by_head(part: str, order: list[int]) -> str:
            split = self.node("Reshape", self.dense(x, f"{name}.{part}"), np.array([-1, bert.HEADS, HEAD_WIDTH]))
            return self.node("Transpose", split, perm=order)

        scores = self.node("MatMul", by_head("query", [1, 0, 2]), by_head("key", [1, 2, 0]))
        shares = self.node("Softmax", self.node("Mul", scores, np.array(HEAD_WIDTH**-0.5, dtype=np.float32)))
        mixed = self.node("Transpose", self.node("MatMul", shares, by_head("value", [1, 0, 2])), perm=[1, 0, 2])
        return self.node("Reshape", mixed, np.array([-1, bert.WIDTH]))

    def dense(self, x: str, name: str) -> str:
        weight = self.weight(f"{name}.weight")
        if f"{name}.up" in self.adapters:
            weight += self.adapters[f"{name}.up"].astype(np.float32) @ self.adapters[f"{name}.down"].astype(np.float32)
        scales = np.abs(weight).max(axis=1) / WEIGHT_RANGE
        rounded = np.round(weight.T / scales).astype(np.int8)
        bias = self.weight(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", x, rounded, scales, "", bias, domain="com.microsoft")

    def add_and_norm(self, x: str, y: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.LayerNorm.weight"), self.weight(f"{name}.LayerNorm.bias")
        return self.node("LayerNormalization", self.node("Add", x, y), scale, bias, epsilon=bert.EPSILON)
