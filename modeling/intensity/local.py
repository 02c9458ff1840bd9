"""Local intensity: how hard a quake shook each place around it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from modeling.geo.borders import locate
from modeling.geo.distance import EARTH_RADIUS, haversine
from modeling.geo.exposure import surroundings
from modeling.intensity.equations import atkinson_wald_2007

CELL_KM = 10
CELL_DEGREES = np.degrees(CELL_KM / EARTH_RADIUS)
WIDEST_KM = 400
FELT = 2.0


@dataclass(frozen=True)
class Field:
    lat: float
    lon: float
    depth: float
    mag: float
    peak: float

    def at(self, lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
        nearest = surroundings([self.lat], [self.lon]).km[0, 0]
        km, least = np.hypot(haversine(self.lat, self.lon, lat, lon), self.depth), np.hypot(nearest, self.depth)
        excess = (self.peak - atkinson_wald_2007(self.mag, least)) * np.minimum(1, (least + 14) / (km + 14)) ** 2
        return np.clip(atkinson_wald_2007(self.mag, km) + excess, 1, 10)

    @cached_property
    def cells(self) -> pd.DataFrame:
        steps = np.arange(-WIDEST_KM // CELL_KM, WIDEST_KM // CELL_KM + 1)
        width = CELL_DEGREES / np.cos(np.radians(self.lat))
        lat, lon = (axis.ravel() for axis in np.meshgrid(self.lat + steps * CELL_DEGREES, self.lon + steps * width))
        edges = {"south": lat - CELL_DEGREES / 2, "west": lon - width / 2}
        edges |= {"north": lat + CELL_DEGREES / 2, "east": lon + width / 2}
        cells = pd.DataFrame(edges).assign(intensity=self.at(lat, lon), witnesses=0)
        return cells[(cells["intensity"] >= FELT) & (locate(lat, lon)["offshore_km"] < CELL_KM / 2)]
