"""Towns, regions and countries as the things that a post can name."""

from enum import StrEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from modeling.geo import geonames
from modeling.geo.distance import haversine
from modeling.geo.name_index import Entry, Level

PEOPLE_PER_KM2 = 3000
# An area's circle holds this share of its towns, which leaves out remote islands.
TOWNS_HELD = 0.9
SMALLEST_AREA_KM = 25.0


class Kind(StrEnum):
    TOWN = "town"
    REGION = "region"
    COUNTRY = "country"


class Place(NamedTuple):
    """`key` is stable: "town:" and a GeoNames id, "region:IT.01", "country:IT" or "local:" and the site's own id."""

    key: str
    name: str
    kind: Kind
    lat: float
    lon: float
    radius_km: float
    population: int


def town(key: str, name: str, lat: float, lon: float, population: int) -> Place:
    radius_km = max(1.0, round((population / PEOPLE_PER_KM2 / np.pi) ** 0.5, 1))
    return Place(key, name, Kind.TOWN, lat, lon, radius_km, population)


def district_of(seat: Place) -> Place:
    """The county or province that is named after a town."""
    return seat._replace(key=f"around:{seat.key}", kind=Kind.REGION, radius_km=max(seat.radius_km, SMALLEST_AREA_KM))


@lru_cache(maxsize=20_000)
def place_of(entry: Entry) -> Place:
    if entry.level == Level.TOWN:
        return town(f"town:{entry.town}", geonames.towns().at[entry.town, "name"], entry.lat, entry.lon, entry.people)
    if entry.level == Level.REGION:
        code = (entry.country, entry.admin1.decode())
        key, name, kind = "region:" + ".".join(code), geonames.regions()[code], Kind.REGION
    else:
        key, name, kind = f"country:{entry.country}", geonames.countries().at[entry.country, "name"], Kind.COUNTRY
    return Place(key, name, kind, entry.lat, entry.lon, radius_km(entry), entry.people)


@lru_cache(maxsize=20_000)
def radius_km(entry: Entry) -> float:
    """How far a region or country reaches from its centre; nothing for a town."""
    if entry.level == Level.TOWN:
        return 0.0
    towns, rows = geonames.towns(), _towns_by_country()[entry.country]
    if entry.level == Level.REGION:
        rows = rows[towns["admin1"].array[rows] == entry.admin1.decode()]
    km = haversine(entry.lat, entry.lon, towns["lat"].to_numpy()[rows], towns["lon"].to_numpy()[rows])
    return max(SMALLEST_AREA_KM, round(float(np.quantile(km, TOWNS_HELD))))


@cache
def _towns_by_country() -> dict[str, np.ndarray]:
    return geonames.towns().groupby("country").indices
