"""A committee of small neural networks, fitted by scikit-learn and kept as plain arrays."""

import warnings
from typing import NamedTuple, Self

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

MEMBERS = 8
SETTINGS = {"hidden_layer_sizes": (64, 64), "alpha": 0.5, "batch_size": 256, "learning_rate_init": 2e-3, "max_iter": 40}
# A network learns little from raw coordinates. Each member sees them through its own random waves over the globe,
# with about this many radians of phase per radian of arc: some tell continents apart, and some regions.
WAVE_NUMBERS = np.repeat([5, 20], 8)


class Committee(NamedTuple):
    """Answers several yes-or-no questions at once, from `inputs` and `points`, which are unit vectors.

    A layer has a matrix per member, with the biases as its last row.
    """

    centre: np.ndarray
    spread: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    waves: np.ndarray
    first_layer: np.ndarray
    second_layer: np.ndarray
    output_layer: np.ndarray

    @classmethod
    def fit(cls, inputs: np.ndarray, points: np.ndarray, answers: np.ndarray) -> Self:
        centre, spread = inputs.mean(axis=0), inputs.std(axis=0) + 1e-3
        waves = np.random.default_rng(0).normal(size=(MEMBERS, 3, len(WAVE_NUMBERS))) * WAVE_NUMBERS
        members = []
        with warnings.catch_warnings():
            # Stopping early is meant: it keeps the networks from learning the noise.
            warnings.simplefilter("ignore", ConvergenceWarning)
            for seed in range(MEMBERS):
                signal = _with_waves((inputs - centre) / spread, points @ waves[seed]).astype(np.float32)
                network = MLPClassifier(**SETTINGS, random_state=seed).fit(signal, answers)
                members.append([np.vstack(layer) for layer in zip(network.coefs_, network.intercepts_, strict=True)])
        layers = (np.stack(layer) for layer in zip(*members, strict=True))
        return cls(centre, spread, inputs.min(axis=0), inputs.max(axis=0), waves, *layers)

    def predict(self, inputs: np.ndarray, points: np.ndarray) -> np.ndarray:
        """The members' mean chance of each answer being yes."""
        # Beyond the range that it has seen, a network runs off in a straight line.
        scaled = (inputs.clip(self.lowest, self.highest).astype(float) - self.centre) / self.spread
        total = np.zeros((len(inputs), self.output_layer.shape[-1]))
        members = zip(self.waves, self.first_layer, self.second_layer, self.output_layer, strict=True)
        for waves, *hidden, output in members:
            signal = _with_waves(scaled, points @ waves)
            for layer in hidden:
                signal = np.maximum(signal @ layer[:-1] + layer[-1], 0)
            total += expit(signal @ output[:-1] + output[-1])
        return total / len(self.output_layer)


def _with_waves(scaled: np.ndarray, phases: np.ndarray) -> np.ndarray:
    # With the variance of the other inputs.
    return np.hstack([scaled, np.sqrt(2) * np.sin(phases), np.sqrt(2) * np.cos(phases)])
