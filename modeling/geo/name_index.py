"""Every name of every town, region and country, as sorted hashes that processes share through the page cache."""

import hashlib
from array import array
from collections.abc import Iterator
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from modeling.cache import cached
from modeling.geo import geonames
from modeling.geo.distance import unit_vectors
from modeling.geo.names import REGION_NICKNAMES, TOWN_NICKNAMES, country_names, key

VERSION = 1
PLACE = np.dtype(
    [
        ("level", "i1"),
        ("lat", "f8"),
        ("lon", "f8"),
        ("country", "U2"),
        ("admin1", "S8"),
        ("town", "i4"),
        ("people", "i4"),
    ]
)


class Level(IntEnum):
    COUNTRY = 0
    REGION = 1
    TOWN = 2


class Usage(IntEnum):
    """How a place bears a name."""

    OWN = 0
    ALTERNATE = 1
    CODE = 2


class Entry(NamedTuple):
    """A place that a name may stand for. A region or country lies at the centre of its towns' population."""

    level: int
    lat: float
    lon: float
    country: str
    admin1: bytes
    town: int
    people: int
    usage: int

    def contains(self, other: "Entry") -> bool:
        same_region = self.level == Level.COUNTRY or self.admin1 == other.admin1
        return self.level < other.level and self.country == other.country and same_region


class NameIndex:
    def __init__(self) -> None:
        folder = cached(f"{geonames.RELEASE}-names-{VERSION}", _write)
        self._hashes, self._bearers, self._usages, self._places = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))
            for name in ("hashes", "bearers", "usages", "places")
        )

    def find(self, name_key: str) -> list[Entry]:
        wanted = _hash(name_key)
        start, end = self._hashes.searchsorted([wanted, wanted + 1])
        if start == end:
            return []
        places, usages = self._places[self._bearers[start:end]].tolist(), self._usages[start:end].tolist()
        return [Entry._make((*place, usage)) for place, usage in zip(places, usages, strict=True)]


def _hash(name_key: str) -> int:
    return int.from_bytes(hashlib.blake2b(name_key.encode(), digest_size=7).digest())


def _write(folder: Path) -> None:
    towns = geonames.towns().assign(level=Level.TOWN).reset_index(names="town").rename(columns={"population": "people"})
    regions = _centres(towns, ["country", "admin1"]).join(geonames.regions(), how="inner").reset_index()
    countries = _centres(towns, ["country"]).reset_index()
    levels = [
        towns,
        regions.assign(level=Level.REGION, town=0),
        countries.assign(level=Level.COUNTRY, town=0, admin1=""),
    ]
    places = pd.concat(levels)[list(PLACE.names or ())]
    np.save(folder / "places.npy", places.to_records(index=False).astype(PLACE))

    hashes, bearers, usages = array("q"), array("i"), array("b")
    for place, (own, alternates, codes) in enumerate(_names(regions, countries)):
        # Hashtags run words together.
        joined = {name.replace(" ", "") for name in own}
        ranked = dict.fromkeys(codes, Usage.CODE) | dict.fromkeys(alternates, Usage.ALTERNATE)
        for name, usage in (ranked | dict.fromkeys(own | joined, Usage.OWN)).items():
            hashes.append(_hash(name))
            bearers.append(place)
            usages.append(usage)
    order = np.argsort(hashes, kind="stable")
    for name, column in {"hashes": hashes, "bearers": bearers, "usages": usages}.items():
        np.save(folder / f"{name}.npy", np.asarray(column)[order])


def _centres(towns: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    pull = unit_vectors(towns["lat"], towns["lon"]) * (towns[["people"]].to_numpy() + 1)
    sums = towns[[*by, "people"]].assign(x=pull[:, 0], y=pull[:, 1], z=pull[:, 2]).groupby(by).sum()
    lat, lon = np.arctan2(sums["z"], np.hypot(sums["x"], sums["y"])), np.arctan2(sums["y"], sums["x"])
    return sums[["people"]].assign(lat=np.degrees(lat), lon=np.degrees(lon))


def _names(regions: pd.DataFrame, countries: pd.DataFrame) -> Iterator[tuple[set[str], set[str], set[str]]]:
    """Each place's own names, alternate names and codes, as keys: towns first, then regions, then countries."""
    for town in geonames.town_records():
        own = [town["name"], *TOWN_NICKNAMES.get(town["geonameid"], [])]
        # Alternates in capitals are airport codes ("SUN", "BTS"), and those in lower case machine transliterations.
        alternates = (name for name in town["alternatenames"] if not (name.isupper() or name.islower()))
        yield set(map(key, own)), set(map(key, alternates)), set()
    for country, admin1, name in regions[["country", "admin1", "state"]].itertuples(index=False):
        own = [name, *REGION_NICKNAMES.get((country, admin1), [])]
        yield set(map(key, own)), set(), {admin1.lower()} if country == "US" else set()
    for country in countries["country"]:
        yield set(country_names(country)), set(), {country.lower(), geonames.countries().at[country, "iso3"].lower()}
