"""The paper's 45 features of a quake, aggregated from its posts' stored descriptions."""

from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from itertools import chain

import numpy as np
import pandas as pd

from modeling.geo.distance import haversine
from modeling.geo.geonames import countries
from modeling.intensity import windows
from modeling.intensity.hashtags import count_tagged
from modeling.intensity.listening import microseconds
from modeling.intensity.protowords import MODERATE_WORDS, STRONG_WORDS, ProtoWords
from modeling.intensity.stream import Stream
from modeling.intensity.surge import surges

LABELS = {
    "Profile": [
        "Accounts per minute",
        "Accounts in the quake's country per minute",
        "Accounts in neighbouring countries per minute",
        "Countries per minute",
        "Mean distance of accounts (km)",
        "Least distance of accounts (km)",
        "Variance of accounts' distance (km²)",
    ],
    "Tweet": [
        "Posts per minute",
        "Posts over the usual number, per minute",
        "Earthquake hashtags per minute",
        "Country hashtags per minute",
        "Place hashtags per minute",
        "Mean words",
        "Variance of words",
        "Mean characters",
        "Variance of characters",
        "Mean share of capitals",
        "Mean share of punctuation",
        "Mean distance of geotags (km)",
        "Least distance of geotags (km)",
        "Variance of geotags' distance (km²)",
    ],
    "Time": [
        "Mean seconds between posts",
        "Mean posts in a minute",
        "Fewest posts in a minute",
        "Most posts in a minute",
        "Variance of posts in a minute",
        "Longest run of posts within 5 s of each other",
    ],
    "Linguistic": [
        *(f"Strong proto-word {rank + 1} per minute" for rank in range(STRONG_WORDS)),
        *(f"Moderate proto-word {rank + 1} per minute" for rank in range(MODERATE_WORDS)),
        "Strong proto-words per minute",
        "Moderate proto-words per minute",
        "All proto-words per minute",
    ],
}
DESCRIPTIONS = {
    f"f{number}": description
    for number, description in enumerate(((kind, label) for kind in LABELS for label in LABELS[kind]), start=1)
}
NAMES = list(DESCRIPTIONS)
# The paper's starred features, which are divided by the window's length in minutes.
STARRED = np.isin(np.arange(1, 46), [*range(1, 5), *range(8, 13), *range(28, 46)])
SECOND = 1_000_000
STREAK_GAP = 5 * SECOND

NUMBERS = ["lat", "lon", "home_lat", "home_lon", "word_count", "char_count", "capital_share", "punctuation_share"]
Columns = dict[str, np.ndarray]


def compute(
    quakes: pd.DataFrame, stream: Stream, proto_words: Mapping[str, ProtoWords], now: datetime | None = None
) -> pd.DataFrame:
    """f1 to f45 for each quake: NaN where undefined, and throughout for a quake without coverage.

    If `now` falls inside a window, the features describe the part that has passed, and rates are over that part.
    """
    values = np.full((len(quakes), len(NAMES)), np.nan)
    rows = np.flatnonzero(windows.covered(quakes, stream.coverage, now))
    if rows.size:
        values[rows] = _compute_covered(quakes.iloc[rows], stream, proto_words, now)
    return pd.DataFrame(values, index=quakes.index, columns=NAMES)


def _compute_covered(
    quakes: pd.DataFrame, stream: Stream, proto_words: Mapping[str, ProtoWords], now: datetime | None
) -> np.ndarray:
    sites = windows.sites(quakes)
    origins, ends = windows.bounds(quakes, now)
    ratios = surges(quakes, sites["group"].to_numpy(), stream, now)

    columns = _columns(stream.posts)
    first_sighting = ~stream.posts["post"].duplicated().to_numpy()
    counted = {group: first_sighting & windows.counts_for(stream.posts, group) for group in set(sites["group"])}
    places = zip(quakes["lat"], quakes["lon"], sites["country"], sites["group"], strict=True)

    rows = []
    for (lat, lon, country, group), origin, end, surge in zip(places, origins, ends, ratios, strict=True):
        first, last = columns["time"].searchsorted([origin, end], "right")
        own = first + np.flatnonzero(counted[group][first:last])
        with_text = own[columns["has_text"][own]]
        posts = {name: column[with_text] for name, column in columns.items()}
        rows.append(
            [
                *_profile_features(posts, lat, lon, country),
                len(own),
                surge,
                *count_tagged(posts["hashtags"].tolist(), lat, lon, country),
                *_message_features(posts, lat, lon),
                *_time_features(columns["time"][own] - origin, end - origin),
                *_linguistic_features(posts["words"], proto_words.get(group)),
            ]
        )
    minutes = (ends - origins) / windows.MINUTE
    return np.array(rows, dtype=float) / np.where(STARRED, minutes[:, None], 1)


def _columns(posts: pd.DataFrame) -> Columns:
    """Plain arrays, since slicing a frame for each of thousands of quakes would cost more than the arithmetic."""
    return {
        **{name: posts[name].to_numpy(dtype=float, na_value=np.nan) for name in NUMBERS},
        **{name: posts[name].to_numpy(dtype=object) for name in ("home_country", "words", "hashtags")},
        "time": microseconds(posts["time"]),
        "has_text": posts["has_text"].to_numpy(dtype=bool),
        "account": posts["account"].factorize()[0],
    }


def _profile_features(posts: Columns, lat: float, lon: float, country: str) -> list[float]:
    """F1-F7. An account lives where its first post with a known profile location says."""
    known = posts["account"] >= 0
    located = np.flatnonzero(known & ~np.isnan(posts["home_lat"]))
    firsts = located[np.unique(posts["account"][located], return_index=True)[1]]
    homes = Counter(posts["home_country"][firsts].tolist())
    return [
        len(pd.unique(posts["account"][known])),
        homes[country],
        sum(homes[neighbour] for neighbour in countries().at[country, "neighbours"]),
        len(homes),
        *_distances(lat, lon, posts["home_lat"][firsts], posts["home_lon"][firsts]),
    ]


def _message_features(posts: Columns, lat: float, lon: float) -> list[float]:
    """F13-F21."""
    words, characters = posts["word_count"], posts["char_count"]
    if not words.size:
        return [np.nan] * 9
    geotagged = ~np.isnan(posts["lat"])
    return [
        *(words.mean(), words.var(), characters.mean(), characters.var()),
        *(posts["capital_share"].mean(), posts["punctuation_share"].mean()),
        *_distances(lat, lon, posts["lat"][geotagged], posts["lon"][geotagged]),
    ]


def _distances(lat: float, lon: float, lats: np.ndarray, lons: np.ndarray) -> list[float]:
    if not lats.size:
        return [np.nan] * 3
    distances = haversine(lat, lon, lats, lons)
    return [distances.mean(), distances.min(), distances.var()]


def _time_features(delays: np.ndarray, length: int) -> list[float]:
    """F22-F27. Like the window, each minute includes its end and not its start."""
    gaps = np.diff(delays)
    per_minute = np.bincount((delays - 1) // windows.MINUTE, minlength=(length - 1) // windows.MINUTE + 1)
    streak_ends = np.concatenate([[0], np.flatnonzero(gaps > STREAK_GAP) + 1, [len(delays)]])
    return [
        gaps.mean() / SECOND if gaps.size else np.nan,
        *(per_minute.mean(), per_minute.min(), per_minute.max(), per_minute.var()),
        np.diff(streak_ends).max(),
    ]


def _linguistic_features(words: np.ndarray, proto_words: ProtoWords | None) -> list[float]:
    """F28-F45."""
    if proto_words is None:
        return [np.nan] * len(LABELS["Linguistic"])
    wanted = {*proto_words.strong, *proto_words.moderate}
    uses = Counter(filter(wanted.__contains__, chain.from_iterable(words)))
    strong, moderate = [uses[word] for word in proto_words.strong], [uses[word] for word in proto_words.moderate]
    return [
        *(strong + [np.nan] * (STRONG_WORDS - len(strong))),
        *(moderate + [np.nan] * (MODERATE_WORDS - len(moderate))),
        *(sum(strong), sum(moderate), sum(strong) + sum(moderate)),
    ]
