"""The learning algorithms. Each draws hyperplanes, whose margins then become probabilities."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC

from modeling.damage.labels import LABELS
from modeling.damage.paper.config import Config

FOLDS = 3


@dataclass
class LinearModel:
    """A softmax over the feature columns that the training posts had."""

    columns: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    def probabilities(self, features: sparse.csr_array) -> np.ndarray:
        return softmax(_scaled(features, self.columns) @ self.weights + self.bias.astype(float), axis=1)

    @classmethod
    def fit(cls, features: sparse.csr_array, labels: np.ndarray, config: Config) -> Self:
        # A class with too few posts to appear in every fold cannot be given a probability.
        usable = np.bincount(labels)[labels] >= FOLDS
        columns = np.unique(features.indices)
        matrix, labels = _scaled(features[usable], columns), labels[usable]
        learner = _learner(config)
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
        margins = cross_val_predict(learner, matrix, labels, cv=folds, method="decision_function")
        # Platt's scaling, for all classes at once. It is linear in the margins, so it folds into the weights.
        scaling = LogisticRegression().fit(margins.reshape(len(labels), -1), labels)
        learner.fit(matrix, labels)
        hyperplanes = sparse.csr_array(learner.coef_).toarray()

        weights = np.zeros((len(columns), len(LABELS)), dtype=np.float32)
        bias = np.full(len(LABELS), -30.0)
        bias[scaling.classes_] = 0
        # Of two classes, only the second has a score.
        scored = scaling.classes_[-len(scaling.coef_) :]
        weights[:, scored] = hyperplanes.T @ scaling.coef_.T
        bias[scored] = scaling.coef_ @ learner.intercept_ + scaling.intercept_
        return cls(columns, weights, bias)


def _learner(config: Config) -> Any:
    if config.algorithm == "libsvm":
        return SVC(C=config.cost, kernel="linear", decision_function_shape="ovo")
    if config.algorithm == "logistic":
        return LogisticRegression(C=config.cost)
    return LinearSVC(C=config.cost, tol=0.01, random_state=0)


def _scaled(features: sparse.csr_array, columns: np.ndarray) -> sparse.csr_array:
    """Rows of unit length, so that a long post does not outweigh a short one."""
    return normalize(features)[:, columns]
