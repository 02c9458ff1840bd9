"""Where to look first: towns in order of the harm to be expected there."""

from enum import StrEnum

import numpy as np
import pandas as pd
from scipy.stats import norm

# The share of people whose homes are damaged is taken to be log-normal in intensity: a half at IX, 2% at VI.
HALF_HARMED, HARM_SPREAD = 9.0, 0.2
# Twice the people are not twice the urgency, or a lightly shaken capital would hide every ruined village.
CROWD_POWER = 0.5
# GeoNames gives some towns no population.
SMALLEST_TOWN = 200
STRONG = 5.5
LARGE_TOWN = 50_000
# Expected to post about strong shaking, at the very least: one person in this many, and more than one post in all.
PEOPLE_PER_POST, FEW_POSTS = 20_000, 2


class Reason(StrEnum):
    TRAPPED = "trapped"
    REPORTS = "reports"
    SHAKING = "shaking"
    POPULATION = "population"
    NOT_HEARD_FROM = "not_heard_from"


def rank(towns: pd.DataFrame) -> pd.DataFrame:
    """The towns, most urgent first, with `score`, `not_heard_from` and `reasons`, a list of `Reason`.

    They come with `population`, the predicted `intensity`, and the numbers of `posts` from or about them, of damage
    `reports`, of independent `accounts` behind those, and of reports of people `trapped`.
    """
    population = towns["population"].clip(lower=SMALLEST_TOWN)
    intensity = towns["intensity"].fillna(1).clip(lower=1)
    harmed = norm.cdf(np.log(intensity / HALF_HARMED) / HARM_SPREAD)
    score = harmed * population**CROWD_POWER * (1 + towns["reports"]) + np.log1p(towns["accounts"])

    strong = intensity >= STRONG
    silent = strong & (towns["reports"] == 0) & (towns["posts"] <= np.maximum(FEW_POSTS, population / PEOPLE_PER_POST))
    holds = pd.DataFrame(
        {
            Reason.TRAPPED: towns["trapped"] > 0,
            Reason.REPORTS: towns["reports"] > 0,
            Reason.SHAKING: strong,
            Reason.POPULATION: population >= LARGE_TOWN,
            Reason.NOT_HEARD_FROM: silent,
        }
    )
    reasons = [[reason for reason, held in zip(Reason, row, strict=True) if held] for row in holds.to_numpy()]
    ranked = towns.assign(score=score, not_heard_from=silent, reasons=reasons)
    return ranked.iloc[np.lexsort([-score, ~holds[Reason.TRAPPED]])]
