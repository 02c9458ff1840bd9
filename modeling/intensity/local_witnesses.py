"""Which of the posts after a quake come from someone who felt it, at a known spot."""

from collections.abc import Callable, Sequence
from datetime import timedelta

import pandas as pd

from modeling.geo.distance import haversine
from modeling.geo.mentions.finder import Mention
from modeling.geo.mentions.whereabouts import HOME_TOWN_KM, whereabouts

# Later on, most who post have only read about it.
FIRST_HAND_TIME = timedelta(minutes=30)
LIKELY = 0.5
# Automatic messages are tagged with the epicentre, even those that do not read like a bulletin.
EPICENTRE_KM = 1.0


def witnesses(
    posts: pd.DataFrame, lat: float, lon: float, find_places: Callable[[list[str]], Sequence[Sequence[Mention]]]
) -> pd.DataFrame:
    """`lat`, `lon` and `damage` for each account, from scored posts in order of time and the epicentre."""
    first_hand = (posts["p_eyewitness"] >= LIKELY) & (posts["p_bulletin"] < LIKELY) & ~posts["is_repost"]
    posts = posts[first_hand & ~(haversine(lat, lon, posts["lat"], posts["lon"]) < EPICENTRE_KM)]
    spots = whereabouts(posts, find_places(posts["text"].tolist())).assign(damage=posts["p_damage"] >= LIKELY)
    spots = spots[spots["error_km"] < 2 * HOME_TOWN_KM]
    # A post with no author stands for itself.
    account = posts["author"].mask(posts["author"] == "", posts.index.astype(str))
    return spots.groupby(account).agg({"lat": "first", "lon": "first", "damage": "max"})
