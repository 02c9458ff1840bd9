"""Where to look first: brings together, town by town, the shaking, the posts and the reports."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from django.core.cache import cache
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Round

from modeling.triage import STRONG, rank
from quakeapp.assessment.local import local_field
from quakeapp.incidents.models import Incident, Town
from quakeapp.incidents.models.reports import PINNED
from quakeapp.incidents.towns import OUTSKIRTS_KM, surroundings, town_key
from quakeapp.places.boxes import Box
from quakeapp.posts.models import Post

# A town with no post and no report is listed from this intensity on.
LEAST_SHAKING = 4.5
# A large aftershock can strike towns that the main quake spared.
LARGEST_QUAKES = 3
# Every open page asks for the counts of posts, and in a surge they are the slow part.
POSTS_FRESH_SECONDS = 5
LEAST_MAPPED = 3.5
COUNTS = ["reports", "accounts", "trapped", "surely_trapped"]


@dataclass(frozen=True)
class Priorities:
    """Rows of `rank_towns`, each with its `position` there. `not_heard_from` goes on from where `first` ends."""

    first: list[dict[str, Any]]
    not_heard_from: list[dict[str, Any]]
    silent_towns: int
    has_more: bool


def priorities(incident: Incident, length: int) -> Priorities:
    towns = rank_towns(incident).assign(position=lambda towns: range(1, len(towns) + 1))
    towns = towns.astype({"intensity": object}).replace({np.nan: None})
    silent = towns[towns["not_heard_from"]]
    first, unheard = (rows.head(length).to_dict("records") for rows in (towns, silent[silent["position"] > length]))
    return Priorities(first, unheard, silent_towns=len(silent), has_more=len(towns) > length)


def rank_towns(incident: Incident) -> pd.DataFrame:
    """The columns of a `Town`, the evidence, and what `rank` makes of it."""
    reported = reported_towns(incident)
    around = surroundings(incident).towns
    towns = pd.concat([reported, around[~around["key"].isin(reported["key"])]], ignore_index=True)
    towns[COUNTS] = towns[COUNTS].fillna(0).astype(int)
    towns["posts"] = towns["key"].map(dict(posts_by_town(incident))).fillna(0).astype(int)
    towns["intensity"] = shaking(incident, towns)
    # A cry for help from where it barely shook stays pinned, but lifts its town only once someone has confirmed it.
    towns["trapped"] = towns["trapped"].mask(towns["intensity"] < STRONG, towns["surely_trapped"])
    ranked = rank(towns[(towns["intensity"] >= LEAST_SHAKING) | (towns["posts"] > 0) | (towns["reports"] > 0)])
    if incident.was_listened_to():
        return ranked
    reasons = [[reason for reason in row if reason != "not_heard_from"] for row in ranked["reasons"]]
    return ranked.assign(not_heard_from=False, reasons=reasons)


def reported_towns(incident: Incident) -> pd.DataFrame:
    reports = incident.reports.counting().exclude(towns=[]).annotate(pinned=PINNED)
    rows = [
        {**town, "reports": 1, "accounts": accounts, "trapped": pinned, "surely_trapped": pinned and bool(verdict)}
        for towns, accounts, pinned, verdict in reports.values_list("towns", "accounts", "pinned", "verdict")
        for town in towns
    ]
    types = {**Town.__annotations__, **dict.fromkeys(COUNTS, int)}
    by_town = pd.DataFrame(rows, columns=list(types)).astype(types).groupby("key", as_index=False)
    return by_town.agg({column: "sum" if column in COUNTS else "first" for column in types if column != "key"})


def shaking(incident: Incident, towns: pd.DataFrame) -> np.ndarray:
    leading = incident.quakes().filter(member__leads=True, time__gte=incident.struck_at)
    strongest = np.full(len(towns), np.nan)
    for quake in leading.order_by(F("mag").desc(nulls_last=True))[:LARGEST_QUAKES]:
        if len(towns) and (field := local_field(quake)):
            strongest = np.fmax(strongest, field.at(towns["lat"].to_numpy(), towns["lon"].to_numpy()))
    return strongest


def shaken_cells(incident: Incident) -> list[list[float]]:
    """South, west, north, east and intensity of the main quake's cells."""
    if not (field := local_field(incident.main)):
        return []
    cells = field.cells[["south", "west", "north", "east", "intensity"]]
    return cells[cells["intensity"] >= LEAST_MAPPED].astype(float).round(3).to_numpy().tolist()


def peoples_posts(incident: Incident) -> QuerySet[Post]:
    """What people, and not machines, have posted about the quake."""
    since = Post.objects.filter(created_at__range=(incident.struck_at, incident.ends_at))
    return since.filter(score__p_bulletin__lt=0.5, score__p_not_relevant__lt=0.5)


def posts_by_town(incident: Incident) -> Counter[str]:
    """A post is from the town of its geotag, or else of its author's profile."""
    name = f"posts-by-town:{incident.pk}:{incident.struck_at.timestamp()}"
    return Counter(cache.get_or_set(name, lambda: count_posts(incident), POSTS_FRESH_SECONDS))


def count_posts(incident: Incident) -> dict[str, int]:
    spots = peoples_posts(incident).values_list("description__home_town", Round("lat", 2), Round("lon", 2))
    counts: Counter[str] = Counter()
    geotags = []
    for home_town, lat, lon, posts in spots.annotate(Count("pk")):
        if lat is not None:
            geotags.append((lat, lon, posts))
        elif home_town:
            counts[town_key(home_town)] += posts
    lats, lons, numbers = np.array(geotags, dtype=float).reshape(-1, 3).T
    for town, posts in zip(surroundings(incident).towns_at(lats, lons), numbers, strict=True):
        if town:
            counts[town["key"]] += int(posts)
    return dict(counts)


def find_town(incident: Incident, key: str) -> Town | None:
    if not key:
        return None
    named = incident.reports.about(key).values_list("towns", flat=True).first() or []
    return next((town for town in [*named, *surroundings(incident).records] if town["key"] == key), None)


def posts_from(incident: Incident, town: Town, limit: int) -> list[Post]:
    """The latest of the posts that `posts_by_town` counts."""
    around = Box(town["lon"], town["lat"], town["lon"], town["lat"]).widened(OUTSKIRTS_KM).holds()
    geotagged = list(peoples_posts(incident).filter(around).values_list("pk", Round("lat", 2), Round("lon", 2)))
    ids, lats, lons = np.array(geotagged, dtype=float).reshape(-1, 3).T
    nearest = zip(ids, surroundings(incident).towns_at(lats, lons), strict=True)
    here = Q(pk__any=[int(pk) for pk, other in nearest if other and other["key"] == town["key"]])
    if town["key"].startswith("town:"):
        here |= Q(lat=None, description__home_town=int(town["key"].removeprefix("town:")))
    return list(
        peoples_posts(incident).filter(here).select_related("score", "description").order_by("-created_at")[:limit]
    )
