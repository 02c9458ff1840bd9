"""Quakes felt before they are catalogued: bursts of the short cries that people post while the ground still shakes."""

import re
from collections.abc import Hashable
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtrc

from modeling.geo.distance import haversine, unit_vectors
from modeling.geo.exposure import surroundings
from modeling.geo.geonames import countries, towns
from modeling.geo.mentions.context import MOST_CENTRES, finder_for
from modeling.geo.mentions.finder import Finder
from modeling.geo.mentions.whereabouts import whereabouts
from modeling.intensity.equations import atkinson_wald_2007
from modeling.intensity.listening import Listening, microseconds
from modeling.intensity.seismic import depth_km
from modeling.text.cleaning import LINK, fold, words

SHAKING = re.compile(
    r"quake|tremor\b|temblo|tembland|tiembla|terremot|\bs[ie]i?sm[oae]\b|scoss[ae]|tremblement|erdbeben|cutremur"
    r"|deprem|gempa|lindol|σεισμ|землетряс|زلزال|زلزله|भूकंप|भूकम्प|地震|揺れ|ゆれ|지진"
)
# Whoever has a figure, a time or a link is passing on news, and whoever answers another is past the fright.
SECOND_HAND = re.compile(r"@|\d[.,:]\d|^rt\b")
LONGEST_CRY, MOST_WORDS = 80, 10  # characters, words
# Many people cry "Earthquake!" unprompted, but not the same sentence.
OWN_WORDS = 4

# Each window's length, and the fewest cries that it takes. The long one is for a source that hears few people.
WINDOWS = {timedelta(seconds=10): 5, timedelta(seconds=20): 5, timedelta(minutes=1): 12}
# Each baseline's length, and how unlikely a window must be against it. The short one keeps an aftermath quiet.
RECENT, USUAL = timedelta(minutes=3), timedelta(hours=1)
CHANCES = {RECENT: 1e-3, USUAL: 1e-6}
LEAST_RISE = 3
# Shaking takes minutes to reach everyone who will feel it.
ONE_EVENT = timedelta(minutes=5)

# Witnesses are placed from the first minutes only, before the news has spread.
FIRST_MINUTES = timedelta(minutes=2)
MOST_WITNESSES = 300
SAME_SHAKING_KM, SMALLEST_AREA_KM, WITNESSES_HELD = 1000, 50.0, 0.8
# A quake explains a burst if it should have reached this intensity there, or anywhere if the burst has no place.
JUST_FELT, WIDELY_FELT = 1.5, 3.0


class Alarm(NamedTuple):
    started_at: pd.Timestamp
    detected_at: pd.Timestamp


class Area(NamedTuple):
    lat: float
    lon: float
    radius_km: float
    place: str


def is_cry(text: str) -> bool:
    if len(text) > LONGEST_CRY:
        return False
    folded = fold(text)
    first_hand = not SECOND_HAND.search(folded) and not LINK.search(text)
    return first_hand and bool(SHAKING.search(folded)) and len(text.split()) <= MOST_WORDS


def independent(cries: pd.DataFrame) -> pd.DataFrame:
    """Of cries in order of `time`, those that repeat neither a recent `author` nor a recent sentence."""
    sentences = [" ".join(said) if len(said) > OWN_WORDS else "" for said in map(words, cries["text"])]
    fresh = np.ones(len(cries), dtype=bool)
    for label in (cries["author"].to_numpy(), np.array(sentences)):
        fresh &= (label == "") | ~(cries["time"].groupby(label).diff() < ONE_EVENT).to_numpy()
    return cries[fresh]


def surges(times: pd.Series, coverage: pd.DataFrame, baselines: list[timedelta], since: datetime) -> list[Alarm]:
    """The windows that end from `since` on and hold far more of a source's cries than it heard in each baseline."""
    ends, listening = microseconds(times), Listening(coverage)
    heard = ends.searchsorted(ends, side="right")
    found: dict[int, int] = {}
    for window, fewest in WINDOWS.items():
        starts = ends - _microseconds(window)
        firsts = ends.searchsorted(starts, side="right")
        count = heard - firsts
        surging = (count >= fewest) & (times >= since).to_numpy()
        for baseline in baselines:
            before = starts - _microseconds(baseline)
            earlier = firsts - ends.searchsorted(before, side="right")
            # At a steady rate, whatever it is, cries fall in the window in proportion to its length.
            share = _microseconds(window) / (_microseconds(window) + listening.duration(before, starts))
            surging &= bdtrc(count - 1, count + earlier, share) < CHANCES[baseline]
            surging &= count * (1 - share) >= LEAST_RISE * earlier * share
        found = dict(zip(np.flatnonzero(surging), firsts[surging], strict=True)) | found
    return [Alarm(times.iloc[first], times.iloc[last]) for last, first in sorted(found.items())]


def alarms(times: pd.Series, coverage: pd.DataFrame, since: datetime) -> list[Alarm]:
    """The first surge of each event from that time on. Earlier cries serve as the baseline."""
    raised: list[Alarm] = []
    for surge in surges(times, coverage, [RECENT, USUAL], since):
        if not raised or surge.detected_at - raised[-1].detected_at >= ONE_EVENT:
            raised.append(surge)
    return raised


def likely_area(burst: pd.DataFrame) -> Area | None:
    """A circle around most of a burst's witnesses, from its cries' `text`, geotags and profiles."""
    burst = burst.head(MOST_WITNESSES)
    texts = burst["text"].tolist()
    # Geotags and profiles tell which of a name's bearers is meant; failing those, the names have to tell each other.
    surest = whereabouts(burst, [[] for _ in texts]).query("error_km < @SMALLEST_AREA_KM")
    centres = surest[["lat", "lon"]].round().value_counts().index[:MOST_CENTRES].tolist()
    finder = Finder(centres) if centres else finder_for(texts)
    spots = whereabouts(burst, [finder.mentions(text) for text in texts]).dropna()
    if spots.empty:
        return None
    lat, lon, error_km = spots.to_numpy().T
    # The first to post are the nearest to the source, and a vague place counts for less than an exact one.
    weight = 1 / np.sqrt(np.arange(1, len(spots) + 1)) / (1 + error_km / SMALLEST_AREA_KM)
    apart = haversine(lat[:, None], lon[:, None], lat, lon)
    weight *= apart[(np.exp(-3 * apart / SAME_SHAKING_KM) @ weight).argmax()] <= SAME_SHAKING_KM
    x, y, z = weight @ unit_vectors(lat, lon)
    centre = float(np.degrees(np.arctan2(z, np.hypot(x, y)))), float(np.degrees(np.arctan2(y, x)))
    reach = np.quantile(haversine(*centre, lat, lon) + error_km, WITNESSES_HELD, weights=weight, method="inverted_cdf")
    busiest = (np.exp(-apart / SMALLEST_AREA_KM) @ weight).argmax()
    return Area(*centre, max(SMALLEST_AREA_KM, float(reach.round())), _main_town(lat[busiest], lon[busiest]))


def cause(area: Area | None, quakes: pd.DataFrame) -> Hashable | None:
    """The label of the quake that shook a burst's area hardest, if any of these should have been felt there."""
    if quakes.empty:
        return None
    if area:
        km = np.maximum(haversine(area.lat, area.lon, quakes["lat"], quakes["lon"]) - area.radius_km, 0)
    else:
        km = surroundings(quakes["lat"], quakes["lon"]).km_to_town(50_000)
    intensity = atkinson_wald_2007(quakes["mag"], np.hypot(km, depth_km(quakes)))
    return quakes.index[intensity.argmax()] if intensity.max() >= (JUST_FELT if area else WIDELY_FELT) else None


def _main_town(lat: float, lon: float) -> str:
    around = surroundings([lat], [lon])
    town = towns().iloc[around.row[0, (around.population[0] / (around.km[0] + 10) ** 2).argmax()]]
    return f"{town['name']}, {countries().at[town['country'], 'name']}"


def _microseconds(length: timedelta) -> int:
    return length // timedelta(microseconds=1)
