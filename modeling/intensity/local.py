"""Local intensity: an attenuation curve that peaks at the prediction, adjusted by where the witnesses are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.ndimage import map_coordinates

from modeling.geo.borders import locate
from modeling.geo.distance import EARTH_RADIUS, haversine
from modeling.geo.exposure import SMALLEST_TOWN, surroundings
from modeling.geo.geonames import towns
from modeling.intensity import local_evidence
from modeling.intensity.equations import atkinson_wald_2007

CELL_KM = 10
CELL_DEGREES = np.degrees(CELL_KM / EARTH_RADIUS)
WIDEST_KM = 400
FELT = 2.0
# The equation's own near-source term, within which shaking hardly falls off.
NEAR_KM = 14
FEWEST_WITNESSES = 10


@dataclass(frozen=True)
class Attenuation:
    """A quake, and the `peak` predicted for it: the highest intensity that any community will report."""

    lat: float
    lon: float
    depth: float
    mag: float
    peak: float

    def at(self, lat: ArrayLike, lon: ArrayLike, far_offset: float = 0) -> np.ndarray:
        km = np.maximum(np.hypot(haversine(self.lat, self.lon, lat, lon), self.depth), self._nearest_town_km)
        usual, usual_peak = (np.maximum(atkinson_wald_2007(self.mag, r), 1) for r in (km, self._nearest_town_km))
        nearness = np.hypot(self._nearest_town_km, NEAR_KM) / np.hypot(km, NEAR_KM)
        if self.peak >= usual_peak:
            # The worst-hit community is an outlier, and says little of the others.
            curve = usual + (self.peak - usual_peak) * nearness**2
        else:
            curve = 1 + (usual - 1) * (self.peak - 1) / (usual_peak - 1)
        # Regions differ in how they absorb the waves, which tells only with distance.
        return curve + far_offset * (1 - nearness)

    @cached_property
    def _nearest_town_km(self) -> float:
        return float(np.hypot(surroundings([self.lat], [self.lon]).km[0, 0], self.depth))


@dataclass(frozen=True)
class Grid:
    """Square cells, `reach` of them each way from the one on the centre. Longitudes run on past ±180°."""

    lat: float
    lon: float
    reach: int

    @property
    def width(self) -> float:
        return CELL_DEGREES / max(np.cos(np.radians(self.lat)), 0.1)

    def centres(self) -> tuple[np.ndarray, np.ndarray]:
        rows, columns = np.mgrid[-self.reach : self.reach + 1, -self.reach : self.reach + 1]
        return self.lat + rows * CELL_DEGREES, self.lon + columns * self.width

    def position(self, lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
        """Rows and columns, with fractions."""
        east = (np.asarray(lon, dtype=float) - self.lon + 180) % 360 - 180
        return np.array([(np.asarray(lat, dtype=float) - self.lat) / CELL_DEGREES, east / self.width]) + self.reach

    def count(self, points: pd.DataFrame, weights: pd.Series | None = None) -> np.ndarray:
        edges = np.arange(2 * self.reach + 2) - 0.5
        return np.histogramdd(self.position(points["lat"], points["lon"]).T, [edges, edges], weights=weights)[0]


@dataclass(frozen=True)
class Field:
    """`far_offset` is what the witnesses change for the whole quake, and `offsets` what they change in each cell."""

    attenuation: Attenuation
    grid: Grid
    witnesses: np.ndarray
    far_offset: float
    offsets: np.ndarray

    @classmethod
    def of(cls, attenuation: Attenuation, witnesses: pd.DataFrame) -> Self:
        """`witnesses` has a row per person: `lat`, `lon` and whether they report `damage`."""
        grid = Grid(attenuation.lat, attenuation.lon, WIDEST_KM // CELL_KM)
        heard = grid.count(witnesses)
        if heard.sum() < FEWEST_WITNESSES:
            return cls(attenuation, grid, heard, 0, np.zeros_like(heard))
        audible = _audible(witnesses, grid)
        people = grid.count(audible, audible["population"].clip(lower=SMALLEST_TOWN))
        curves = np.array([attenuation.at(*grid.centres(), offset) for offset in local_evidence.OFFSETS])
        far_offset = local_evidence.quake_offset(curves, people, heard)
        intensity = attenuation.at(*grid.centres(), far_offset)
        offsets = local_evidence.cell_offsets(intensity, people, heard, grid.count(witnesses, witnesses["damage"]))
        return cls(attenuation, grid, heard, far_offset, offsets)

    def at(self, lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
        position = self.grid.position(lat, lon)
        offsets = map_coordinates(self.offsets, position.reshape(2, -1), order=1).reshape(position.shape[1:])
        return np.clip(self.attenuation.at(lat, lon, self.far_offset) + offsets, 1, self.attenuation.peak)

    @cached_property
    def cells(self) -> pd.DataFrame:
        """Those on land where the quake was felt: `south`, `west`, `north`, `east`, `intensity` and `witnesses`."""
        lat, lon = (axis.ravel() for axis in self.grid.centres())
        height, width = CELL_DEGREES / 2, self.grid.width / 2
        cells = pd.DataFrame({"south": lat - height, "west": lon - width, "north": lat + height, "east": lon + width})
        cells = cells.assign(intensity=self.at(lat, lon), witnesses=self.witnesses.ravel().astype(int))
        within = haversine(self.grid.lat, self.grid.lon, lat, lon) <= WIDEST_KM
        felt = within & (cells["intensity"] >= FELT).to_numpy() & (np.abs(lat) < 90)
        # The outlines are too coarse for small islands, but a town shows that there is land.
        inhabited = (self.grid.count(towns()) > 0).ravel()[felt]
        return cells[felt][inhabited | (locate(lat[felt], lon[felt])["offshore_km"].to_numpy() < CELL_KM / 2)]


def _audible(witnesses: pd.DataFrame, grid: Grid) -> pd.DataFrame:
    """The towns whose silence would mean something. A source may listen to one box on the map, or one language."""
    heard, spots = (grid.position(points["lat"], points["lon"]).T for points in (witnesses, towns()))
    in_box = ((spots >= heard.min(axis=0)) & (spots <= heard.max(axis=0))).all(axis=1)
    return towns()[in_box & towns()["country"].isin(locate(witnesses["lat"], witnesses["lon"])["country"])]
