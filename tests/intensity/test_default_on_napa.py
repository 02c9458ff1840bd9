"""The shipped models, on the real posts about the South Napa earthquake."""

import pandas as pd
import pytest

import modeling.damage
from modeling.intensity.stream import Stream
from modeling.text.description import describe
from tests.intensity.default_cases import ANCHORAGE, starter

ORIGIN = pd.Timestamp("2014-08-24 10:20:44", tz="UTC")
NOW = ORIGIN + pd.Timedelta(hours=1)
NAPA = {"time": ORIGIN, "lat": 38.215, "lon": -122.312, "depth": 11.1, "mag": 6.0}


@pytest.fixture
def napa(shared_data):
    folder = shared_data / "streams" / "napa_2014_geotagged"
    table = pd.read_csv(folder / "posts.csv.gz", parse_dates=["created_at"], date_format="ISO8601")
    table = table[table["created_at"] < NOW].sort_values("created_at", ignore_index=True)
    posts = describe(table["text"], ["en"] * len(table), [""] * len(table))
    scores = modeling.damage.load(modeling.damage.SHIPPED).first_scores(list(table["text"]), list(posts["lang"]))
    posts = pd.concat([posts, scores, table[["lat", "lon"]]], axis=1)
    posts = posts.assign(post=table.index, source=1, time=table["created_at"], account=table["user"].factorize()[0])
    coverage = pd.read_csv(folder / "coverage.csv", parse_dates=["start", "end"], date_format="ISO8601")
    return Stream(posts, posts[:0], coverage.assign(source=1))


def test_napa_keeps_its_posts_and_its_prediction_survives_thinning(napa):
    alaska = {"time": ORIGIN + pd.Timedelta(minutes=2), **ANCHORAGE, "depth": 30.0, "mag": 2.6}
    quakes = pd.DataFrame([NAPA, alaska], index=["napa", "alaska"])
    tenth = Stream(napa.posts[::10], napa.history, napa.coverage)
    whole, thinned = (starter().assess(quakes, heard, NOW, quakes) for heard in (napa, tenth))

    assert whole.at["napa", "posts"] > 3000
    assert whole.at["napa", "cdi_low"] < 7.5 < whole.at["napa", "cdi_high"]
    assert whole.loc["alaska", ["posts", "basis"]].tolist() == [0, "seismic"]
    assert (whole["cdi"] - thinned["cdi"]).abs().max() < 0.5
