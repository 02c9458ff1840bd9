"""Shares posts out among concurrent quakes, by their time, place and language."""

from collections.abc import Sequence

import numpy as np

from modeling.geo.distance import EARTH_RADIUS
from modeling.intensity.audience import Audience
from modeling.intensity.voices import Voices
from modeling.intensity.windows import MINUTE

# How many placed posts it takes to outweigh what language alone suggests.
GUESS_WEIGHT = 3
# Smaller chances count as none, or a burst on the other side of the world would leak through in proportion.
FAINTEST = 0.05
# Posts may have a cause that no catalogue lists. It competes like a quake of this loudness.
UNKNOWN_CAUSE = 300
# Talk of a quake fades as a power of the time since, like its aftershocks.
FADING_MINUTES, FADING_POWER = 10, 1.5


def closeness(voices: Voices, audience: Audience, groups: np.ndarray) -> np.ndarray:
    """The chance that each post's author is where the quake could be felt.

    A post with no place takes after the placed ones of its language and group (one source over some minutes), and
    a post with no language either takes after its whole group, or failing that its source. Posts count by their
    weight, so that one loud account abroad cannot move everyone else there.
    """
    squared_km = 2 * (1 - voices.point @ audience.centre) * EARTH_RADIUS**2
    # 1 near the epicentre, falling smoothly to 0 at one and a half times the reach.
    near = (1 - (squared_km / (1.5 * audience.reach_km) ** 2) ** 2).clip(0) ** 2
    abroad = np.append(~voices.country.categories.isin(audience.countries), False)[voices.country.codes]
    near[np.isnan(near) & abroad] = 0

    lang = voices.lang.codes.astype(int)
    spoken = np.array([audience.speakers.get(name, 0) for name in voices.lang.categories.tolist()] + [np.nan])
    near = _take_after(near, voices.weight, groups * len(spoken) + lang + 1, spoken[lang])
    near = _take_after(near, voices.weight, groups, _take_after(near, voices.weight, voices.source, 1.0))
    return np.where(near < FAINTEST, 0, near)


def fading(elapsed: np.ndarray) -> np.ndarray:
    """The rate of talk that many microseconds after a quake, from 1 at first."""
    return (elapsed > 0) * (1 + elapsed.clip(0) / (FADING_MINUTES * MINUTE)) ** -FADING_POWER


def shares(voices: Voices, audiences: Sequence[Audience], groups: np.ndarray) -> np.ndarray:
    """A row per quake, of its share in each post. Its claim is its loudness, times fading and closeness."""
    claims = np.array(
        [each.loudness * fading(voices.time - each.origin) * closeness(voices, each, groups) for each in audiences]
    )
    return claims / (claims.sum(axis=0) + UNKNOWN_CAUSE)


def _take_after(values: np.ndarray, weights: np.ndarray, groups: np.ndarray, guess: float | np.ndarray) -> np.ndarray:
    """Fill each missing value with the mean of its group's known ones, drawn towards a guess."""
    known = ~np.isnan(values)
    if known.all():
        return values
    totals, counts = np.bincount(groups, np.where(known, values, 0) * weights), np.bincount(groups, known * weights)
    return np.where(known, values, (totals[groups] + GUESS_WEIGHT * guess) / (counts[groups] + GUESS_WEIGHT))
