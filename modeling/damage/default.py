"""The default classifier. A fast tier scores every post, and the encoder revisits the doubtful and the harmful."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from modeling.cards import Card, read_card, write_card
from modeling.damage.aspects import score_frame
from modeling.damage.fast import Reading
from modeling.damage.head import Evidence, Head
from modeling.damage.labels import DAMAGE
from modeling.damage.pretrained import Pretrained
from modeling.damage.prior import prior_logits
from modeling.text.cues import reports_harm

# From posts to the encoder's vectors. A caller that keeps vectors passes its own.
Encode = Callable[[Sequence[str]], np.ndarray]

# The encoder revisits a post with this chance of damage, or whose likeliest class has less than that.
REVISIT_DAMAGE, REVISIT_DOUBT = 0.08, 0.75

TIERS = ("fast", "encoder")


def fast_evidence(reading: Reading) -> Evidence:
    return _evidence(reading, [reading.logits], reading.features)


def encoder_evidence(reading: Reading, pretrained: Pretrained, vectors: np.ndarray) -> Evidence:
    vectors = vectors.astype(np.float32)
    return _evidence(reading, [reading.logits, pretrained.encoder_logits(vectors)], vectors)


def _evidence(reading: Reading, networks: list[np.ndarray], features: np.ndarray) -> Evidence:
    harm = reports_harm(reading.cues)[:, None].astype(np.float32)
    signs = np.hstack([harm, *(0.1 * (logits - logits.mean(axis=1, keepdims=True)) for logits in networks)])
    return Evidence(prior_logits(reading, networks), signs, features, reading.ngrams)


@dataclass
class DefaultClassifier:
    pretrained: Pretrained
    fast_head: Head
    encoder_head: Head
    details: Card

    def first_scores(self, texts: Sequence[str], langs: Sequence[str] = ()) -> pd.DataFrame:
        """The fast tier's scores, which need no download. Both tiers read all languages alike."""
        reading = self.pretrained.fast.read(texts)
        probabilities = self.fast_head.probabilities(fast_evidence(reading))
        return score_frame(reading, probabilities).assign(revisit=_needs_revisit(probabilities))

    def final_scores(
        self, texts: Sequence[str], langs: Sequence[str] = (), encode: Encode | None = None
    ) -> pd.DataFrame:
        """The scores once the encoder has had its turn. Raises `UnavailableError` if it cannot be downloaded."""
        reading = self.pretrained.fast.read(texts)
        probabilities = self.fast_head.probabilities(fast_evidence(reading))
        if len(rows := np.flatnonzero(_needs_revisit(probabilities))):
            vectors = (encode or self.pretrained.encode)([texts[row] for row in rows.tolist()])
            evidence = encoder_evidence(reading[rows], self.pretrained, vectors)
            probabilities[rows] = self.encoder_head.probabilities(evidence)
        return score_frame(reading, probabilities).assign(revisit=False)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "heads.npz") as arrays:
            fast, encoder = (
                Head(*(arrays[f"{tier}.{field.name}"].astype(np.float32) for field in fields(Head))) for tier in TIERS
            )
        return cls(Pretrained.load(folder), fast, encoder, read_card(folder, "damage")["training"])

    def save(self, folder: Path) -> None:
        write_card(folder, task="damage", method="default", training=self.details, pretrained=self.pretrained.card)
        self.pretrained.save(folder)
        arrays = {
            f"{tier}.{name}": array.astype(np.float16)
            for tier, head in zip(TIERS, (self.fast_head, self.encoder_head), strict=True)
            for name, array in vars(head).items()
        }
        np.savez_compressed(folder / "heads.npz", allow_pickle=False, **arrays)


def _needs_revisit(probabilities: np.ndarray) -> np.ndarray:
    return (probabilities[:, DAMAGE] >= REVISIT_DAMAGE) | (probabilities.max(axis=1) < REVISIT_DOUBT)
