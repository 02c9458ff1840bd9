"""The fast tier's pre-trained network: a small vector for each token, pooled, and the word lists."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from modeling.damage.marks import find_marks
from modeling.text import bert
from modeling.text.cues import COLUMN, find_cues
from modeling.text.ngrams import character_ngrams
from modeling.text.subwords import Subwords, readable

# What the network learns beside the three classes, from the corpora that have such labels.
ASPECTS = ("eyewitness", "casualties", "trapped")
SHOUT_WORDS = 3


@dataclass
class Reading:
    """All that is known of some posts before the encoder sees them, a row for each."""

    texts: np.ndarray
    cues: np.ndarray
    marks: np.ndarray
    ngrams: sparse.csr_array
    features: np.ndarray
    logits: np.ndarray
    aspects: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Reading":
        return Reading(*(column[rows] for column in vars(self).values()))

    def holds(self, *cues: str) -> np.ndarray:
        return self.cues[:, [COLUMN[cue] for cue in cues]].sum(axis=1) > 0

    def is_figurative(self) -> np.ndarray:
        # People also feel real quakes in the middle of a game, and give concerts for the victims.
        literal = self.holds("felt", "measure", "counted", "relief", "sympathy", "denied", "trapped", "help")
        return self.holds("figure", "pastime") & ~literal

    def is_shout(self) -> np.ndarray:
        """Little more than the word "earthquake"."""
        is_short = np.array([text.count(" ") < SHOUT_WORDS for text in self.texts], dtype=bool)
        return is_short & self.holds("quake") & ~self.is_figurative()


class FastNetwork:
    def __init__(self, subwords: Subwords, weights: dict[str, np.ndarray]) -> None:
        self.subwords = subwords
        self.weights = weights

    def read(self, posted: Sequence[str]) -> Reading:
        texts = [readable(text) for text in posted]
        cues, marks = find_cues(texts), find_marks(posted)
        pooled = self._pool([self.subwords.tokens(text) for text in texts])
        hidden = self._dense("hidden", pooled, cues).clip(min=0)
        return Reading(
            np.array(texts, dtype=object),
            cues,
            marks,
            character_ngrams(texts),
            features=np.hstack([pooled, hidden]),
            logits=self._dense("classes", hidden, cues),
            aspects=expit(self._dense("aspects", hidden, cues, marks)),
        )

    def _pool(self, tokens: list[list[int]]) -> np.ndarray:
        """The mean and the maximum of each post's token vectors. Marks and unknown tokens have vectors of zeros."""
        ids = np.array([token for post in tokens for token in post], dtype=int)
        starts = np.cumsum([0, *map(len, tokens)])[:-1]
        vectors = self.weights["tokens"][ids] * self.weights["tokens.scale"]
        counts = np.add.reduceat(ids > bert.UNKNOWN, starts).clip(min=1).astype(np.float32)
        return np.hstack([np.add.reduceat(vectors, starts) / counts[:, None], np.maximum.reduceat(vectors, starts)])

    def _dense(self, name: str, *inputs: np.ndarray) -> np.ndarray:
        return np.hstack(inputs) @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]
