"""The exercise's simulated posts: everyday chatter, and what the towns around each shock would write."""

import tomllib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd

from modeling.geo import geonames
from modeling.geo.distance import haversine
from modeling.intensity.equations import atkinson_wald_2007
from quakeapp.exercise.scenario import LISTED, MINUTE, Shock
from quakeapp.posts.records import PostRecord

PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
REACH_KM = 250
CHATTER_PER_MINUTE = 3
GEOTAGGED = 0.15


def chatter(minute: datetime) -> Iterator[PostRecord]:
    """The same for a given minute, so that a restarted exercise repeats nothing."""
    random = Random(minute.isoformat())
    for _ in range(CHATTER_PER_MINUTE):
        lang = random.choice(list(PHRASES))
        yield post(random, minute + random.random() * MINUTE, lang, random.choice(PHRASES[lang]["chatter"]))


def reactions(shock: Shock, start: datetime) -> Iterator[PostRecord]:
    random = Random(repr(shock))
    origin, phrases = shock.origin(start), PHRASES[shock.lang]
    towns = shaken_towns(shock)
    nearest = towns["name"].iloc[towns["km"].argmin()]
    yield post(random, origin + LISTED * MINUTE, shock.lang, phrases["bulletin"].format(town=nearest, mag=shock.mag))

    voices = towns["population"] * (towns["intensity"] - 2.5).clip(0, 4) ** 2
    if not shock.cdi or not voices.any():
        return
    for town in random.choices(towns.to_dict("records"), voices.tolist(), k=round(1.5 * shock.cdi**3.2)):
        kind = "safe" if random.random() < 0.06 else "felt"
        text = random.choice(phrases["openings"]) + random.choice(phrases[kind]) + random.choice(phrases["closings"])
        minutes = (town["km"] / 3.5 + 8) / 60 + random.lognormvariate(0.3, 1.2)
        yield post(random, origin + minutes * MINUTE, shock.lang, text.format(town=town["name"]), town)

    stricken = towns[towns["intensity"] >= 6].nlargest(10, "intensity").to_dict("records")
    # The second is left silent, as the worst-hit towns often are.
    for rank, town in enumerate(stricken[:1] + stricken[2:]):
        texts = random.sample(phrases["damage"], 3 if rank < 2 else 1) + (phrases["trapped"] if rank == 0 else [])
        for text in texts:
            first = origin + random.uniform(2, 9) * MINUTE
            for copy in range(random.randint(1, 6)):
                written = ("RT @exercise: " if copy else "") + text.format(town=town["name"])
                yield post(random, first + copy * random.random() * MINUTE, shock.lang, written, None if copy else town)


def shaken_towns(shock: Shock) -> pd.DataFrame:
    towns = geonames.towns()
    towns = towns.assign(km=haversine(shock.lat, shock.lon, towns["lat"].to_numpy(), towns["lon"].to_numpy()))
    towns = towns[towns["km"] < REACH_KM]
    felt = atkinson_wald_2007(shock.mag, np.hypot(towns["km"], shock.depth))
    return towns.assign(intensity=felt - felt.max() + (shock.cdi or 1))


def post(random: Random, time: datetime, lang: str, text: str, town: dict | None = None) -> PostRecord:
    number = random.getrandbits(48)
    record = PostRecord(id=str(number), created_at=time, text=text, author=f"simulated-{number}", lang=lang)
    if town:
        record.author_location = f"{town['name']}, {geonames.countries()['name'][town['country']]}"
        if random.random() < GEOTAGGED:
            record.lat, record.lon = random.gauss(town["lat"], 0.008), random.gauss(town["lon"], 0.008)
    return record
