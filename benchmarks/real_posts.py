"""Real text for load, varied so that no cache is flattered."""

import csv
import gzip
import itertools
import random
import string
from pathlib import Path

STREAMS = ["twittermoto_2019", "napa_2014_geotagged", "es_2016_windows", "puerto_rico_2020"]
KEYWORDS = ["earthquake", "quake", "sismo", "temblor", "terremoto"]


def varied_posts(data: Path):
    """Endless (text, profile location) pairs. Each text ends in a made-up word, so no two are copies."""
    rows = []
    for stream in STREAMS:
        with gzip.open(data / "streams" / stream / "posts.csv.gz", "rt", newline="") as file:
            rows += [row for row in csv.DictReader(file) if set(KEYWORDS) & set(row["text"].lower().split())]
    chance = random.Random(0)
    chance.shuffle(rows)
    for row in itertools.cycle(rows):
        yield f"{row['text']} {''.join(chance.choices(string.ascii_lowercase, k=7))}", row["user_location"]
