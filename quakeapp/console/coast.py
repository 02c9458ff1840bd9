from functools import lru_cache

import numpy as np

from modeling.geo.borders import locate
from quakeapp.places.boxes import KM_PER_DEGREE

# The rupture of a great quake can reach the sea from an epicentre well inland.
RINGS_KM = np.array([[0], [25], [50], [100]])
BEARINGS = np.linspace(0, 2 * np.pi, 24, endpoint=False)


@lru_cache(maxsize=1024)
def is_coastal(lat: float, lon: float) -> bool:
    """Whether there is sea within about 100 km."""
    degrees = RINGS_KM / KM_PER_DEGREE
    lats = (lat + degrees * np.cos(BEARINGS)).clip(-90, 90)
    lons = (lon + degrees * np.sin(BEARINGS) / np.cos(np.radians(lat)) + 180) % 360 - 180
    return bool(locate(lats.ravel(), lons.ravel())["offshore_km"].any())
