"""Fits the default method's two parts, and keeps the part already in service where new data cannot better it."""

from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modeling.errors import TooLittleDataError
from modeling.intensity.evidence import WINDOW, gather
from modeling.intensity.prior import Prior, learns_from
from modeling.intensity.scoring import score, time_blocks
from modeling.intensity.stream import Stream
from modeling.intensity.truth import observed
from modeling.intensity.update import Update, signals

# A store supersedes a part if it holds this share of the quakes that the part learnt from.
SUPERSEDES = 0.9
FEWEST_PAIRED = 20
# Plenty for a few weights. Older quakes are left to the prior.
MOST_TALKED_OF = 2000
# A new prior may score this much worse than the old on quakes that neither has seen: that much is chance.
TOLERATED_MAE = 0.05
FEWEST_TO_COMPARE = 100


class Record(NamedTuple):
    """The quakes that a part learnt from, and how it did on others."""

    ids: frozenset[str]
    metrics: dict[str, Any]

    def is_superseded_by(self, quakes: pd.DataFrame) -> bool:
        return len(self.ids.intersection(quakes.index)) >= SUPERSEDES * len(self.ids)


def talked_of(quakes: pd.DataFrame, stream: Stream) -> pd.DataFrame:
    """The `Evidence` for the latest quakes whose posts could move a prediction."""
    evidence = gather(quakes, stream, quakes["time"].max() + WINDOW, quakes)
    telling = signals(evidence, np.zeros(len(quakes))).any(axis=1)
    return evidence.loc[quakes["time"][telling].nlargest(MOST_TALKED_OF).index[::-1]]


def with_signals(quakes: pd.DataFrame, evidence: pd.DataFrame, prior: Prior, features: pd.DataFrame) -> pd.DataFrame:
    """What an `Update` learns from, for the quakes in `evidence`."""
    expected = prior.predict(features.loc[evidence.index]).summary(evidence.index)
    rows = quakes.loc[evidence.index].assign(prior_cdi=expected["cdi"], prior_felt=expected["p_felt"])
    return rows.join(signals(evidence, expected["cdi"].to_numpy()))


def fit_prior(quakes: pd.DataFrame, features: pd.DataFrame, old: tuple[Prior, Record] | None) -> tuple[Prior, Record]:
    """Raises `TooLittleDataError` unless these quakes can give a prior as good as the old."""
    if old and not old[1].is_superseded_by(quakes):
        raise TooLittleDataError(f"it learnt from {len(old[1].ids):,} quakes, and too many of them are not stored")
    years = quakes["time"].dt.year
    latest, metrics, trial = quakes[years == years.max()], {}, None
    with suppress(TooLittleDataError):
        trial = Prior.fit(quakes[years < years.max()], features)
        scores = score(latest, trial.predict(features.loc[latest.index]).summary(latest.index))
        metrics = {"held_out_year": int(years.max())} | {name: each._asdict() for name, each in scores.items()}
    if old and trial:
        unseen = observed(latest, "cdi").dropna().drop(list(old[1].ids), errors="ignore")
        if len(unseen) >= FEWEST_TO_COMPARE:
            before, after = (_error(prior, features, unseen) for prior in (old[0], trial))
            if after > before + TOLERATED_MAE:
                raise TooLittleDataError(f"a new one errs by {after:.2f} on recent quakes, and it by {before:.2f}")
    return Prior.fit(quakes, features), Record(frozenset(learns_from(quakes)), metrics)


def fit_update(heard: pd.DataFrame, old: tuple[Update, Record] | None) -> tuple[Update, Record]:
    """Raises `TooLittleDataError` unless these quakes can give an update as good as the old."""
    truth = observed(heard, "cdi").dropna()
    if len(truth) < FEWEST_PAIRED:
        raise TooLittleDataError(
            f"it takes {FEWEST_PAIRED} quakes with both posts and a CDI, and there are {len(truth)}"
        )
    # The old weights stand for the quakes that they learnt from, unless those are here to be learnt from again.
    adapts = old is not None and not old[1].is_superseded_by(heard)
    start, earlier = (old[0], old[1].ids) if old and adapts else (Update(), frozenset())

    folds = time_blocks(heard.loc[truth.index]).reindex(heard.index).ffill().bfill()
    held_out = pd.concat(start.refit(heard[folds != fold]).cdi(rows) for fold, rows in heard.groupby(folds))
    before, after = ((cdi - truth).abs().mean() for cdi in (start.cdi(heard), held_out))
    if adapts and after > before:
        raise TooLittleDataError(f"a new one errs by {after:.2f} on held-out quakes, and it by {before:.2f}")
    errors = {"cdi_mae": after, "cdi_mae_prior_alone": (heard["prior_cdi"] - truth).abs().mean()}
    metrics = {"paired_quakes": len(truth)} | {name: round(float(error), 3) for name, error in errors.items()}
    return start.refit(heard), Record(earlier.union(heard.index), metrics)


def _error(prior: Prior, features: pd.DataFrame, truth: pd.Series) -> float:
    return (prior.predict(features.loc[truth.index]).summary(truth.index)["cdi"] - truth).abs().mean()
