"""How far the posts move the prior: a few weights, as there are only a few hundred quakes to fit them on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, huber, log_expit, logit

from modeling.geo.distance import haversine
from modeling.intensity.distribution import HIGHEST
from modeling.intensity.prior import Forecast
from modeling.intensity.truth import observed

SIGNALS = ("surge", "eyewitnesses", "damage", "sequence_surge", "sequence_talk")
# A surge is no news after a quake that is already expected to be strong: its weight fades between these CDIs.
ROOM = (4.5, 7.5)
# Damage counts half at this share of the posts, so that a share far above any seen in training stays in bounds.
HALF_DAMAGE = 0.1
# Quakes this close err alike, with about this correlation, so one long sequence cannot outvote the rest.
ALIKE_KM, ALIKE = 100, 0.25
# Errors beyond this many units count in proportion and not squared.
ROBUST = 0.5
RIDGE = 0.15


def signals(evidence: pd.DataFrame, prior_cdi: np.ndarray) -> pd.DataFrame:
    """Each runs from 0 to 1, and is 0 for a quake that no source heard."""
    surge = evidence["excess"] * _beyond_one(evidence["voices"] - evidence["usual"])
    own, room = surge * evidence["own"], np.interp(prior_cdi, ROOM, (1, 0))
    columns = {
        "surge": own * room,
        "eyewitnesses": own * room * evidence["eyewitness"],
        "damage": own * evidence["damage"] / (evidence["damage"] + HALF_DAMAGE),
        # While people talk of an earlier quake in the same place, some report it to USGS under this one.
        "sequence_surge": surge * evidence["neighbours"] * room,
        "sequence_talk": _beyond_one(evidence["voices"]) * evidence["neighbours"] * room,
    }
    return pd.DataFrame(columns).assign(felt_surge=own)


@dataclass(frozen=True)
class Update:
    """Units of CDI for each of `SIGNALS`, and the log odds that a surge adds to a quake's being felt.

    No weight is negative: posts can raise a prediction, and neither silence nor an outage can lower it.
    """

    weights: dict[str, float] = field(default_factory=lambda: dict.fromkeys(SIGNALS, 0.0))
    felt: float = 0.0

    def refit(self, heard: pd.DataFrame) -> Self:
        """Learn from quakes that have `signals`, `prior_cdi` and `prior_felt`, drawn towards the present weights."""
        reported = observed(heard, "cdi").notna()
        paired = heard[reported]
        inputs, errors = paired[list(SIGNALS)].to_numpy(), (paired["cdi"] - paired["prior_cdi"]).to_numpy()
        weights = _minimise(
            lambda weights: huber(ROBUST, errors - inputs @ weights) / ROBUST,
            _independence(paired),
            [self.weights[name] for name in SIGNALS],
        )
        odds, sign, surge = (
            logit(heard["prior_felt"].to_numpy()),
            np.where(reported, 1, -1),
            heard["felt_surge"].to_numpy(),
        )
        [felt] = _minimise(lambda felt: -log_expit(sign * (odds + felt * surge)), _independence(heard), [self.felt])
        return type(self)(dict(zip(SIGNALS, weights, strict=True)), felt)

    def rises(self, found: pd.DataFrame) -> pd.DataFrame:
        """What each of the `signals` adds to each quake's CDI."""
        return found[list(SIGNALS)] * pd.Series(self.weights)

    def cdi(self, heard: pd.DataFrame) -> pd.Series:
        """For quakes that have `signals` and `prior_cdi`."""
        return (heard["prior_cdi"] + self.rises(heard).sum(axis=1)).clip(upper=HIGHEST)

    def apply(self, prior: Forecast, found: pd.DataFrame) -> Forecast:
        odds = self.felt * found["felt_surge"].to_numpy()
        p_felt = np.where(odds > 0, expit(logit(prior.p_felt) + odds), prior.p_felt)
        return Forecast(prior.cdi.shifted(self.rises(found).sum(axis=1).to_numpy()), prior.mmi, p_felt)


def _beyond_one(voices: pd.Series) -> pd.Series:
    """0 for a single voice, however often it is repeated, and close to 1 from a dozen on."""
    return (voices - 1).clip(lower=0) / (voices.clip(lower=0) + 1)


def _independence(quakes: pd.DataFrame) -> np.ndarray:
    """Each quake's weight in a fit, up to 1. Those without a signal have no say, and crowd nobody."""
    lat, lon = quakes["lat"].to_numpy(), quakes["lon"].to_numpy()
    telling = quakes[list(SIGNALS)].to_numpy().sum(axis=1) > 0.05
    crowd = (haversine(lat[:, None], lon[:, None], lat[telling], lon[telling]) < ALIKE_KM).sum(axis=1)
    weights = 1 / (1 + ALIKE * (crowd - telling))
    return weights / weights.max()


def _minimise(losses: Callable[[np.ndarray], np.ndarray], counts: np.ndarray, start: list[float]) -> list[float]:
    def total(weights: np.ndarray) -> float:
        return counts @ losses(weights) + RIDGE * np.square(weights - start).sum()

    return minimize(total, start, bounds=[(0, None)] * len(start)).x.round(3).tolist()
