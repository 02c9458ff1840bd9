"""The parts of the default classifier that are trained once, on other disasters, and that every model builds on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from safetensors.numpy import load

from modeling.cards import Card, read_card
from modeling.damage.fast import FastNetwork
from modeling.text.encoder import Encoder, encoder_key
from modeling.text.subwords import Subwords, readable

FILES = ("vocabulary.json.xz", "fast.safetensors", "adapters.safetensors")

# Retrained models share these parts, which are large and slow to load.
_subwords = lru_cache(maxsize=1)(Subwords)
_encoder = lru_cache(maxsize=1)(Encoder)


@dataclass
class Pretrained:
    vocabulary: bytes
    fast_weights: bytes
    adapters: bytes
    # For the card: the events that these parts have seen, and the settings.
    details: Card

    @classmethod
    def load(cls, folder: Path) -> Self:
        details = read_card(folder, "damage")["pretrained"]
        vocabulary, fast_weights, adapters = contents = [(folder / name).read_bytes() for name in FILES]
        if _checksum(contents) != details["sha256"]:
            raise ValueError("its pre-trained files are not the ones that its card describes")
        return cls(vocabulary, fast_weights, adapters, details)

    @property
    def card(self) -> Card:
        return self.details | {"sha256": _checksum([self.vocabulary, self.fast_weights, self.adapters])}

    def save(self, folder: Path) -> None:
        for name, content in zip(FILES, (self.vocabulary, self.fast_weights, self.adapters), strict=True):
            (folder / name).write_bytes(content)

    @cached_property
    def subwords(self) -> Subwords:
        return _subwords(self.vocabulary)

    @cached_property
    def fast(self) -> FastNetwork:
        return FastNetwork(self.subwords, load(self.fast_weights))

    @cached_property
    def encoder(self) -> Encoder:
        """Downloads the published encoder on first use, and raises `UnavailableError` if it cannot."""
        return _encoder(self.adapters)

    @cached_property
    def encoder_key(self) -> str:
        return encoder_key(self.adapters)

    @cached_property
    def _classes(self) -> tuple[np.ndarray, np.ndarray]:
        weights = load(self.adapters)
        return weights["classes.weight"], weights["classes.bias"]

    def encode(self, posted: Sequence[str], threads: int = 1) -> np.ndarray:
        """The encoder's vector for each post. Posts that read the same are encoded once."""
        rows, texts = pd.factorize(np.array([readable(text) for text in posted], dtype=object))
        return self.encoder.encode([self.subwords.tokens(text) for text in texts], threads)[rows]

    def encoder_logits(self, vectors: np.ndarray) -> np.ndarray:
        weight, bias = self._classes
        return vectors @ weight.T + bias


def _checksum(contents: list[bytes]) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()
