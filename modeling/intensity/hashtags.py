"""The hashtags that name an earthquake, its country and its place (F10-F12)."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain

import numpy as np
from scipy.spatial import KDTree

from modeling.geo.distance import EARTH_RADIUS, unit_vectors
from modeling.geo.geonames import regions, towns
from modeling.geo.names import ORDINARY_WORDS, TOWN_NICKNAMES, country_names, key

# Also inside a longer tag, as in #napaquake and #TemblorPR, but not #narcisismo or #progresismo.
EARTHQUAKE = re.compile("quake|temblor|terremoto|(?<![ie])sismo|^seismo")
PLACE_RADIUS = 50  # km


def count_tagged(hashtags: Sequence[list[str]], lat: float, lon: float, country: str) -> list[int]:
    """How many posts have an earthquake hashtag, how many the country's, and how many the place's."""
    tagged = [tags for tags in hashtags if tags]
    if not tagged:
        return [0, 0, 0]
    used = {tag: tag.replace("_", "") for tag in set(chain.from_iterable(tagged))}
    national = {name.replace(" ", "") for name in country_names(country)}
    local = _place_tags(lat, lon) - national - ORDINARY_WORDS
    kinds = [
        {tag for tag in used if EARTHQUAKE.search(tag)},
        {tag for tag, name in used.items() if name in national},
        {tag for tag, name in used.items() if name in local},
    ]
    return [len(tagged) - sum(map(kind.isdisjoint, tagged)) for kind in kinds]


def _place_tags(lat: float, lon: float) -> set[str]:
    """The towns around an epicentre, the nearest one however far, and that one's region."""
    table, point = towns(), unit_vectors(lat, lon)[0]
    _, nearest = _tree().query(point)
    around = np.array([nearest, *_tree().query_ball_point(point, PLACE_RADIUS / EARTH_RADIUS)])
    names = [
        *table["name"].array[around],
        *chain.from_iterable(TOWN_NICKNAMES.get(town, []) for town in table.index[around]),
        regions().get((table["country"].iat[nearest], table["admin1"].iat[nearest]), ""),
    ]
    return {key(name).replace(" ", "") for name in names if name}


@cache
def _tree() -> KDTree:
    return KDTree(unit_vectors(towns()["lat"], towns()["lon"]), balanced_tree=False, compact_nodes=False)
