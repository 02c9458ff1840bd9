"""Decides which incident a post is about, and where its damage is."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from babel.languages import get_official_languages
from django.conf import settings
from django.db.models import Count

from modeling.geo.borders import locate
from modeling.geo.distance import haversine
from modeling.geo.mentions.finder import Mention
from modeling.text.cleaning import fold
from quakeapp.incidents.models import Incident, Place, PlacedBy, Report
from quakeapp.incidents.towns import surroundings, town_of
from quakeapp.places.finding import find_places

# How much likelier a post is to be about an incident if its author lives near, or writes in the country's language.
HOME_KM, HOME_ODDS, LANGUAGE_ODDS = 1000, 20, 5
POSITION = re.compile(r"(-?\d{1,2}(?:\.\d+)?)[,\s]\s*(-?\d{1,3}(?:\.\d+)?)")


class Original(NamedTuple):
    """The post that stands for its copies."""

    key: int
    post_id: int
    created_at: datetime
    is_repost: bool
    is_bulletin: bool
    is_trapped: bool
    text: str
    lat: float | None
    lon: float | None
    lang: str | None
    home_lat: float | None
    home_lon: float | None


class Fit(NamedTuple):
    """How well a post suits an incident. Each field counts only between those that tie on the ones before."""

    is_placed: bool
    names_the_area: bool
    came_after: bool
    odds: float


def choose(options: Mapping[Original, Sequence[Incident]]) -> dict[Original, tuple[Incident, Place]]:
    """For each post, the best of the incidents that were under way, and its place there."""
    posts_of = defaultdict(list)
    for post, incidents in options.items():
        for incident in incidents:
            posts_of[incident].append(post)
    placed = Report.objects.filter(incident__in=list(posts_of)).exclude(place="")
    placed_before = dict(placed.values_list("incident").annotate(Count("pk")))

    best: dict[Original, tuple[Fit, Incident, Place]] = {}
    for incident, posts in posts_of.items():
        found = read(posts, incident)
        # Posts that name no place are mostly about the incident that the others name.
        renown = sqrt(1 + max(placed_before.get(incident.pk, 0), sum(bool(place.place) for place, _ in found)))
        languages = languages_at(incident.lat, incident.lon)
        for post, (place, names_the_area) in zip(posts, found, strict=True):
            came_after = post.created_at >= incident.started_at
            fit = Fit(bool(place.place), names_the_area, came_after, renown * odds(post, incident, languages))
            if post not in best or fit > best[post][0]:
                best[post] = (fit, incident, place)
    return {post: best[post][1:] for post in options}


def placed_in(posts: Sequence[Original], incident: Incident) -> set[Original]:
    return {post for post, (place, _) in zip(posts, read(posts, incident), strict=True) if place.place}


def read(posts: Sequence[Original], incident: Incident) -> list[tuple[Place, bool]]:
    """Each post's place, supposing that it is about the incident, and whether it names anything in reach."""
    found = find_places([post.text for post in posts], incident.lat, incident.lon)
    near = (within_reach(mentions, incident) for mentions in found)
    return [(find_site(post, mentions, incident), bool(mentions)) for post, mentions in zip(posts, near, strict=True)]


@lru_cache
def languages_at(lat: float, lon: float) -> tuple[str, ...]:
    return get_official_languages(locate([lat], [lon])["country"].iloc[0], regional=True, de_facto=True)


def km(incident: Incident, lat: float | None, lon: float | None) -> float:
    return float("inf") if lat is None or lon is None else float(haversine(incident.lat, incident.lon, lat, lon))


def odds(post: Original, incident: Incident, languages: Sequence[str]) -> float:
    """People post about large quakes, recent quakes and their own."""
    shocks = (incident.struck_at, incident.ends_at - settings.AFTERMATH)
    hours = min(abs(post.created_at - shock) for shock in shocks) / timedelta(hours=1)
    at_home = km(incident, post.home_lat, post.home_lon) <= HOME_KM
    return (
        10 ** ((incident.main.mag or 0) / 2)
        / (1 + hours)
        * HOME_ODDS**at_home
        * LANGUAGE_ODDS ** (post.lang in languages)
    )


def within_reach(mentions: Sequence[Mention], incident: Incident) -> list[Mention]:
    return [each for each in mentions if km(incident, each.lat, each.lon) <= incident.reach_km + each.radius_km]


def find_site(post: Original, mentions: Sequence[Mention], incident: Incident) -> Place:
    """A named town says what the post is about, a geotag only where its author stood, and a profile not even that."""
    named = named_place([mention for mention in mentions if not mention.is_epicentre], incident)
    # A bulletin's geotag is the epicentre or a newsroom.
    if named.towns or post.is_repost or post.is_bulletin or post.lat is None or post.lon is None:
        return named
    if km(incident, post.lat, post.lon) > incident.reach_km:
        return named
    return surroundings(incident).place_at(post.lat, post.lon, PlacedBy.GEOTAG)


def named_place(mentions: Sequence[Mention], incident: Incident) -> Place:
    """The town nearest the epicentre, or else the smallest region. A country is no place to send anyone."""
    if towns := list({mention.key: mention for mention in mentions if mention.kind == "town"}.values()):
        towns.sort(key=lambda town: km(incident, town.lat, town.lon))
        return Place(towns[0].name, PlacedBy.NAME, towns[0].lat, towns[0].lon, None, list(map(town_of, towns)))
    if regions := [mention for mention in mentions if mention.kind == "region"]:
        region = min(regions, key=lambda region: region.radius_km)
        return Place(region.name, PlacedBy.NAME, region.lat, region.lon, region.radius_km, [])
    return Place.nowhere()


def look_up(text: str, incident: Incident) -> Place | None:
    """The place that an operator typed, by name or as latitude and longitude, if it is within reach."""
    around = surroundings(incident)
    if position := POSITION.fullmatch(text):
        lat, lon = map(float, position.groups())
        is_near = abs(lat) <= 90 and abs(lon) <= 180 and km(incident, lat, lon) <= incident.reach_km
        return around.place_at(lat, lon, PlacedBy.OPERATOR) if is_near else None
    if town := next((town for town in around.records if fold(town["name"]) == fold(text)), None):
        return Place(town["name"], PlacedBy.OPERATOR, town["lat"], town["lon"], None, [town])
    # As a post would put it: the finder knows regions, short forms and the admin's own places.
    [mentions] = find_places([f"in {text.title()}"], incident.lat, incident.lon)
    named = named_place(within_reach(mentions, incident), incident)
    return named._replace(placed_by=PlacedBy.OPERATOR) if named.place else None
