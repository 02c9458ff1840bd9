"""Fits a head to a corpus, and calibrates it on posts that the fit has not seen."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax
from sklearn.model_selection import GroupKFold

from modeling.damage.head import Evidence, Head
from modeling.damage.labels import LABELS
from modeling.text.ngrams import BUCKETS

CLASSES = len(LABELS)
CALIBRATION_FOLDS = 3
MAX_CENTROIDS = 8


@dataclass(frozen=True)
class Settings:
    # How far the corpus may move the scores through each kind of evidence: the prior variances of the weights.
    feature_freedom: float = 0.7
    ngram_freedom: float = 15.0
    # 0 keeps the corpus's class shares, and 1 evens them out.
    balance: float = 0.2


def fit_calibrated(
    evidence: Evidence, labels: np.ndarray, events: np.ndarray, copies: np.ndarray, settings: Settings
) -> Head:
    """Calibrates on unseen events where there are enough; otherwise copies of a text at least stay together."""
    groups = events if len(set(events)) > CALIBRATION_FOLDS else copies
    logits = np.zeros((len(labels), CLASSES))
    for seen, unseen in GroupKFold(CALIBRATION_FOLDS).split(labels, groups=groups):
        logits[unseen] = fit(evidence[seen], labels[seen], events[seen], settings).logits(evidence[unseen])
    sharpness = minimize_scalar(
        lambda factor: -log_softmax(logits * factor, axis=1)[np.arange(len(labels)), labels].mean(), bounds=(0.3, 2)
    ).x
    return replace(fit(evidence, labels, events, settings), sharpness=np.array([sharpness], np.float32))


def fit(evidence: Evidence, labels: np.ndarray, events: np.ndarray, settings: Settings) -> Head:
    """With weights of zero the head repeats the prior, so that is near where a small corpus leaves it."""
    dense = np.hstack([evidence.signs, evidence.features])
    centre = dense.mean(axis=0)
    scales = np.ones(dense.shape[1], dtype=np.float32)
    scales[evidence.signs.shape[1] :] = np.sqrt(settings.feature_freedom / (evidence.features.var(axis=0).sum() + 0.1))
    dense = np.column_stack([(dense - centre) * scales, np.ones(len(labels))]).astype(np.float32)
    # An n-gram of a single post can teach nothing about another.
    used = np.flatnonzero(np.bincount(evidence.ngrams.indices) > 1)
    ngram_scale = np.float32(np.sqrt(settings.ngram_freedom))
    ngrams = evidence.ngrams[:, used] * ngram_scale

    wanted = np.eye(CLASSES)[labels]
    # A corpus that was collected without some class says nothing against it.
    prior = np.where(wanted.any(axis=0), evidence.prior, -100)
    shares = _shares(labels, settings.balance) * _shares(events, 0.5)
    shares = (shares / shares.mean())[:, None]

    def split(flat: np.ndarray) -> list[np.ndarray]:
        return np.split(flat.astype(np.float32).reshape(-1, CLASSES), [dense.shape[1]])

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        of_dense, of_ngrams = split(flat)
        logs = log_softmax(prior + dense @ of_dense + ngrams @ of_ngrams, axis=1)
        errors = (shares * (np.exp(logs) - wanted)).astype(np.float32)
        gradient = np.vstack([dense.T @ errors, ngrams.T @ errors]).ravel() + flat
        return flat @ flat / 2 - (shares * wanted * logs).sum(), gradient

    start = np.zeros((dense.shape[1] + len(used)) * CLASSES)
    options = {"maxiter": 40, "maxcor": 5, "ftol": 1e-4}
    of_dense, of_ngrams = split(minimize(cost, start, jac=True, method="L-BFGS-B", options=options).x)
    dense_weights = of_dense[:-1] * scales[:, None]
    ngram_weights = np.zeros((BUCKETS, CLASSES), dtype=np.float32)
    ngram_weights[used] = of_ngrams * ngram_scale
    return Head(
        dense_weights,
        ngram_weights,
        bias=of_dense[-1] - centre @ dense_weights,
        centroids=_centroids(evidence.ngrams, events),
        sharpness=np.ones(1, np.float32),
    )


def _centroids(ngrams: sparse.csr_array, events: np.ndarray) -> np.ndarray:
    """One for each of the largest events, and one for all the smaller together.

    The square roots keep one search word, such as "terremoto", from making a Spanish post look Italian.
    """
    largest = np.argsort(-np.bincount(events), kind="stable")[: MAX_CENTROIDS - 1]
    groups = np.where(np.isin(events, largest), events, -1)
    columns = []
    for group in np.unique(groups):
        own = ngrams[groups == group]
        totals = own.sum(axis=0)
        # Each post is compared with the others only, as a new post would be.
        shared = own.copy()
        shared.data *= np.sqrt((totals[own.indices] - own.data).clip(min=0))
        columns.append(np.sqrt(totals) / max(np.median(shared.sum(axis=1)), 1))
    return np.column_stack(columns).astype(np.float32)


def _shares(groups: np.ndarray, balance: float) -> np.ndarray:
    """A weight for each row that is smaller, the larger its group."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return sizes[members].astype(float) ** -balance
