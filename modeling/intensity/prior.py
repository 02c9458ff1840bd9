"""The seismic prior: what a quake's time, position, depth and magnitude say before anyone has posted."""

from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import xgboost

from modeling.errors import TooLittleDataError
from modeling.intensity.distribution import CUTS, LEVELS, STRONG, Distribution
from modeling.intensity.network import Committee
from modeling.intensity.truth import observed

FEWEST_CDI, FEWEST_MMI = 1000, 200
# Older catalogues tend to keep the quakes that were felt, so only recent ones tell how many are not.
FELT_SPAN = timedelta(days=3 * 365)
HIGHEST_MMI = 10
# USGS seldom maps a quake far out at sea, so the trees have no case to learn from. MMI is held to this much
# above what Allen's equation gives at the nearest land.
MMI_MARGIN = 2
# The networks also learn whether a quake drew this many responses. Those answers go unused, but they teach where
# people respond, and CDI is the highest of the responses.
RESPONSES = [2, 3, 5, 10, 30, 100, 500]
POINT = ["x", "y", "z"]

TREES = {"max_depth": 6, "min_child_weight": 10, "subsample": 0.8, "colsample_bynode": 0.3, "max_bin": 128}
CDI_TREES = {"objective": "reg:quantileerror", "quantile_alpha": list(LEVELS), "eta": 0.04, "rounds": 300}
MMI_TREES = {"objective": "reg:pseudohubererror", "huber_slope": 0.5, "base_score": 4, "eta": 0.02, "rounds": 800}
FELT_TREES = {"objective": "binary:logistic", "eta": 0.08, "rounds": 250}


class Forecast(NamedTuple):
    """`cdi` assumes that someone reports the quake, and `p_felt` is the chance of that."""

    cdi: Distribution
    mmi: np.ndarray
    p_felt: np.ndarray

    def summary(self, index: pd.Index) -> pd.DataFrame:
        low, median, high = self.cdi.quantiles().T
        chances = {"p_felt": self.p_felt, "p_strong": self.p_felt * self.cdi.chance_of(STRONG)}
        return pd.DataFrame({"cdi": median, "cdi_low": low, "cdi_high": high, **chances, "mmi": self.mmi}, index)


@dataclass(frozen=True)
class Prior:
    """Takes `seismic_features`. Networks and trees err differently, so their CDI forecasts are averaged."""

    networks: Committee
    trees: dict[str, xgboost.Booster]

    @classmethod
    def fit(cls, quakes: pd.DataFrame, features: pd.DataFrame) -> Self:
        cdi, mmi = observed(quakes, "cdi").dropna(), observed(quakes, "mmi").dropna()
        if len(cdi) < FEWEST_CDI or len(mmi) < FEWEST_MMI:
            raise TooLittleDataError(
                f"The seismic prior needs {FEWEST_CDI:,} quakes with a CDI and {FEWEST_MMI} with an MMI, "
                f"and there are {len(cdi):,} and {len(mmi):,}."
            )
        recent = quakes[_is_recent(quakes)]
        rising = {name: 1 for name in features if name.startswith("shaking")}
        trees = {
            "cdi": _grow(features, cdi, **CDI_TREES),
            "mmi": _grow(features, mmi, **MMI_TREES),
            "felt": _grow(features, observed(recent, "cdi").notna(), **FELT_TREES, monotone_constraints=rising),
        }
        reported, responses = features.loc[cdi.index], quakes.loc[cdi.index, ["felt"]].to_numpy()
        answers = np.hstack([cdi.to_numpy()[:, None] >= CUTS, responses >= RESPONSES])
        return cls(Committee.fit(reported.to_numpy(), reported[POINT].to_numpy(), answers), trees)

    def predict(self, features: pd.DataFrame) -> Forecast:
        inputs = features.to_numpy()
        found = {name: trees.inplace_predict(inputs).astype(float) for name, trees in self.trees.items()}
        cdi = Distribution.from_chances(self.networks.predict(inputs, features[POINT].to_numpy())[:, : len(CUTS)])
        quantiles = found["cdi"].reshape(-1, len(LEVELS))
        mmi = np.minimum(found["mmi"], features["shaking_land"].to_numpy() + MMI_MARGIN).clip(1, HIGHEST_MMI)
        return Forecast(cdi.averaged_with(quantiles), mmi, found["felt"])

    def summary(self, features: pd.DataFrame) -> pd.DataFrame:
        return self.predict(features).summary(features.index)

    def save(self, folder: Path) -> None:
        np.savez_compressed(folder / "networks.npz", **self.networks._asdict())
        raw: dict[str, Any] = {name: np.frombuffer(trees.save_raw("ubj"), "u1") for name, trees in self.trees.items()}
        np.savez_compressed(folder / "trees.npz", **raw)

    @classmethod
    def load(cls, folder: Path) -> Self:
        with np.load(folder / "networks.npz") as networks, np.load(folder / "trees.npz") as raw:
            trees = {name: xgboost.Booster({"nthread": 1}, model_file=bytearray(raw[name])) for name in raw}
            return cls(Committee(**networks), trees)


def learns_from(quakes: pd.DataFrame) -> pd.Index:
    """Which of the quakes given to `Prior.fit` it uses."""
    return quakes.index[observed(quakes, "cdi").notna() | observed(quakes, "mmi").notna() | _is_recent(quakes)]


def _is_recent(quakes: pd.DataFrame) -> pd.Series:
    return quakes["time"] > quakes["time"].max() - FELT_SPAN


def _grow(features: pd.DataFrame, answers: pd.Series, rounds: Any, **settings: Any) -> xgboost.Booster:
    rows = xgboost.DMatrix(features.loc[answers.index], answers)
    # One thread gives the same trees on any machine, and leaves the other cores to live work.
    return xgboost.train(TREES | settings | {"nthread": 1}, rows, rounds)
