"""What the number of witnesses in each cell of a grid, and their reports of damage, say of the intensity there.

How many people post is unknown, so only its fall with distance counts: where nearly all feel a quake the witnesses
per head level off, and beyond that they dwindle. The curves follow the wording of the Mercalli scale.
"""

import numpy as np
from scipy.ndimage import gaussian_filter
from scipy.special import expit, softmax, xlogy

OFFSETS = np.linspace(-1.5, 1.5, 31)
# How far a whole quake, and one place within it, usually stray from the equation.
QUAKE_SPREAD, CELL_SPREAD = 0.5, 0.4
# Equally shaken communities differ about as much in their posting as the mean itself: a negative binomial's shape.
UPTAKE_SHAPE = 1.0
BLOCK = 3  # cells a side
# GeoNames has no farms, and people are not always at home.
FEWEST_PEOPLE = 1000
# Neighbours repeat one another, so this many witnesses say all that a place can.
MOST_VOICES = 30
RATE_ROUNDS = 30


def felt_share(intensity: np.ndarray) -> np.ndarray:
    """A few feel II, many IV and nearly all V. Some post who felt nothing."""
    return 0.01 + 0.99 * expit((intensity - 3.5) / 0.5)


def damage_share(intensity: np.ndarray) -> np.ndarray:
    """Things fall at VI and walls crack at VII."""
    return 0.01 + 0.25 * expit((intensity - 7) / 0.7)


def quake_offset(curves: np.ndarray, people: np.ndarray, witnesses: np.ndarray) -> float:
    """The expected offset, given the grid of intensities that each of `OFFSETS` leads to."""
    inhabited = _blocks(people) >= FEWEST_PEOPLE
    heard = _blocks(witnesses)[inhabited]
    if not heard.any():
        return 0
    feeling = _blocks(people * felt_share(curves))[:, inhabited]
    likelihood = _log_likelihood(heard, _rate(heard, feeling) * feeling).sum(axis=1)
    return float(softmax(likelihood - (OFFSETS / QUAKE_SPREAD) ** 2 / 2) @ OFFSETS)


def cell_offsets(intensity: np.ndarray, people: np.ndarray, witnesses: np.ndarray, damage: np.ndarray) -> np.ndarray:
    """Each cell's expected offset, from the witnesses in and around it."""
    people, witnesses, damage = (2 * np.pi * gaussian_filter(count, 1) for count in (people, witnesses, damage))
    tried = intensity + OFFSETS[:, None, None]
    voices = MOST_VOICES / np.maximum(witnesses, MOST_VOICES)
    harmed = damage_share(tried)
    belief = voices * (xlogy(damage, harmed) + xlogy(witnesses - damage, 1 - harmed))
    inhabited = people >= FEWEST_PEOPLE
    if witnesses[inhabited].any():
        heard = witnesses[inhabited]
        rate = _rate(heard, (people * felt_share(intensity))[inhabited])
        belief[:, inhabited] += _log_likelihood(heard, rate * (people * felt_share(tried))[:, inhabited])
    return np.tensordot(OFFSETS, softmax(belief - (OFFSETS[:, None, None] / CELL_SPREAD) ** 2 / 2, axis=0), axes=1)


def _rate(heard: np.ndarray, feeling: np.ndarray) -> np.ndarray:
    """The likeliest number of witnesses for each person who felt the quake."""
    rate = heard.sum() / feeling.sum(axis=-1, keepdims=True)
    for _ in range(RATE_ROUNDS):
        weight = 1 / (UPTAKE_SHAPE + rate * feeling)
        rate = (weight * heard).sum(axis=-1, keepdims=True) / (weight * feeling).sum(axis=-1, keepdims=True)
    return rate


def _log_likelihood(heard: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return xlogy(heard, expected) - (heard + UPTAKE_SHAPE) * np.log(expected + UPTAKE_SHAPE)


def _blocks(cells: np.ndarray) -> np.ndarray:
    firsts = np.arange(0, cells.shape[-1], BLOCK)
    return np.add.reduceat(np.add.reduceat(cells, firsts, axis=-1), firsts, axis=-2)
