"""Reads a batch of posts that comes with no epicentre, by first working out where it is about."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from modeling.geo.distance import haversine
from modeling.geo.mentions.atlas import LocalPlace, Point
from modeling.geo.mentions.finder import Finder
from modeling.geo.mentions.tokens import tokenise

SAMPLE = 3000
COMMONEST = 300
NEIGHBOURHOOD_KM, APART_KM = 80, 400
# A further centre, for a batch about several events, needs this share of the first one's support.
MOST_CENTRES, LEAST_SHARE = 4, 0.4


def finder_for(texts: Sequence[str], local_places: Sequence[LocalPlace] = ()) -> Finder:
    sample = list(dict.fromkeys(texts[:: len(texts) // SAMPLE + 1]))
    return Finder(_centres(sample, Finder([], local_places)), local_places, sample)


def _centres(texts: Sequence[str], finder: Finder) -> list[Point]:
    """Where the names that need no context crowd together."""
    meanings = (phrase.meaning for text in texts for phrase in finder.phrases(tokenise(text)))
    counts = Counter(meaning.place for meaning in meanings if meaning)
    if not counts:
        return []
    places, posts = zip(*sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:COMMONEST], strict=True)
    lat, lon, radius_km = np.array([(place.lat, place.lon, place.radius_km) for place in places]).T
    km = haversine(lat[:, None], lon[:, None], lat, lon)
    # A wide area supports every place within it, but is itself a poor centre.
    support = np.exp(-((km / (NEIGHBOURHOOD_KM + radius_km)) ** 2)) @ np.sqrt(posts) / (1 + radius_km / APART_KM)
    least = LEAST_SHARE * support.max()
    centres: list[Point] = []
    while support.max() >= least and len(centres) < MOST_CENTRES:
        best = support.argmax()
        centres.append((lat[best], lon[best]))
        support[km[best] < APART_KM] = 0
    return centres
