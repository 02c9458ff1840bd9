"""A committee of small neural networks, fitted by scikit-learn and kept as plain arrays."""

import warnings
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

MEMBERS = 8
SETTINGS = {"hidden_layer_sizes": (64, 64), "alpha": 0.3, "batch_size": 256, "learning_rate_init": 2e-3, "max_iter": 40}


class Committee(NamedTuple):
    """Answers several yes-or-no questions at once. A layer has a matrix per member, with the biases as its last row."""

    centre: np.ndarray
    spread: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    first_layer: np.ndarray
    second_layer: np.ndarray
    output_layer: np.ndarray

    @classmethod
    def fit(cls, inputs: np.ndarray, answers: np.ndarray) -> Self:
        centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
        members = []
        with warnings.catch_warnings():
            # Stopping early is meant: it keeps the networks from learning the noise.
            warnings.simplefilter("ignore", ConvergenceWarning)
            for seed in range(MEMBERS):
                network = MLPClassifier(**SETTINGS, random_state=seed).fit((inputs - centre) / spread, answers)
                members.append([np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True)])
        layers = (np.stack(layer) for layer in zip(*members, strict=True))
        return cls(centre, spread, inputs.min(axis=0), inputs.max(axis=0), *layers)

    def predict(self, inputs: np.ndarray) -> np.ndarray:
        """The members' mean chance of each answer being yes."""
        # Beyond the range that it has seen, a network runs off in a straight line.
        scaled = (inputs.clip(self.lowest, self.highest).astype(float) - self.centre) / self.spread
        total = np.zeros((len(inputs), self.output_layer.shape[-1]))
        for *hidden, output in zip(self.first_layer, self.second_layer, self.output_layer, strict=True):
            signal = scaled
            for layer in hidden:
                signal = np.maximum(signal @ layer[:-1] + layer[-1], 0)
            total += expit(signal @ output[:-1] + output[-1])
        return total / len(self.output_layer)
