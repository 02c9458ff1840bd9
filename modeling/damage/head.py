"""The last layer of each tier: a softmax regression that corrects the pre-trained scores from a corpus in seconds."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

# Likeness to the nearest of the corpus's events, 1 being its typical post: up to the first a post is foreign, from
# the second it is at home.
FOREIGN, FAMILIAR = 0.75, 0.9
# How much of the correction applies to a foreign post.
FOREIGN_TRUST = 0.25


@dataclass
class Evidence:
    """A row for each post, from the pre-trained parts."""

    # The scores that stand where the corpus says nothing.
    prior: np.ndarray
    # A few strong signs, such as a word for harm, whose weight the corpus may change freely.
    signs: np.ndarray
    features: np.ndarray
    ngrams: sparse.csr_array

    def __getitem__(self, rows: np.ndarray) -> "Evidence":
        return Evidence(self.prior[rows], self.signs[rows], self.features[rows], self.ngrams[rows])


@dataclass
class Head:
    dense_weights: np.ndarray
    ngram_weights: np.ndarray
    bias: np.ndarray
    # A column of typical n-grams for each event, scaled so that their product with a post's is its likeness.
    centroids: np.ndarray
    # Calibration: every logit is multiplied by it.
    sharpness: np.ndarray

    def logits(self, evidence: Evidence) -> np.ndarray:
        """Much of what one disaster teaches is its own names and class shares, so it counts for less elsewhere."""
        dense = np.hstack([evidence.signs, evidence.features])
        correction = dense @ self.dense_weights + evidence.ngrams @ self.ngram_weights + self.bias
        trust = np.interp((evidence.ngrams @ self.centroids).max(axis=1), [FOREIGN, FAMILIAR], [FOREIGN_TRUST, 1])
        return (evidence.prior + trust[:, None] * correction) * self.sharpness

    def probabilities(self, evidence: Evidence) -> np.ndarray:
        return softmax(self.logits(evidence), axis=1)
