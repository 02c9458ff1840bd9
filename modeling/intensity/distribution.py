"""The whole distribution of a quake's CDI, from which its value, interval and chances are read."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

LOWEST, HIGHEST = 1.0, 9.1
# VI or more, as numerals round half up.
STRONG = 5.5
# The 80% interval's ends, and between them the value that is shown.
LEVELS = (0.1, 0.5, 0.9)
# The scale is cut between the values that USGS's formula gives most often (1, 2, 2.2, 2.7, 3.1, 3.4, 3.8...).
CUTS = np.array([1.5, 2.05, 2.35, 2.6, 2.85, 3.2, 3.5, 3.75, 3.95, 4.2, 4.5, 4.9, 5.5, 6, 6.5, 7, 7.5, 8.2])


@dataclass(frozen=True)
class Distribution:
    """A piecewise linear distribution function per row: `below` is the chance of a CDI under each of the `knots`."""

    knots: np.ndarray
    below: np.ndarray

    @classmethod
    def from_chances(cls, reaching: np.ndarray) -> Self:
        """From the chances of reaching each of `CUTS`."""
        below = np.pad(np.sort(1 - reaching, axis=1), ((0, 0), (1, 1)), constant_values=(0, 1))
        return cls(np.broadcast_to([LOWEST, *CUTS, HIGHEST], below.shape), below)

    def shifted(self, units: np.ndarray) -> Self:
        return replace(self, knots=self.knots + units[:, None])

    def averaged_with(self, quantiles: np.ndarray) -> Self:
        """Bend each distribution half way to another forecast of its quantiles at `LEVELS`."""
        gaps = (np.sort(quantiles, axis=1) - self.quantiles()) / 2
        nearness = [np.interp(self.below, LEVELS, peak) for peak in np.eye(len(LEVELS))]
        moves = sum(near * gap[:, None] for near, gap in zip(nearness, gaps.T, strict=True))
        return replace(self, knots=np.sort(self.knots + moves, axis=1))

    def quantiles(self) -> np.ndarray:
        """A column for each of `LEVELS`."""
        columns = [_interpolate(level, self.below, self.knots) for level in LEVELS]
        return np.column_stack(columns).clip(LOWEST, HIGHEST)

    def chance_of(self, cdi: float) -> np.ndarray:
        """The chance of that CDI or more."""
        return 1 - _interpolate(cdi, self.knots, self.below)


def _interpolate(x: float, xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """`np.interp` for each row."""
    rows = np.arange(len(xs))
    upper = (xs < x).sum(axis=1).clip(1, xs.shape[1] - 1)
    left, right = xs[rows, upper - 1], xs[rows, upper]
    way = ((x - left) / np.maximum(right - left, 1e-12)).clip(0, 1)
    return ys[rows, upper - 1] + way * (ys[rows, upper] - ys[rows, upper - 1])
