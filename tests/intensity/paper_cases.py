"""Small invented quakes and streams for the tests of the paper's method."""

import numpy as np
import pandas as pd

from modeling.intensity.stream import Stream
from modeling.text.description import describe

ORIGIN = pd.Timestamp("2026-03-01 10:00", tz="UTC").as_unit("us")
HOUR, DAY = 3600, 86_400
NAPA = {"lat": 38.3, "lon": -122.3}
LIMA = {"lat": -12.0, "lon": -77.0}
TOKYO = {"lat": 35.7, "lon": 139.7}


def at(seconds):
    return (ORIGIN + pd.Timedelta(seconds=seconds)).as_unit("us")


def quakes(*rows):
    """Each row's `at` is in seconds from ORIGIN. By default a quake is an M2 under Napa, whose window is 10 minutes."""
    defaults = {"at": 0, **NAPA, "depth": 10.0, "mag": 2.0, "cdi": np.nan, "mmi": np.nan, "felt": 1.0}
    frame = pd.DataFrame([defaults | row for row in rows or [{}]]).rename(index="q{}".format)
    return frame.assign(time=frame.pop("at").map(at))


def post(seconds, text="quake", **fields):
    defaults = {"source": 1, "account": None, "lang": "en" if text else "", "profile": "", "lat": np.nan, "lon": np.nan}
    return {"time": at(seconds), "text": text, **defaults, **fields}


def stream(posts=(), listening=((1, -HOUR, HOUR),)):
    """`listening` has a (source, start, end) for each interval. A post's `post` is given only if sources share it."""
    rows = [{"post": -1 - number} | row for number, row in enumerate([post(0), *posts])]
    frame = pd.DataFrame(rows).astype({"account": "Int64"})
    described = describe(frame.pop("text"), frame.pop("lang"), frame.pop("profile"))
    # The first row is there only to give an empty stream its columns.
    frame = frame.join(described).iloc[1:].sort_values("time")
    coverage = pd.DataFrame([(source, at(a), at(b)) for source, a, b in listening], columns=["source", "start", "end"])
    return Stream(frame, frame[["source", "time", "lang", "has_text"]], coverage)


def season(count=80, seed=0):
    """Quakes under Napa, an hour apart, after which more people post, in other words, the stronger the shaking."""
    random = np.random.default_rng(seed)
    rows, posts = [], []
    for number, cdi in enumerate(random.uniform(1, 7.5, count).round(1)):
        rows.append({"at": number * HOUR, "cdi": cdi, "mmi": cdi + 0.5})
        said = "collapsed" if cdi >= 6 else "rattled" if cdi >= 4 else "tiny"
        for account, delay in enumerate(random.uniform(1, 600, int(cdi * 4 + random.integers(3)))):
            posts.append(
                post(number * HOUR + round(delay), f"quake {said}" + " wow" * random.integers(4), account=account)
            )
    return quakes(*rows), stream(posts, [(1, -HOUR, count * HOUR)])
