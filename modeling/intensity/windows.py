"""Which posts belong to a quake: those in its group's languages, in a window that grows with its magnitude."""

from datetime import datetime

import numpy as np
import pandas as pd

from modeling.geo.borders import locate
from modeling.intensity.listening import Listening, microseconds

MINUTES_PER_MAGNITUDE = 5
MINUTE = 60_000_000  # microseconds

LANGUAGES = {"CNA": ["en"], "CSA": ["es"], "ROW": ["en", "es"]}
COUNTRIES = {
    "CNA": "US CA VI VG AI AG BS BB BZ BM KY DM GD JM MS KN LC VC TT TC",
    "CSA": "MX GT HN SV NI CR PA CU DO PR CO VE EC PE BO PY CL AR UY",
}
GROUP_OF = {country: group for group, countries in COUNTRIES.items() for country in countries.split()}


def window_end(quakes: pd.DataFrame) -> pd.Series:
    return quakes["time"] + _lengths(quakes).astype("timedelta64[us]")


def groups(quakes: pd.DataFrame) -> pd.Series:
    """CNA, CSA or ROW, by the country of the epicentre or the nearest one."""
    return sites(quakes)["group"]


def sites(quakes: pd.DataFrame) -> pd.DataFrame:
    """Each quake's `country`, `offshore_km` and `group`."""
    found = locate(quakes["lat"], quakes["lon"]).set_axis(quakes.index)
    return found.assign(group=[GROUP_OF.get(country, "ROW") for country in found["country"]])


def bounds(quakes: pd.DataFrame, now: datetime | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Each window's origin and end, in microseconds since 1970. A window that is still open ends at `now`."""
    origins = microseconds(quakes["time"])
    ends = origins + _lengths(quakes)
    return origins, ends if now is None else np.clip(microseconds([now]), origins, ends)


def covered(quakes: pd.DataFrame, coverage: pd.DataFrame, now: datetime | None = None) -> pd.Series:
    """Whether the sources, between them, listened through each window, or as much of it as has passed by `now`."""
    return pd.Series(Listening(coverage).covers(*bounds(quakes, now)), index=quakes.index)


def post_spans(quakes: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({"start": quakes["time"], "end": window_end(quakes)})


def history_spans(quakes: pd.DataFrame, coverage: pd.DataFrame) -> pd.DataFrame:
    """The same clock windows on the earlier days that F9 compares with."""
    origins, ends = bounds(quakes)
    spans = [np.empty((0, 2), dtype=np.int64)]
    for _, intervals in coverage.groupby("source"):
        listening = Listening(intervals)
        heard = listening.duration(origins, ends) > 0
        for origin, end in zip(origins[heard], ends[heard], strict=True):
            spans.append(listening.earlier_days(origin, end)[:, None] + [0, end - origin])
    times = np.concatenate(spans).astype("datetime64[us]")
    return pd.DataFrame({"start": pd.to_datetime(times[:, 0], utc=True), "end": pd.to_datetime(times[:, 1], utc=True)})


def counts_for(posts: pd.DataFrame, group: str) -> np.ndarray:
    """Which posts count for a group's quakes. Those known only by their time count for every group."""
    return (posts["lang"].isin(LANGUAGES[group]) | ~posts["has_text"].astype(bool)).to_numpy()


def _lengths(quakes: pd.DataFrame) -> np.ndarray:
    magnitudes = quakes["mag"].astype(float).fillna(0).clip(lower=0).to_numpy()
    return np.rint(magnitudes * MINUTES_PER_MAGNITUDE * MINUTE).astype(np.int64)
