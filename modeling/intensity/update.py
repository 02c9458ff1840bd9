"""How far the posts move the prior: a few weights, as there are only a few hundred quakes to fit them on."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import huber

from modeling.geo.distance import haversine
from modeling.intensity.distribution import HIGHEST
from modeling.intensity.prior import Forecast

SIGNALS = ["surge", "eyewitnesses", "damage", "sequence_surge", "sequence_talk"]
# A surge is no news after a quake that is already expected to be strong: its weight fades between these CDIs.
ROOM = (4.5, 7.5)
# Damage counts half at this share of the posts, so that a share far above any seen in training stays in bounds.
HALF_DAMAGE = 0.1
# Quakes this close err alike, with about this correlation, so one long sequence cannot outvote the rest.
ALIKE_KM, ALIKE = 100, 0.25
# Errors beyond this many units count in proportion and not squared.
ROBUST = 0.5
RIDGE = 1.0


def signals(evidence: pd.DataFrame, prior_cdi: np.ndarray) -> pd.DataFrame:
    """The `SIGNALS`, and `witnessed`: the chance that eyewitnesses are telling of this quake. All run from 0 to 1."""
    surge = evidence["excess"] * _beyond_one(evidence["voices"] - evidence["usual"])
    own, room = surge * evidence["own"], np.interp(prior_cdi, ROOM, (1, 0))
    witnessed = own * evidence["eyewitness"]
    columns = {
        "surge": own * room,
        "eyewitnesses": witnessed * room,
        "damage": own * evidence["damage"] / (evidence["damage"] + HALF_DAMAGE),
        # While people talk of an earlier quake in the same place, some report it to USGS under this one.
        "sequence_surge": surge * evidence["neighbours"] * room,
        "sequence_talk": _beyond_one(evidence["voices"]) * evidence["neighbours"] * room,
        "witnessed": witnessed,
    }
    return pd.DataFrame(columns)


@dataclass(frozen=True)
class Update:
    """Units of CDI for each of `SIGNALS`. None is negative, so neither silence nor an outage lowers a prediction.

    "Paired" quakes have their `signals`, `prior_cdi` and USGS's `cdi`.
    """

    weights: dict[str, float] = field(default_factory=lambda: dict.fromkeys(SIGNALS, 0.0))

    def refit(self, paired: pd.DataFrame) -> Self:
        """Learn the prior's errors, drawn towards the present weights."""
        inputs, errors = paired[SIGNALS].to_numpy(), (paired["cdi"] - paired["prior_cdi"]).to_numpy()
        start, counts = np.array([self.weights[name] for name in SIGNALS]), _independence(paired)

        def loss(weights: np.ndarray) -> float:
            return counts @ huber(ROBUST, errors - inputs @ weights) / ROBUST + RIDGE * np.square(weights - start).sum()

        best = minimize(loss, start, bounds=[(0, None)] * len(start)).x
        return type(self)(dict(zip(SIGNALS, best.round(3).tolist(), strict=True)))

    def rises(self, found: pd.DataFrame) -> pd.DataFrame:
        """What each of the `signals` adds to each quake's CDI."""
        return found[SIGNALS] * pd.Series(self.weights)

    def cdi(self, paired: pd.DataFrame) -> pd.Series:
        return (paired["prior_cdi"] + self.rises(paired).sum(axis=1)).clip(upper=HIGHEST)

    def apply(self, prior: Forecast, found: pd.DataFrame) -> Forecast:
        p_felt = prior.p_felt + (1 - prior.p_felt) * found["witnessed"].to_numpy()
        return Forecast(prior.cdi.shifted(self.rises(found).sum(axis=1).to_numpy()), prior.mmi, p_felt)


def _beyond_one(voices: pd.Series) -> pd.Series:
    """0 for a single voice, however often it is repeated, and close to 1 from a dozen on."""
    return (voices - 1).clip(lower=0) / (voices.clip(lower=0) + 1)


def _independence(paired: pd.DataFrame) -> np.ndarray:
    """Each quake's weight in a fit, 1 on average. Those with next to no signal have no say, and crowd nobody."""
    lat, lon = paired["lat"].to_numpy(), paired["lon"].to_numpy()
    telling = paired[SIGNALS].to_numpy().sum(axis=1) > 0.05
    crowd = (haversine(lat[:, None], lon[:, None], lat[telling], lon[telling]) < ALIKE_KM).sum(axis=1)
    weights = 1 / (1 + ALIKE * (crowd - telling))
    return weights / weights.mean()
