"""Distances on a spherical Earth. Angles are in degrees and lengths in kilometres."""

import numpy as np
from numpy.typing import ArrayLike

EARTH_RADIUS = 6371.0


def haversine(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> np.ndarray:
    """The great-circle distance. Arguments broadcast by position, and a missing coordinate gives NaN."""
    lat1, lon1, lat2, lon2 = (np.radians(np.asarray(angle, dtype=float)) for angle in (lat1, lon1, lat2, lon2))
    squared = np.sin((lat2 - lat1) / 2) ** 2 + np.cos(lat1) * np.cos(lat2) * np.sin((lon2 - lon1) / 2) ** 2
    # Rounding can carry antipodes just past 1.
    return 2 * EARTH_RADIUS * np.arcsin(np.sqrt(np.minimum(squared, 1)))


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
    """Points on the unit sphere, a row each: in a k-d tree they have no seam at the antimeridian."""
    lat, lon = np.radians(lat), np.radians(lon)
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
