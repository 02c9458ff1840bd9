"""Time the 45 features on simulated posts: one very loud quake, then the size of the paper's data set.

    OMP_NUM_THREADS=1 python benchmarks/features.py

Times are CPU seconds in `features.compute`, after one call to load the maps. The second case needs about 2 GB.
"""

import time

import numpy as np
import pandas as pd

from modeling.intensity import features
from modeling.intensity.protowords import ProtoWords
from modeling.intensity.stream import Stream
from modeling.text.description import describe

START = pd.Timestamp("2013-10-18", tz="UTC").as_unit("us")
EPICENTRES = np.array([(38.2, -122.3), (61.2, -150.0), (-12.0, -77.1), (18.0, -66.8), (35.7, 139.7)])
SAMPLES = describe(
    [
        "Just felt a huge #earthquake here in #Napa, the whole house was shaking and the power is out",
        "Did anyone else feel that earthquake? It woke up the dog and the neighbours",
        "Fuerte sismo en Lima, se cayó todo en la cocina y nadie quiere volver a entrar #temblor",
    ],
    ["en", "en", "es"],
    ["SF Bay Area", "", "Lima, Perú"],
)
WORDS = {group: ProtoWords(group, ["huge", "fuerte"], ["feel"]) for group in ("CNA", "CSA", "ROW")}


def simulate(posts: int, span: pd.Timedelta, random: np.random.Generator) -> Stream:
    frame = SAMPLES.take(random.integers(0, len(SAMPLES), posts)).reset_index(drop=True)
    geotag = np.where(random.random(posts) < 0.02, 0, np.nan)
    frame = frame.assign(
        post=frame.index,
        source=1,
        time=START + pd.to_timedelta(np.sort(random.random(posts)) * span.total_seconds(), "s").as_unit("us"),
        account=pd.array(random.integers(0, posts // 2, posts), dtype="Int64"),
        lat=38 + geotag,
        lon=-122 + geotag,
    )
    return Stream(frame, frame, pd.DataFrame({"source": [1], "start": [START], "end": [START + span]}))


def measure(title: str, quakes: pd.DataFrame, stream: Stream) -> None:
    start = time.process_time()
    table = features.compute(quakes, stream, WORDS)
    print(f"{title}: {time.process_time() - start:.2f} s, {table['f8'].notna().sum():,} quakes covered")


def main() -> None:
    random = np.random.default_rng(0)
    loud = pd.DataFrame({"time": [START], "lat": 35.7, "lon": 139.7, "depth": 10.0, "mag": 7.0})
    stream = simulate(100_000, pd.Timedelta(minutes=35), random)
    features.compute(loud, stream, WORDS)
    measure("One quake with 100,000 posts", loud, stream)

    span = pd.Timedelta(days=90)
    lat, lon = (EPICENTRES[random.integers(0, len(EPICENTRES), 7283)] + random.normal(0, 0.5, (7283, 2))).T
    times = START + pd.to_timedelta(random.integers(0, int(span.total_seconds()), 7283), "s")
    quakes = pd.DataFrame({"time": times, "lat": lat, "lon": lon, "mag": 2 + random.exponential(1.2, 7283)})
    stream = simulate(5_000_000, span, random)
    measure("7,283 quakes over 5,000,000 posts", quakes, stream)
    earlier = quakes.sample(140_000, replace=True, random_state=0).assign(time=START - span)
    measure("140,000 quakes outside the coverage", earlier, stream)


if __name__ == "__main__":
    main()
