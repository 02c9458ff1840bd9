"""Score local intensity against the South Napa quake's DYFI cells, with nothing fitted on that sequence.

    OMP_NUM_THREADS=1 python benchmarks/local_intensity.py DATA

DATA holds catalog/, streams/ and formats/. The seismic prior is trained afresh, which takes a few minutes.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from modeling import damage
from modeling.geo.distance import haversine
from modeling.geo.mentions.finder import Finder
from modeling.intensity.equations import atkinson_wald_2007
from modeling.intensity.local import Attenuation, Field
from modeling.intensity.local_witnesses import FIRST_HAND_TIME, witnesses
from modeling.intensity.prior import Prior
from modeling.intensity.seismic import seismic_features

NAPA = "nc72282711"


def held_out_peak(quakes: pd.DataFrame) -> float:
    napa = quakes.loc[NAPA]
    near = haversine(napa.lat, napa.lon, quakes["lat"], quakes["lon"]) < 200
    sequence = near & ((quakes["time"] - napa.time).abs() < pd.Timedelta(days=365))
    features = seismic_features(quakes, quakes)
    prior = Prior.fit(quakes[~sequence], features)
    return prior.predict(features.loc[[NAPA]]).summary(pd.Index([NAPA])).at[NAPA, "cdi"]


def napa_witnesses(data: Path, napa: pd.Series) -> pd.DataFrame:
    posts = pd.read_csv(data / "streams/napa_2014_geotagged/posts.csv.gz", dtype={"user": str})
    time = pd.to_datetime(posts["created_at"], format="ISO8601")
    posts = posts[time.between(napa.time, napa.time + FIRST_HAND_TIME)].sort_values("created_at", ignore_index=True)
    scores = damage.load(damage.SHIPPED).first_scores(posts["text"].tolist(), ["en"] * len(posts))
    posts = posts.join(scores).assign(author=posts["user"], home_lat=np.nan, home_lon=np.nan, home_town=np.nan)
    finder = Finder([(napa.lat, napa.lon)])
    return witnesses(posts, napa.lat, napa.lon, lambda texts: [finder.mentions(text) for text in texts])


def dyfi_cells(data: Path) -> pd.DataFrame:
    boxes = json.loads((data / f"formats/dyfi_geo/{NAPA}_dyfi_geo_10km.geojson").read_text())["features"]
    centres = pd.DataFrame(
        [np.mean(box["geometry"]["coordinates"][0], axis=0) for box in boxes], columns=["lon", "lat"]
    )
    return centres.join(pd.DataFrame(box["properties"] for box in boxes)).query("nresp >= 3")


def main(data: Path) -> None:
    quakes = pd.read_csv(data / "catalog/usgs_2000_2024.csv.gz", index_col="id").query(
        "type == 'earthquake' & mag >= 2"
    )
    quakes = quakes.rename(columns={"latitude": "lat", "longitude": "lon"})
    quakes["time"] = pd.to_datetime(quakes["time"], format="ISO8601")
    napa, cells = quakes.loc[NAPA], dyfi_cells(data)
    attenuation = Attenuation(napa.lat, napa.lon, napa.depth, napa.mag, held_out_peak(quakes))
    hypocentral_km = np.hypot(haversine(napa.lat, napa.lon, cells["lat"], cells["lon"]), napa.depth)
    located = napa_witnesses(data, napa)
    print(f"Predicted peak {attenuation.peak:.2f}; {len(located):,} witnesses; {len(cells)} cells")
    for name, intensity in {
        "Atkinson-Wald 2007": atkinson_wald_2007(napa.mag, hypocentral_km),
        "Before any post": attenuation.at(cells["lat"], cells["lon"]),
        "With witnesses": Field.of(attenuation, located).at(cells["lat"], cells["lon"]),
    }.items():
        error = (intensity - cells["cdi"]).abs()
        print(f"{name:20} MAE {error.mean():.2f}, and {error[cells['cdi'] >= 5].mean():.2f} where CDI >= 5")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
