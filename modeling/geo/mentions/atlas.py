"""What a name most likely means to people who are talking about somewhere in particular."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from math import log10
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from modeling.geo import geonames
from modeling.geo.distance import haversine
from modeling.geo.mentions.commonness import NAME_ZIPF, RARE, commonness
from modeling.geo.mentions.places import Kind, Place, place_of, radius_km, town
from modeling.geo.name_index import Entry, Level, NameIndex, Usage
from modeling.geo.names import ORDINARY_WORDS, key
from modeling.text.cleaning import fold

Point = tuple[float, float]

# Prominence is counted in powers of ten of the population. Nearness adds to it, up to 3.7.
SMALLEST_TOWN = 500
NEXT_DOOR_KM, FAR_KM, NEARNESS = 30, 3000, 1.85
BY_LEVEL = {Level.COUNTRY: 1.0, Level.REGION: -0.6, Level.TOWN: 0.0}
ALTERNATE, SHORT_FORM, LOCAL = -1.5, -0.2, 3.5
SHORT_FORM_KM = 120
# A name's first word is no short form if this many of the world's towns begin with it, as with "San" and "New".
GENERIC = 40
LINKING_WORDS = frozenset(
    ["de", "del", "di", "della", "dei", "da", "do", "sul", "sulla", "nell", "in", "on", "la", "d"]
)
# A place of a million people is named about this often in its own language, on Zipf's scale.
MILLION_ZIPF = 5.2
ORDINARY = 1.5
SAME_PLACE_KM = 5
# Many a region is called by a bare point of the compass, and "mila" is Italian for thousands.
NEVER_ALONE = frozenset(
    f"{north}{east}{ern}" for north in ("north", "south", "") for east in ("east", "west", "") for ern in ("ern", "")
) | {"central", "centro", "norte", "sur", "nord", "sud", "mila"}


class LocalPlace(NamedTuple):
    place: Place
    aliases: tuple[str, ...]


class Meaning(NamedTuple):
    """`km` is to the place's edge. `wordiness` is how many powers of ten commoner the word is than a mere name."""

    place: Place
    km: float
    prominence: float
    wordiness: float


class Atlas:
    def __init__(self, centres: Sequence[Point], local_places: Sequence[LocalPlace] = ()) -> None:
        self._centres = np.reshape(centres, (-1, 2))
        self._nearby: dict[str, list[tuple[Place, float]]] = defaultdict(list)
        towns = geonames.towns()
        close = towns[self._km(towns["lat"], towns["lon"]) <= SHORT_FORM_KM]
        self._shorten_towns(close)
        self._shorten_regions(close)
        for local in local_places:
            self._add_local(local)
        self._first_words = {name.partition(" ")[0] for name in self._nearby}
        self.meaning = lru_cache(maxsize=30_000)(self._meaning)

    def may_begin_name(self, word: str) -> bool:
        return word in _first_words() or word in self._first_words

    def _meaning(self, name: str) -> Meaning | None:
        """The likeliest place for a name, which is given as a key."""
        if name in NEVER_ALONE:
            return None
        entries = [entry for entry in _index().find(name) if entry.usage != Usage.CODE]
        options = [(self._km_to(place), place, bonus) for place, bonus in self._nearby.get(name, ())]
        if entries:
            options.append(self._likeliest(entries))
        if not options:
            return self._possessive(name)
        km, place, bonus = max(options, key=lambda option: _prominence(option[1].population, option[0]) + option[2])
        largest = max((entry.people for entry in entries if entry.usage == Usage.OWN), default=0)
        wordiness = _wordiness(name, max(largest, place.population))
        return Meaning(place, km, float(_prominence(place.population, km)) + bonus, wordiness)

    def _possessive(self, name: str) -> Meaning | None:
        """People leave out the apostrophe of "Chile's"."""
        owner = self.meaning(name[:-1]) if name.endswith("s") and commonness(name) == RARE and len(name) > 5 else None
        return owner if owner and owner.place.kind != Kind.TOWN else None

    def _likeliest(self, entries: list[Entry]) -> tuple[float, Place, float]:
        to_centres = self._km([entry.lat for entry in entries], [entry.lon for entry in entries])
        km = np.maximum(to_centres - [radius_km(entry) for entry in entries], 0)
        bonus = [BY_LEVEL[Level(entry.level)] + ALTERNATE * (entry.usage == Usage.ALTERNATE) for entry in entries]
        best = int(np.argmax(_prominence([entry.people for entry in entries], to_centres) + bonus))
        return float(km[best]), place_of(entries[best]), bonus[best]

    def _km(self, lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
        """The distance of each point from the nearest centre; infinite if there is none."""
        return haversine(self._centres[:, :1], self._centres[:, 1:], lat, lon).min(axis=0, initial=np.inf)

    def _km_to(self, place: Place) -> float:
        return float(self._km([place.lat], [place.lon])[0])

    def _shorten_towns(self, close: pd.DataFrame) -> None:
        """People leave off the end of a neighbour's name, as there is only one for them."""
        for geonameid, name, lat, lon, population in close[["name", "lat", "lon", "population"]].itertuples():
            words = key(name).split()
            for end in range(1, len(words)):
                generic = end == 1 and _first_words()[words[0]] >= GENERIC and words[1] not in LINKING_WORDS
                if not generic and words[end - 1] not in LINKING_WORDS:
                    place = town(f"town:{geonameid}", name, lat, lon, population)
                    self._nearby[" ".join(words[:end])].append((place, SHORT_FORM))

    def _shorten_regions(self, close: pd.DataFrame) -> None:
        """A region at hand also goes by the last word of its name, if that is a rare one."""
        for country, admin1 in close[["country", "admin1"]].drop_duplicates().itertuples(index=False):
            name = key(geonames.regions().get((country, admin1), ""))
            start, _, last = name.rpartition(" ")
            for entry in _index().find(name) if start and commonness(last) < NAME_ZIPF else []:
                if entry.level == Level.REGION and entry.country == country:
                    self._nearby[last].append((place_of(entry), BY_LEVEL[Level.REGION] + SHORT_FORM))

    def _add_local(self, local: LocalPlace) -> None:
        """A local place on the spot of a town of the same name is that town, under further names."""
        place = local.place
        for entry in _index().find(key(place.name)):
            if entry.level == Level.TOWN and haversine(entry.lat, entry.lon, place.lat, place.lon) <= SAME_PLACE_KM:
                place = place_of(entry)
                break
        names = {key(name) for name in (local.place.name, *local.aliases)}
        for name in names | {name.replace(" ", "") for name in names}:
            self._nearby[name].append((place, LOCAL))


def _prominence(people: ArrayLike, km: ArrayLike) -> np.ndarray:
    return np.log10(np.maximum(people, SMALLEST_TOWN)) + NEARNESS * np.log10(FAR_KM / np.clip(km, NEXT_DOOR_KM, FAR_KM))


def _wordiness(name: str, people: int) -> float:
    # A phrase is rarer than its rarest word.
    words = name.split()
    zipf = min(map(commonness, words)) - (len(words) - 1)
    # However great the place, two letters are mostly a word: "us", "la".
    expected = RARE if len(name) <= 2 else max(RARE, MILLION_ZIPF + log10(max(people, 1) / 1e6))
    return max(zipf - expected, ORDINARY * (name in ORDINARY_WORDS), 0)


@cache
def _index() -> NameIndex:
    return NameIndex()


@cache
def _first_words() -> Counter[str]:
    """How many towns' names begin with each word and go on."""
    names = (name.replace("-", " ") for name in geonames.towns()["name"].tolist())
    return Counter(fold(name.partition(" ")[0]) for name in names if " " in name)
