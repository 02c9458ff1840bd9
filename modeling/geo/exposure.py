"""Who lives around a point, from the towns of GeoNames. Distances are in kilometres."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from modeling.geo.distance import EARTH_RADIUS, unit_vectors
from modeling.geo.geonames import towns

# The nearest few towns of each size stand for all: villages matter close by and cities far away, and the cost is
# the same for every point.
SIZE_CLASSES = (0, 2_000, 10_000, 50_000, 250_000, 1_000_000)
PER_CLASS = 12
# GeoNames lists some seats of government with no population.
SMALLEST_TOWN = 200


@dataclass(frozen=True)
class Surroundings:
    """A row per point and a column per town, nearest first. `row` is the town's position in `towns()`."""

    km: np.ndarray
    population: np.ndarray
    row: np.ndarray

    def people_within(self, km: float) -> np.ndarray:
        """The circle has a soft edge, so that a slightly revised position cannot win or lose a whole city."""
        return (self.population / (1 + (self.km / km) ** 4)).sum(axis=1)

    def km_to_town(self, population: int) -> np.ndarray:
        """The distance to the nearest town of at least that many people, which should be one of `SIZE_CLASSES`."""
        return np.where(self.population >= population, self.km, np.inf).min(axis=1)

    def km_to_reach(self, people: int) -> np.ndarray:
        """The radius of the smallest circle that holds that many people, up to twelve million."""
        return np.where(self.population.cumsum(axis=1) >= people, self.km, np.inf).min(axis=1)


def surroundings(lat: ArrayLike, lon: ArrayLike) -> Surroundings:
    points = unit_vectors(lat, lon)
    chords, rows = [], []
    for tree, members in _size_classes():
        chord, nearest = tree.query(points, k=PER_CLASS)
        chords.append(chord)
        rows.append(members[nearest])
    chord, row = np.hstack(chords), np.hstack(rows)
    order = chord.argsort(axis=1, kind="stable")
    chord, row = np.take_along_axis(chord, order, axis=1), np.take_along_axis(row, order, axis=1)
    population = np.maximum(towns()["population"].to_numpy()[row], SMALLEST_TOWN)
    return Surroundings(2 * EARTH_RADIUS * np.arcsin(chord / 2), population, row)


@cache
def _size_classes() -> list[tuple[KDTree, np.ndarray]]:
    points = unit_vectors(towns()["lat"], towns()["lon"])
    classes = pd.Series(np.digitize(towns()["population"], SIZE_CLASSES))
    return [(KDTree(points[rows], balanced_tree=False), rows) for rows in classes.groupby(classes).indices.values()]
