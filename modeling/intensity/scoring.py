"""How good predictions are, against what USGS then observed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from modeling.intensity.distribution import LEVELS, STRONG
from modeling.intensity.truth import observed

RESAMPLES = 500
# The interval matters most where the prediction is this high.
HIGH = 5


class Score(NamedTuple):
    """`low` and `high` bound a 95% bootstrap interval over the `n` quakes."""

    value: float
    low: float
    high: float
    n: int


def score(quakes: pd.DataFrame, predictions: pd.DataFrame) -> dict[str, Score]:
    """Every score that the predictions' columns and the quakes' observations allow."""
    rows = predictions.join(pd.DataFrame({f"usgs_{scale}": observed(quakes, scale) for scale in ("cdi", "mmi")}))
    reported = rows[rows["usgs_cdi"].notna() & rows["cdi"].notna()]
    scores = {name: bootstrap(np.mean, each.to_numpy(float)) for name, each in _losses(rows, reported) if len(each)}
    strong = (reported["usgs_cdi"] >= STRONG).to_numpy()
    if strong.any():
        scores["strong_ap"] = bootstrap(_precision, strong, reported.get("p_strong", reported["cdi"]).to_numpy())
    return scores


def bootstrap(statistic: Callable[..., float], *columns: np.ndarray) -> Score:
    random, n = np.random.default_rng(0), len(columns[0])
    resamples = (random.integers(n, size=n) for _ in range(RESAMPLES))
    low, high = np.quantile([statistic(*(column[rows] for column in columns)) for rows in resamples], [0.025, 0.975])
    value, low, high = np.round([statistic(*columns), low, high], 3).tolist()
    return Score(value, low, high, n)


def time_blocks(quakes: pd.DataFrame, count: int = 5) -> pd.Series:
    """Folds of consecutive quakes: shuffled ones would put neighbours that share their posts on both sides."""
    return (quakes["time"].rank(method="first").astype(int) - 1) * count // max(len(quakes), 1)


def _losses(rows: pd.DataFrame, reported: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    truth = reported["usgs_cdi"]
    yield "cdi_mae", (reported["cdi"] - truth).abs()
    if "mmi" in rows:
        yield "mmi_mae", (rows["mmi"] - rows["usgs_mmi"]).abs().dropna()
    if "cdi_low" in rows:
        low, high = reported["cdi_low"], reported["cdi_high"]
        missed_by = (truth - truth.clip(low, high)).abs()
        yield "interval_holds", missed_by == 0
        yield "interval_holds_high", missed_by[reported["cdi"] >= HIGH] == 0
        yield "interval_score", high - low + missed_by / LEVELS[0]
    if "p_felt" in rows:
        yield "felt_brier", (rows["p_felt"] - rows["usgs_cdi"].notna()) ** 2


def _precision(strong: np.ndarray, ranking: np.ndarray) -> float:
    return average_precision_score(strong, ranking) if strong.any() else 0
