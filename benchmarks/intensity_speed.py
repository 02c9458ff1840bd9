"""CPU time of the default intensity model, on invented quakes and posts: python benchmarks/intensity_speed.py"""

import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from modeling.cards import STARTER
from modeling.intensity.default import IntensityModel
from modeling.intensity.stream import Stream

NOW = pd.Timestamp("2026-03-01 10:30", tz="UTC")
random = np.random.default_rng(0)


def before_now(minutes: np.ndarray) -> pd.DatetimeIndex:
    return (NOW - pd.to_timedelta(np.sort(minutes)[::-1], "min")).as_unit("us")


def quakes(count: int, minutes: float) -> pd.DataFrame:
    """Scattered over the globe and those minutes, and last an M6 under Napa, half an hour old."""
    times = before_now(np.append(random.uniform(30, minutes, count - 1), 30))
    places = {"lat": random.uniform(-60, 60, count), "lon": random.uniform(-180, 180, count)}
    found = pd.DataFrame({"time": times, **places, "depth": 10.0, "mag": 2.5 + random.exponential(0.6, count)})
    found.loc[count - 1, ["lat", "lon", "mag"]] = 38.2, -122.3, 6.0
    return found.rename(index=str)


def stream(count: int) -> Stream:
    """Half an hour of posts, a third of them geotagged around Napa."""
    geotagged = np.where(random.random(count) < 1 / 3, 1, np.nan)
    posts = pd.DataFrame(
        {
            "time": before_now(random.uniform(0, 30, count)),
            "lang": random.choice(["en", "es", "ja"], count),
            "lat": geotagged * random.normal(38, 1, count),
            "lon": geotagged * random.normal(-122, 1, count),
            **{name: random.integers(count, size=count) for name in ("post", "account", "fingerprint")},
            **{name: random.random(count) for name in ("p_damage", "p_not_relevant", "p_eyewitness", "p_bulletin")},
            **dict.fromkeys(("home_lat", "home_lon", "home_town"), np.nan),
            **{"source": 1, "has_text": True, "is_repost": False, "home_country": ""},
        }
    )
    return Stream(posts, posts[:0], pd.DataFrame({"source": [1], "start": NOW - pd.Timedelta(hours=7), "end": NOW}))


def report(title: str, work: Callable[[], object]) -> None:
    started = time.process_time()
    work()
    print(f"{title}: {time.process_time() - started:.2f} s")


def main() -> None:
    report("Loading the model", lambda: IntensityModel.load(STARTER / "intensity"))
    model, day, few, many = IntensityModel.load(STARTER / "intensity"), quakes(60, 1440), stream(10), stream(100_000)
    report("The first quake, which loads towns and coasts", lambda: model.assess(day[-1:], few, NOW, day))
    report("One quake with 10 posts", lambda: model.assess(day[-1:], few, NOW, day))
    report("One quake with 100,000 posts", lambda: model.assess(day[-1:], many, NOW, day))
    catalogue = quakes(150_000, 10 * 365 * 1440)
    report("150,000 quakes", lambda: model.assess(catalogue, few, NOW, catalogue))


if __name__ == "__main__":
    main()
