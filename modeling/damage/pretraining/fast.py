"""Trains the fast tier's network, which `modeling.damage.fast` runs."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from modeling.damage.fast import ASPECTS
from modeling.damage.labels import LABELS
from modeling.damage.marks import MARKS
from modeling.damage.pretraining.batches import optimise
from modeling.text import bert
from modeling.text.cues import CUES
from modeling.text.encoder import token_embeddings

TOKEN_WIDTH = 24
HIDDEN_WIDTH = 64
TOKEN_DROPOUT = 0.15
# This share of posts is shown without its tokens, so that the word lists alone must do for an unseen language.
BLIND_SHARE = 0.25


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # The encoder's embeddings put translations close together, so a projection learnt on English serves others.
        self.projection = nn.Linear(bert.WIDTH, TOKEN_WIDTH)
        self.hidden = nn.Linear(2 * TOKEN_WIDTH + len(CUES), HIDDEN_WIDTH)
        self.classes = nn.Linear(HIDDEN_WIDTH + len(CUES), len(LABELS))
        self.aspects = nn.Linear(HIDDEN_WIDTH + len(CUES) + len(MARKS), len(ASPECTS))

    def token_vectors(self, embeddings: np.ndarray) -> Tensor:
        return self.projection(functional.layer_norm(torch.tensor(embeddings).float(), (bert.WIDTH,)))

    def forward(self, embeddings: np.ndarray, kept: Tensor, cues: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        vectors = self.token_vectors(embeddings) * kept[..., None]
        means = vectors.sum(1) / kept.sum(1, keepdim=True).clamp(min=1)
        hidden = self.hidden(torch.cat([means, vectors.relu().amax(1), cues], 1)).relu()
        return self.classes(torch.cat([hidden, cues], 1)), self.aspects(torch.cat([hidden, cues, marks], 1))


def train_fast(
    tokens: Sequence[list[int]], cues: np.ndarray, marks: np.ndarray, labels: np.ndarray, aspects: np.ndarray
) -> dict[str, np.ndarray]:
    """`aspects` has a column of 0 or 1 for each of `ASPECTS`, NaN where the post's corpus does not say."""
    torch.manual_seed(0)
    network = Network()
    embeddings = token_embeddings()
    class_weights = torch.tensor(np.bincount(labels) ** -0.5).float()

    def loss(batch: np.ndarray) -> Tensor:
        ids = bert.pad([tokens[row] for row in batch])
        kept = torch.tensor(ids > bert.UNKNOWN) & (torch.rand(ids.shape) > TOKEN_DROPOUT)
        kept &= torch.rand(len(batch), 1) > BLIND_SHARE
        classes, logits = network(embeddings[ids], kept, torch.tensor(cues[batch]), torch.tensor(marks[batch]))
        wanted = torch.tensor(aspects[batch]).float()
        known = ~wanted.isnan()
        aspect_loss = functional.binary_cross_entropy_with_logits(logits[known], wanted[known], reduction="sum")
        return functional.cross_entropy(classes, torch.tensor(labels[batch]), class_weights) + aspect_loss / len(batch)

    optimise(network.parameters(), loss, tokens, epochs=5, batch_size=64, learning_rate=4e-3)
    with torch.no_grad():
        table = torch.cat([network.token_vectors(part) for part in np.array_split(embeddings, 20)]).numpy()
    table[: bert.UNKNOWN + 1] = 0
    scale = np.abs(table).max(axis=0) / 127
    layers = {name: value.numpy() for name, value in network.state_dict().items() if "projection" not in name}
    return {"tokens": np.round(table / scale).astype(np.int8), "tokens.scale": scale, **layers}
