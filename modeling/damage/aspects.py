"""What a post is beyond its class: its tags, and whether it comes from an eyewitness, a repost or a machine."""

import numpy as np
import pandas as pd

from modeling.damage.fast import ASPECTS, Reading
from modeling.damage.labels import DAMAGE, NOT_RELEVANT, PROBABILITIES, TAGS
from modeling.damage.marks import MARKS, bulletin_chances

# A tag needs this much chance of damage, or "my phone died" would be a casualty.
TAG_NEEDS_DAMAGE = 0.3
# A missed call for help costs more than a false one: "trapped" takes less evidence, and only has to be relevant.
TRAPPED_CHANCE = 0.15
TRAPPED_NEEDS_RELEVANCE = 0.1
# The least for a shout or a felt shake that is no repost, link or reply. The labelled eyewitnesses are rarely Italian.
FIRST_HAND_CHANCE = 0.7


def score_frame(reading: Reading, probabilities: np.ndarray) -> pd.DataFrame:
    """The classes' probabilities, with all that goes beside them."""
    learnt = dict(zip(ASPECTS, reading.aspects.T, strict=True))
    harmful = probabilities[:, DAMAGE] >= TAG_NEEDS_DAMAGE
    relevant = 1 - probabilities[:, NOT_RELEVANT] >= TRAPPED_NEEDS_RELEVANCE

    tagged = {tag: reading.holds(tag) & harmful for tag in TAGS}
    tagged["casualties"] = (reading.holds("casualties") | (learnt["casualties"] >= 0.9)) & harmful
    tagged["trapped"] = (reading.holds("trapped", "help") | (learnt["trapped"] >= TRAPPED_CHANCE)) & relevant

    first_hand = (reading.is_shout() | (reading.holds("felt") & reading.holds("quake"))) & ~reading.marks.any(axis=1)
    bulletin = bulletin_chances(reading.texts, reading.cues)
    rows = np.column_stack([tagged[tag] for tag in TAGS]).tolist()
    return pd.DataFrame(
        {
            **dict(zip(PROBABILITIES, probabilities.T, strict=True)),
            "p_eyewitness": np.maximum(learnt["eyewitness"], FIRST_HAND_CHANCE * first_hand) * (1 - bulletin),
            "p_bulletin": bulletin,
            "is_repost": reading.marks[:, MARKS.index("repost")] == 1,
            "tags": pd.Series([[tag for tag, on in zip(TAGS, row, strict=True) if on] for row in rows], dtype=object),
        }
    )


def aspect_labels(corpus: pd.DataFrame) -> pd.DataFrame:
    """A column for each of `ASPECTS` from the publishers' own labels: 1, 0, or NaN where they do not say."""
    category, source = corpus["category"], corpus["source"]
    # CrisisLex's "Affected individuals" lumps the dead, the missing and the evacuated together.
    detailed = (corpus["label"] != "damage") | ~category.isin(["", "Affected individuals"])
    labels = {
        "eyewitness": (source == "Eyewitness").where(~source.isin(["", "Not labeled", "Not applicable"])),
        "casualties": category.str.startswith("injured").where(detailed),
        "trapped": category.str.startswith("missing").where(detailed),
    }
    return pd.DataFrame(labels, columns=ASPECTS).astype(float)
