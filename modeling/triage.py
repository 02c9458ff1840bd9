"""Where to look first: towns in order of the harm to be expected there."""

from enum import StrEnum

import numpy as np
import pandas as pd
from scipy.special import ndtr

from modeling.geo.exposure import SMALLEST_TOWN

# The share of people whose homes are damaged is taken to be log-normal in intensity: a half at IX, 2% at VI.
HALF_HARMED, HARM_SPREAD = 9.0, 0.2
# Twice the people are not twice the urgency, or a lightly shaken capital would hide every ruined village.
CROWD_POWER = 0.5
# A city is named in damage posts even when it is unharmed, so a report counts for less the more people live there.
PEOPLE_PER_REPORT = 20_000
# Each doubling of the reports counts as this much more intensity, up to a limit.
PER_DOUBLING, MOST_RAISED = 0.7, 3.0
# An account that repeats a report adds less than one that writes its own.
REPEAT = 0.25
STRONG = 5.5
LARGE_TOWN = 50_000
# No more posts than this, or than one for this many people, is as good as silence.
FEW_POSTS, PEOPLE_PER_POST = 2, 20_000


class Reason(StrEnum):
    TRAPPED = "trapped"
    REPORTS = "reports"
    SHAKING = "shaking"
    POPULATION = "population"
    NOT_HEARD_FROM = "not_heard_from"


def rank(towns: pd.DataFrame) -> pd.DataFrame:
    """The towns, most urgent first, with `score`, `not_heard_from` and `reasons`, a list of `Reason`.

    They come with `population`, the predicted `intensity`, and the numbers of `posts` from them, of damage `reports`,
    of independent `accounts` behind those, and of reports of people `trapped`.
    """
    population = towns["population"].clip(lower=SMALLEST_TOWN)
    intensity = towns["intensity"].fillna(1)
    voices = towns["reports"] + REPEAT * (towns["accounts"] - towns["reports"]).clip(lower=0)
    raised = (PER_DOUBLING * np.log2(1 + voices / (1 + population / PEOPLE_PER_REPORT))).clip(upper=MOST_RAISED)
    score = ndtr(np.log((intensity + raised) / HALF_HARMED) / HARM_SPREAD) * population**CROWD_POWER

    strong = intensity >= STRONG
    silent = strong & (towns["reports"] == 0) & (towns["posts"] <= np.maximum(FEW_POSTS, population / PEOPLE_PER_POST))
    holds = {
        Reason.TRAPPED: towns["trapped"] > 0,
        Reason.REPORTS: towns["reports"] > 0,
        Reason.SHAKING: strong,
        Reason.POPULATION: population >= LARGE_TOWN,
        Reason.NOT_HEARD_FROM: silent,
    }
    rows = np.column_stack(list(holds.values())).tolist()
    reasons = [[reason for reason, held in zip(holds, row, strict=True) if held] for row in rows]
    ranked = towns.assign(score=score, not_heard_from=silent, reasons=reasons)
    return ranked.iloc[np.lexsort([-score, ~holds[Reason.TRAPPED]])]
