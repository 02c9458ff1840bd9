"""The towns around an incident."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from modeling.geo import geonames
from modeling.geo.distance import EARTH_RADIUS, haversine, unit_vectors
from quakeapp.incidents.models import Incident, Place, Town

# A point further than this from any town is in the country.
OUTSKIRTS_KM = 10


def town_key(geonames_id: int) -> str:
    return f"town:{geonames_id}"


def town_of(place: Any) -> Town:
    return Town(key=place.key, name=place.name, lat=place.lat, lon=place.lon, population=int(place.population))


class Surroundings:
    """`towns` has the columns of a `Town`, nearest first."""

    def __init__(self, lat: float, lon: float, radius_km: float) -> None:
        towns = geonames.towns()
        km = haversine(lat, lon, towns["lat"], towns["lon"])
        near = towns.iloc[np.flatnonzero(km <= radius_km)[np.argsort(km[km <= radius_km])]]
        self.towns = near.assign(key=[town_key(pk) for pk in near.index])[list(Town.__annotations__)]
        self.records = [town_of(town) for town in self.towns.itertuples()]
        self.tree = KDTree(unit_vectors(near["lat"], near["lon"]))

    def towns_at(self, lat: ArrayLike, lon: ArrayLike) -> list[Town | None]:
        _, rows = self.tree.query(unit_vectors(lat, lon), distance_upper_bound=OUTSKIRTS_KM / EARTH_RADIUS)
        return [self.records[row] if row < len(self.records) else None for row in rows]

    def place_at(self, lat: float, lon: float, placed_by: str) -> Place:
        if town := self.towns_at([lat], [lon])[0]:
            return Place(town["name"], placed_by, lat, lon, None, [town])
        return Place(f"{lat:.3f}, {lon:.3f}", placed_by, lat, lon, None, [])


_surroundings = lru_cache(maxsize=16)(Surroundings)


def surroundings(incident: Incident) -> Surroundings:
    return _surroundings(incident.lat, incident.lon, incident.reach_km)
