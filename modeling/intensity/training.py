"""Fits the default method's two parts. Each raises `TooLittleDataError` if it is worse than the one in service."""

from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from modeling.errors import TooLittleDataError
from modeling.intensity.evidence import WINDOW, gather
from modeling.intensity.prior import Prior, learns_from
from modeling.intensity.scoring import score, time_blocks
from modeling.intensity.seismic import close_pairs
from modeling.intensity.stream import Stream
from modeling.intensity.truth import observed
from modeling.intensity.update import Update, signals

# A store supersedes a part if it holds this share of the quakes that the part learnt from.
SUPERSEDES = 0.9
FEWEST_PAIRED = 20
# Plenty for a few weights, and few enough to leave the prior a catalogue when their sequences are held out.
MOST_PAIRED = 1000
# Quakes this close in time, and near in place, would give away one another's intensities.
SAME_SEQUENCE = timedelta(days=30)
HELD_OUT_SHARE = 0.1
# A new part may err this much more than the old one: that much is chance.
TOLERATED_MAE = 0.05
FEWEST_TO_COMPARE = 100


class Record(NamedTuple):
    """The quakes that a part learnt from, and how it did on others."""

    ids: frozenset[str]
    metrics: dict[str, Any]

    def is_superseded_by(self, quakes: pd.DataFrame) -> bool:
        return len(self.ids.intersection(quakes.index)) >= SUPERSEDES * len(self.ids)


def paired_evidence(quakes: pd.DataFrame, stream: Stream) -> pd.DataFrame:
    """The `Evidence` for the latest quakes that have a CDI and posts that could move their prediction."""
    reported = quakes[observed(quakes, "cdi").notna()].sort_values("time", kind="stable")
    evidence = gather(reported, stream, quakes["time"].max() + WINDOW, quakes)
    return evidence[signals(evidence, np.zeros(len(evidence))).any(axis=1)].tail(MOST_PAIRED)


def pair(quakes: pd.DataFrame, evidence: pd.DataFrame, prior: Prior, features: pd.DataFrame) -> pd.DataFrame:
    """What an `Update` learns from, for the quakes in `evidence`."""
    expected = prior.summary(features.loc[evidence.index])["cdi"]
    return quakes.loc[evidence.index].assign(prior_cdi=expected).join(signals(evidence, expected.to_numpy()))


def apart_from(quakes: pd.DataFrame, held_out: pd.DataFrame, span: timedelta = SAME_SEQUENCE) -> pd.DataFrame:
    """The quakes that are not in the sequence of any that is held out."""
    return quakes.drop(quakes.index[np.unique(close_pairs(quakes, held_out, span).quake)])


def fit_prior(
    quakes: pd.DataFrame, features: pd.DataFrame, paired: pd.Index, old: tuple[Prior, Record] | None
) -> tuple[Prior, Record, Prior]:
    """Also returns a trial prior, which has seen neither the latest quakes nor the sequences of the `paired` ones."""
    if old and not old[1].is_superseded_by(quakes):
        raise TooLittleDataError(f"it learnt from {len(old[1].ids):,} quakes, and too many of them are not stored")
    since = quakes["time"].quantile(1 - HELD_OUT_SHARE)
    trial = Prior.fit(apart_from(quakes[quakes["time"] < since], quakes.loc[paired]), features)

    latest = quakes[quakes["time"] >= since]
    if old:
        unseen = observed(latest, "cdi").dropna().drop(list(old[1].ids), errors="ignore")
        if len(unseen) >= FEWEST_TO_COMPARE:
            _require_no_worse(unseen, *(prior.summary(features.loc[unseen.index])["cdi"] for prior in (trial, old[0])))
    scores = score(latest, trial.summary(features.loc[latest.index]))
    metrics = {"held_out_since": f"{since:%Y-%m-%d}"} | {name: each._asdict() for name, each in scores.items()}
    return Prior.fit(quakes, features), Record(frozenset(learns_from(quakes)), metrics), trial


def fit_update(paired: pd.DataFrame, old: tuple[Update, Record] | None) -> tuple[Update, Record]:
    if len(paired) < FEWEST_PAIRED:
        raise TooLittleDataError(
            f"it takes {FEWEST_PAIRED} quakes with both a CDI and a rise in posts, and there are {len(paired)}"
        )
    # The old weights stand for the quakes that they learnt from, unless those are here to be learnt from again.
    adapted = old if old and not old[1].is_superseded_by(paired) else None
    start, record = adapted or (Update(), Record(frozenset(), {}))

    folds = time_blocks(paired)
    held_out = pd.concat(start.refit(paired[folds != fold]).cdi(rows) for fold, rows in paired.groupby(folds))
    if adapted:
        _require_no_worse(paired["cdi"], held_out, start.cdi(paired))
    metrics = {
        "paired_quakes": len(paired),
        "held_out_cdi_mae": round(_error(paired["cdi"], held_out), 3),
        "prior_alone_cdi_mae": round(_error(paired["cdi"], paired["prior_cdi"]), 3),
    }
    return start.refit(paired), Record(record.ids.union(paired.index), metrics)


def _require_no_worse(truth: pd.Series, new: pd.Series, old: pd.Series) -> None:
    after, before = _error(truth, new), _error(truth, old)
    if after > before + TOLERATED_MAE:
        raise TooLittleDataError(f"it errs by {before:.2f} on held-out quakes, and a new one by {after:.2f}")


def _error(truth: pd.Series, predicted: pd.Series) -> float:
    return float((predicted - truth).abs().mean())
