"""What a post's form says about it, whatever its subject: a repost, a link, an automatic bulletin."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from modeling.text.cleaning import LINK
from modeling.text.cues import COLUMN, HARMS
from modeling.text.subwords import MAX_CHARACTERS

MARKS = ("repost", "link", "reply")
REPOST = re.compile(r"RT\b|Retweeted |[\"“]@")
QUOTED_REPOST = re.compile(r"T(?<=\b[RM]T):? ?@")

# The parts of a seismic network's message, sought in the readable text. People seldom write more than two.
BULLETIN_PARTS = [
    re.compile(pattern)
    for pattern in (
        r"\b(?:m[a-z]?|mww|mag|magnitud[eo]?|magnitud de)[ :=.-]{0,3}\d[.,]\d|\d[.,]\d+ ?(?:m[a-z]?|mag\w*|richter)\b",
        r"\d ?(?:km|mi|kms)\b",
        r"\b(?:depth|deep|prof\w*|pf)\b",
        r"\d\d?:\d\d|\butc\b",
        r"\d{4}[-/]\d\d[-/]\d\d|\d\d[-/]\w{2,3}[-/]\d\d",
        r"\b(?:usgs|emsc|ingv|geofon|ssn|igp|csn|jma|bmkg|geonet|region|loc|lat|zona|ago|preliminar\w*)\b",
        r"\b[nsew]{1,3} of\b|\bal (?:[nseo]{1,3}|(?:nor|sur|este|oeste)\w*) de\b",
    )
]
PERSONAL = [COLUMN[cue] for cue in (*HARMS, "felt", "sympathy", "question")]
# The chance of a bulletin, by the number of its parts. Set by judgement: no corpus has this label.
BULLETIN_CHANCE = np.array([0.0, 0.15, 0.65, 0.9, 0.98])
DECIMAL = re.compile(r"\d[.,]\d")


def find_marks(texts: Sequence[str]) -> np.ndarray:
    """A row of `MARKS` for each text, as it was posted."""
    starts = (text[:MAX_CHARACTERS] for text in texts)
    marks = [
        (bool(REPOST.match(text) or QUOTED_REPOST.search(text)), bool(LINK.search(text)), text.startswith("@"))
        for text in starts
    ]
    return np.array(marks, dtype=np.float32).reshape(-1, len(MARKS))


def bulletin_chances(texts: Iterable[str], cues: np.ndarray) -> np.ndarray:
    """For readable texts and their cues. A bulletin always has a magnitude, and never a person's words."""
    parts = [sum(bool(part.search(text)) for part in BULLETIN_PARTS) if DECIMAL.search(text) else 0 for text in texts]
    counts = np.array(parts, dtype=int) - cues[:, PERSONAL].any(axis=1)
    return BULLETIN_CHANCE[counts.clip(0, len(BULLETIN_CHANCE) - 1)]
