"""The places that posts name, with those that the site's admins have added."""

from collections.abc import Sequence
from functools import lru_cache

from django.db.models import QuerySet

from modeling.geo.mentions import atlas, places
from modeling.geo.mentions.context import finder_for
from modeling.geo.mentions.finder import FURTHEST_KM, Finder, Mention
from quakeapp.places.boxes import Box
from quakeapp.places.models import LocalPlace


def find_places(texts: Sequence[str], lat: float, lon: float) -> list[list[Mention]]:
    """The places that each text names, read as being about a quake at that point. Far ones are left out."""
    # Rounded, so that a revised epicentre and the aftershocks share a finder and what it has looked up.
    lat, lon = round(lat, 1), round(lon, 1)
    finder = _finder(lat, lon, _plain(LocalPlace.objects.filter(Box(lon, lat, lon, lat).widened(FURTHEST_KM).holds())))
    found = {text: finder.mentions(text) for text in set(texts)}
    return [found[text] for text in texts]


def find_names(texts: Sequence[str]) -> list[list[str]]:
    """The place names in each text, as written. The texts themselves have to show where they are about."""
    finder = finder_for(texts, _plain(LocalPlace.objects.all()))
    return [finder.names(text) for text in texts]


@lru_cache(maxsize=32)
def _finder(lat: float, lon: float, local_places: tuple[atlas.LocalPlace, ...]) -> Finder:
    return Finder([(lat, lon)], local_places)


def _plain(local_places: QuerySet[LocalPlace]) -> tuple[atlas.LocalPlace, ...]:
    rows = local_places.order_by("pk").values_list("pk", "name", "lat", "lon", "population", "aliases")
    return tuple(
        atlas.LocalPlace(places.town(f"local:{pk}", name, lat, lon, population), tuple(aliases))
        for pk, name, lat, lon, population, aliases in rows
    )
