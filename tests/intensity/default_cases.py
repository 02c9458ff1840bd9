"""Invented quakes and posts for the default method's tests."""

from functools import cache
from itertools import count

import numpy as np
import pandas as pd

from modeling.cards import STARTER
from modeling.intensity.default import IntensityModel
from modeling.intensity.stream import Stream

ORIGIN = pd.Timestamp("2026-03-01 10:00", tz="UTC")
SANTA_ROSA = {"lat": 38.44, "lon": -122.71}
ANCHORAGE = {"lat": 61.2, "lon": -149.9}
NOWHERE = {"lat": np.nan, "lon": np.nan}
CHATTER = {
    **SANTA_ROSA,
    **{"source": 1, "has_text": True, "lang": "en", "is_repost": False},
    **{"home_lat": np.nan, "home_lon": np.nan, "home_country": "", "home_town": np.nan},
    **{"p_damage": 0.02, "p_not_relevant": 0.3, "p_eyewitness": 0.1, "p_bulletin": 0.0},
}
serial = count()


@cache
def starter():
    return IntensityModel.load(STARTER / "intensity")


def at(minutes):
    return (ORIGIN + pd.to_timedelta(minutes, "min")).as_unit("us")


def quake(code="main", minutes=0, **fields):
    return pd.DataFrame({"time": at(minutes), **SANTA_ROSA, "depth": 9.0, "mag": 4.3, **fields}, index=[code])


def posts(number, start, end, **fields):
    """Different people saying different things, evenly between those minutes."""
    ids = np.array([next(serial) for _ in range(number)], dtype=int)
    times = at(np.linspace(start, end, number + 2)[1:-1])
    return pd.DataFrame({"post": ids, "time": times, "account": ids, "fingerprint": ids, **CHATTER, **fields})


def baseline(per_hour=20, **fields):
    return posts(per_hour * 7, -360, 60, **fields)


def surge(number=400, start=0, **fields):
    """Eyewitnesses, a third of whom tell of damage."""
    return posts(number, start, start + 10, **{"p_eyewitness": 0.9, "p_damage": 0.3, "p_not_relevant": 0.05, **fields})


def stream(*parts, listening=((-360, 60),)):
    heard = pd.concat([posts(0, 0, 0), *parts]).sort_values("time", kind="stable")
    spans = [(source, at(start), at(end)) for source in {1, *heard["source"]} for start, end in listening]
    coverage = pd.DataFrame(spans, columns=["source", "start", "end"])
    return Stream(heard, heard[:0], coverage.astype({"start": heard["time"].dtype, "end": heard["time"].dtype}))


def assess(quakes, heard, minutes=60):
    return starter().assess(quakes, heard, at(minutes), quakes)


def main(heard, minutes=60, **fields):
    return assess(quake(**fields), heard, minutes).loc["main"]


def catalogue(number, seed=0, first_day=-1500):
    """Californian quakes, one a day, whose intensities follow their magnitudes."""
    random = np.random.default_rng(seed)
    mag = random.uniform(2.5, 6, number)
    felt = random.random(number) < mag / 5
    columns = {
        "time": at(1440.0 * (first_day + np.arange(number))),
        "lat": random.uniform(34, 37, number),
        "lon": random.uniform(-120, -117, number),
        "depth": 9.0,
        "mag": mag,
        "cdi": np.where(felt, 1.3 * mag - 1 + random.normal(0, 0.4, number), np.nan).clip(1),
        "mmi": 1.2 * mag - 0.5,
        "felt": felt * 10.0,
    }
    return pd.DataFrame(columns, index=[f"c{seed}-{row}" for row in range(number)])


def season(number, gain):
    """Daily quakes at Santa Rosa. Every other one sets off a surge, and is `gain` above what the starter expects."""
    quakes = pd.concat(quake(f"s{day}", 1500 * day, mag=3.4 + day % 5 / 10) for day in range(number))
    loud = np.arange(number) % 2 == 0
    expected = assess(quakes, stream(listening=()))["cdi"]
    chatter = posts(40 * number, -360, 1500 * number)
    surges = [surge(60, 1500 * day) for day in np.flatnonzero(loud)]
    heard = stream(chatter, *surges, listening=[(-360, 1500 * number)])
    return quakes.assign(cdi=expected + gain * loud, mmi=np.nan, felt=10.0), heard
