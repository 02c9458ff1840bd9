"""Tunes the sentence encoder on labelled disasters with low-rank adapters."""

from collections.abc import Sequence

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from modeling.damage.pretraining.batches import optimise
from modeling.text import bert

RANK = 16
FROZEN_LAYERS = 3
BATCH = 32
MAX_TOKENS = 56
TOKEN_DROPOUT = 0.08


class AdaptedEncoder(nn.Module):
    """The published encoder, frozen, with a trainable correction `up @ down` to each upper weight matrix."""

    def __init__(self) -> None:
        super().__init__()
        self.base = load_file(bert.download())
        self.names = [
            f"encoder.layer.{layer}.{part}" for layer in range(FROZEN_LAYERS, bert.LAYERS) for part in bert.DENSE_PARTS
        ]
        shapes = [self.base[f"{name}.weight"].shape for name in self.names]
        self.up = nn.ParameterList(torch.zeros(rows, RANK) for rows, _ in shapes)
        self.down = nn.ParameterList(torch.randn(RANK, columns) / columns**0.5 for _, columns in shapes)

    def adapters(self) -> dict[str, np.ndarray]:
        return {
            f"{name}.{side}": matrix.detach().numpy().astype(np.float16)
            for side, matrices in (("up", self.up), ("down", self.down))
            for name, matrix in zip(self.names, matrices, strict=True)
        }

    def forward(self, ids: Tensor) -> Tensor:
        mask = ids != bert.PADDING
        x = self.base["embeddings.word_embeddings.weight"][ids]
        x = x + self.base["embeddings.position_embeddings.weight"][: ids.shape[1]]
        x = self._norm(x + self.base["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for layer in range(bert.LAYERS):
            x = self._layer(x, mask, f"encoder.layer.{layer}")
        return (x * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

    def _layer(self, x: Tensor, mask: Tensor, name: str) -> Tensor:
        query, key, value = (
            self._dense(x, f"{name}.attention.self.{part}").unflatten(-1, (bert.HEADS, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
        attended = self._dense(attended.transpose(1, 2).flatten(2), f"{name}.attention.output.dense")
        x = self._norm(x + attended, f"{name}.attention.output")
        inner = functional.gelu(self._dense(x, f"{name}.intermediate.dense"))
        return self._norm(x + self._dense(inner, f"{name}.output.dense"), f"{name}.output")

    def _dense(self, x: Tensor, name: str) -> Tensor:
        y = functional.linear(x, self.base[f"{name}.weight"], self.base[f"{name}.bias"])
        if name not in self.names:
            return y
        index = self.names.index(name)
        return y + functional.linear(functional.linear(x, self.down[index]), self.up[index])

    def _norm(self, x: Tensor, name: str) -> Tensor:
        weight, bias = self.base[f"{name}.LayerNorm.weight"], self.base[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(x, weight.shape, weight, bias, bert.EPSILON)


def tune_encoder(tokens: Sequence[list[int]], targets: np.ndarray, epochs: int) -> dict[str, np.ndarray]:
    """Return the adapters, and the layer from the tuned vectors to the three classes.

    `targets` has a column of class numbers for each task, -1 where a post has none. The first is the label; the
    others keep finer distinctions alive in the vectors.
    """
    torch.manual_seed(0)
    encoder = AdaptedEncoder()
    heads = [nn.Linear(bert.WIDTH, classes) for classes in targets.max(axis=0).clip(min=0) + 1]
    shares = [1.0] + [0.4] * (len(heads) - 1)

    def loss(batch: np.ndarray) -> Tensor:
        ids = torch.from_numpy(bert.pad([tokens[row][:MAX_TOKENS] for row in batch]))
        # Hiding some words stops the encoder from recognising a disaster by its names.
        ids[(torch.rand(ids.shape) < TOKEN_DROPOUT) & (ids > bert.UNKNOWN)] = bert.UNKNOWN
        vectors = encoder(ids)
        losses = [
            share * functional.cross_entropy(head(vectors), target, ignore_index=-1, reduction="sum")
            for share, head, target in zip(shares, heads, torch.from_numpy(targets[batch]).T, strict=True)
        ]
        return torch.stack(losses).sum() / BATCH

    trained = nn.ModuleList([encoder, *heads]).parameters()
    optimise(trained, loss, tokens, epochs=epochs, batch_size=BATCH, learning_rate=1.5e-3)
    classes = {f"classes.{name}": value.numpy() for name, value in heads[0].state_dict().items()}
    return encoder.adapters() | classes
