"""List the alarms that each archived stream raises, with the quake that each is matched to.

    OMP_NUM_THREADS=1 python benchmarks/detection.py DATA

`seconds` run from the quake's origin to the post that raised the alarm; `km` from the area's centre to the epicentre.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from modeling import detection
from modeling.geo.distance import haversine
from modeling.text.description import describe


def read_quakes(data: Path) -> pd.DataFrame:
    quakes = pd.read_csv(data / "catalog/usgs_2000_2024.csv.gz", index_col="id")
    quakes = quakes.rename(columns={"latitude": "lat", "longitude": "lon"}).query("mag >= 2")
    return quakes.assign(time=pd.to_datetime(quakes["time"], format="ISO8601"))


def read_coverage(stream: Path) -> pd.DataFrame:
    return pd.read_csv(stream / "coverage.csv").apply(pd.to_datetime, format="ISO8601")


def events(stream: Path, quakes: pd.DataFrame) -> Iterator[dict[str, Any]]:
    words = ["text", "user", "user_location", "lang"]
    posts = pd.read_csv(stream / "posts.csv.gz", dtype=dict.fromkeys(words, str)).fillna(dict.fromkeys(words, ""))
    posts = posts.assign(time=pd.to_datetime(posts["created_at"], format="ISO8601"), author=posts["user"])
    cries = detection.independent(posts[posts["text"].map(detection.is_cry)].sort_values("time", kind="stable"))
    for started_at, detected_at in detection.alarms(cries["time"], read_coverage(stream), posts["time"].min()):
        burst = cries[cries["time"].between(started_at, detected_at + detection.FIRST_MINUTES)].reset_index()
        homes = describe(*(burst[name].tolist() for name in ("text", "lang", "user_location"))).filter(like="home_")
        area = detection.likely_area(burst.join(homes))
        event = {"stream": stream.name, "detected_at": detected_at, "cries": len(burst)}
        event |= {"place": area.place, "radius_km": area.radius_km} if area else {}
        possible = quakes[quakes["time"].between(started_at - detection.ONE_EVENT, detected_at)]
        if code := detection.cause(area, possible):
            quake = quakes.loc[code]
            event |= {"quake": code, "mag": quake.mag, "seconds": (detected_at - quake.time).total_seconds()}
            event |= {"km": haversine(area.lat, area.lon, quake.lat, quake.lon).round()} if area else {}
        yield event


if __name__ == "__main__":
    data = Path(sys.argv[1])
    quakes = read_quakes(data)
    print(pd.DataFrame(row for stream in sorted(data.glob("streams/*")) for row in events(stream, quakes)).to_string())
