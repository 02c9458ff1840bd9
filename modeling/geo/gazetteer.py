"""The places that profiles name. A wrong place does more harm than none, so doubtful names are passed over."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from modeling.geo.borders import locate
from modeling.geo.name_index import Entry, Level, NameIndex, Usage
from modeling.geo.names import ORDINARY_WORDS, key
from modeling.text.cleaning import LINK

LONGEST_NAME = 6  # words
LONGEST_PROFILE = 200  # characters; the rest is not read
COORDINATES = re.compile(r"(?<![\d.])(-?\d{1,2}\.\d{3,})\s*,\s*(-?\d{1,3}\.\d{3,})")
FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
FLAG_LETTERS = {0x1F1E6 + letter: ord("a") + letter for letter in range(26)}
# Japanese addresses have no spaces, but each part ends in its title.
SEPARATOR = re.compile(r"[^\w\s.'’\u0300-\u036f]|[\n_]|(?<=\w\w)[都府県市]|(?<=北海道)")

# The people that a place needs before its bare name is believed.
SMALL_TOWN, TOWN, LARGE_CITY = 10_000, 50_000, 500_000
# Most regions are named after their main town, which is what people then mean.
REGION_WEIGHT = 0.15
# Alternate names include long-forgotten ones: San Diego was once San Miguel.
ALTERNATE_WEIGHT = 0.1


class Location(NamedTuple):
    lat: float
    lon: float
    country: str
    town: int | None


class Mention(NamedTuple):
    """A name in a profile; `alone` if nothing else stands between the separators around it."""

    name: str
    entries: list[Entry]
    alone: bool
    last: bool


class Gazetteer:
    def __init__(self) -> None:
        self._find = lru_cache(maxsize=20_000)(NameIndex().find)

    def resolve_profile(self, text: str) -> Location | None:
        """Where a profile's free-text location is: the finest place that the rest of the text bears out."""
        text = LINK.sub(",", text[:LONGEST_PROFILE])
        if point := COORDINATES.search(text):
            return _at(float(point[1]), float(point[2]))

        if whole := self._whole(key(text)):
            return _location(whole)

        mentions = list(self._mentions(text))
        ranked = []
        for mention in mentions:
            areas = _areas(mention, mentions)
            for entry in mention.entries:
                support = len({area.level for area in areas if area.contains(entry)})
                if _is_credible(mention, entry, support):
                    ranked.append(((support, entry.level == Level.COUNTRY, _weight(entry)), entry))
        return _location(max(ranked)[1]) if ranked else self._flag(text)

    def _whole(self, name: str) -> Entry | None:
        """The place that a whole profile names. With nothing else said, a small town or a code will do."""
        entries = self._find(name)
        if len(name) == 2 and name.isascii():
            # "LA" and "UK" are names. "NY" is one place's code, but "CA" is both California's and Canada's.
            named = [entry for entry in entries if entry.usage == Usage.OWN and entry.people >= LARGE_CITY]
            coded = [entry for entry in entries if entry.usage == Usage.CODE and name not in ORDINARY_WORDS]
            return next((found[0] for found in (named, coded) if len(found) == 1), None)
        if len(name) < 2 or not entries or name in ORDINARY_WORDS:
            return None
        best = max(
            entries, key=lambda entry: (entry.level == Level.COUNTRY and entry.usage == Usage.OWN, _weight(entry))
        )
        distinctive = len(entries) == 1 and best.usage == Usage.OWN and len(name) >= 8
        return best if distinctive or (_weight(best) >= SMALL_TOWN and best.usage != Usage.CODE) else None

    def _mentions(self, text: str) -> Iterator[Mention]:
        """The longest names that follow one another in each part of the text."""
        for part in SEPARATOR.split(text):
            words = key(part).split()
            start = 0
            while start < len(words):
                for end in range(min(len(words), start + LONGEST_NAME), start, -1):
                    name = " ".join(words[start:end])
                    if len(name) > 1 and (entries := self._find(name)):
                        yield Mention(name, entries, alone=end - start == len(words), last=end == len(words))
                        break
                start = end

    def _flag(self, text: str) -> Location | None:
        """The country of a profile's flag, if it flies just one."""
        codes = {flag.translate(FLAG_LETTERS) for flag in FLAG.findall(text)}
        entries = self._find(codes.pop()) if len(codes) == 1 else []
        return next((_location(entry) for entry in entries if entry.level == Level.COUNTRY), None)


@cache
def gazetteer() -> Gazetteer:
    return Gazetteer()


def _areas(mention: Mention, mentions: list[Mention]) -> list[Entry]:
    """The regions and countries that the rest of a profile names. "IN" and "DE" are codes only at a part's end."""
    others = (other for other in mentions if other is not mention and (other.last or len(other.name) > 3))
    areas = [entry for other in others for entry in other.entries if entry.level != Level.TOWN]
    if any(entry.level == Level.COUNTRY and entry.usage == Usage.OWN for entry in mention.entries):
        # "Lebanon, PA" is a town, but "Peru / USA" is two countries.
        return [area for area in areas if area.level == Level.REGION and area.usage == Usage.CODE]
    return areas


def _is_credible(mention: Mention, entry: Entry, support: int) -> bool:
    """Whether one of several things said in a profile can mean this place, given how many areas named hold it."""
    if entry.usage == Usage.CODE:
        return entry.level == Level.REGION and support > 0
    ordinary = mention.name in ORDINARY_WORDS
    if support:
        return mention.alone or (not ordinary and entry.people >= SMALL_TOWN)
    if ordinary or (len(mention.name) <= 2 and mention.name.isascii() and not mention.alone):
        return False
    if entry.level == Level.COUNTRY:
        return True
    least = TOWN if mention.alone else LARGE_CITY
    return _weight(entry) >= least if mention.name.isascii() else entry.people >= least


def _weight(entry: Entry) -> float:
    """How likely a place is to be the one meant, in people."""
    by_level = REGION_WEIGHT if entry.level == Level.REGION else 1
    by_usage = 1 if entry.usage == Usage.OWN else ALTERNATE_WEIGHT
    return entry.people * by_level * by_usage


def _location(entry: Entry) -> Location:
    return Location(entry.lat, entry.lon, entry.country, entry.town or None)


def _at(lat: float, lon: float) -> Location | None:
    if abs(lat) > 90 or abs(lon) > 180 or lat == lon == 0:
        return None
    return Location(lat, lon, locate(lat, lon).at[0, "country"], None)
