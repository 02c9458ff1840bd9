"""Score the place names found against those marked in IDRISI's train and dev files, and time the finder.

    OMP_NUM_THREADS=1 python benchmarks/place_names.py DATA

No epicentre is given: as in `classify`, each event's posts have to show where they are about.
"""

import json
import sys
import time
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from modeling.geo.geonames import countries
from modeling.geo.mentions.context import finder_for
from modeling.geo.mentions.finder import Finder
from modeling.geo.names import country_names, key
from modeling.text.cleaning import HASHTAG


def squeezed(name: str) -> str:
    return key(name).replace(" ", "")


@cache
def every_country() -> set[str]:
    return {squeezed(name) for code in countries().index for name in country_names(code)}


def f1(event: Path) -> pd.Series:
    """Over each post's set of names, leaving out unmarked hits that stand only inside a compound hashtag."""
    lines = (line for part in ("train", "dev") for line in (event / f"{part}.jsonl").read_bytes().splitlines())
    posts = [json.loads(line) for line in lines]
    finder = finder_for([post["text"] for post in posts])
    counts = np.zeros((2, 2))
    for post in posts:
        text, mentions = post["text"], post["location_mentions"]
        marked = {squeezed(mention["text"]) for mention in mentions}
        tags, prose = list(map(squeezed, HASHTAG.findall(text))), squeezed(HASHTAG.sub(" ", text))
        found = {name for name in map(squeezed, finder.names(text)) if name in marked or name in tags or name in prose}
        wide = {squeezed(mention["text"]) for mention in mentions if mention["type"] in ("Country", "Continent")}
        wide |= every_country() & (found | marked)
        for level, (ours, theirs) in enumerate([(found, marked), (found - wide, marked - wide)]):
            counts[level] += 2 * len(ours & theirs), len(ours) + len(theirs)
    return pd.Series(counts[:, 0] / counts[:, 1], index=["all", "below country"], name=event.name)


def scores(data: Path, hazard: str) -> pd.DataFrame:
    return pd.DataFrame(map(f1, sorted(data.glob(f"corpora/idrisi/*{hazard}*"))))


def main(data: Path) -> None:
    for hazard in ("floods", "earthquake"):
        table = scores(data, hazard)
        table.loc["mean"] = table.mean()
        print(table.round(3), end="\n\n")
    texts = pd.read_csv(data / "streams/twittermoto_2019/posts.csv.gz")["text"].dropna().tolist()
    started = time.process_time()
    finder = Finder([(-5.8, -75.3)])
    for text in texts:
        finder.mentions(text)
    print(f"{len(texts) / (time.process_time() - started):,.0f} posts of the Peru stream for each CPU second")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
