"""Scores the default method, the paper's and the baselines on quakes that none of them has learnt from."""

from dataclasses import dataclass, field
from datetime import timedelta

import numpy as np
import pandas as pd

from modeling.errors import TooLittleDataError
from modeling.intensity import baselines, default, training
from modeling.intensity.default import IntensityModel
from modeling.intensity.evidence import WINDOW, gather
from modeling.intensity.prior import Prior
from modeling.intensity.scoring import Score, bootstrap, score, time_blocks
from modeling.intensity.seismic import seismic_features
from modeling.intensity.stream import Stream
from modeling.intensity.truth import observed
from modeling.intensity.update import Update, signals

MINUTES = (0, 2, 5, 10, 30)
# Longer than training allows, since a large sequence stays active for months.
SEQUENCE_SPAN = timedelta(days=365)
ACTIVE_PRIOR = "Too few quakes to train a prior on: the active model's is used, on quakes that it has not seen."


@dataclass(frozen=True)
class Trial:
    """`minutes` has the default's CDI error that long after the origin, and `gain` how much the posts take off it."""

    title: str
    methods: dict[str, dict[str, Score]]
    notes: list[str]
    minutes: dict[int, Score] = field(default_factory=dict)
    gain: Score | None = None


def by_year(quakes: pd.DataFrame, stream: Stream, active: IntensityModel, year: int | None = None) -> Trial:
    """Train on all earlier years and test on that one, by default the latest."""
    years, notes = quakes["time"].dt.year, []
    year = years.max() if year is None else year
    earlier, tested = quakes[years < year], quakes[years == year]
    _require_reports(tested, f"of {year}")
    try:
        model = default.train(earlier, stream)
    except TooLittleDataError:
        model, tested, notes = active, tested[~active.in_sample(tested.index)], [ACTIVE_PRIOR]
        _require_reports(tested, f"of {year} that the active model has not seen")

    seismic = seismic_features(tested, quakes)
    predictions = baselines.predict(earlier, tested, seismic, stream)
    predictions["prior alone"] = model.prior.summary(seismic)
    predictions["default"] = model.assess(tested, stream, tested["time"].max() + WINDOW, quakes)
    if (predictions["default"]["basis"] == "seismic").all():
        notes.append("No source heard these quakes, so the default is its prior and the paper's method is silent.")
    return Trial(f"Trained before {year}, tested on {year}", _scores(tested, predictions), notes)


def by_folds(quakes: pd.DataFrame, stream: Stream, active: IntensityModel, folds: pd.Series | None = None) -> Trial:
    """Cross-validate all that learns from posts. `folds` gives the fold of each quake to test, by id."""
    folds = _heard_folds(quakes, stream) if folds is None else folds
    tested = quakes.loc[folds.index]
    tested = tested[observed(tested, "cdi").notna()]
    _require_folds(tested, folds)
    seismic, notes = seismic_features(quakes, quakes), []
    try:
        prior = Prior.fit(training.apart_from(quakes, tested, SEQUENCE_SPAN), seismic)
    except TooLittleDataError:
        prior, tested, notes = active.prior, tested[~active.in_sample(tested.index)], [ACTIVE_PRIOR]
        _require_folds(tested, folds, " that the active model has not seen")

    evidence = {each: gather(tested, stream, tested["time"] + timedelta(minutes=each), quakes) for each in MINUTES}
    paired = training.pair(quakes, evidence[MINUTES[-1]], prior, seismic)
    parts, timelines = [], []
    for _, rows in tested.groupby(folds):
        others = paired.drop(rows.index)
        update, forecast = Update().refit(others), prior.predict(seismic.loc[rows.index])
        alone = forecast.summary(rows.index)
        timeline = {
            minute: update.apply(forecast, signals(heard.loc[rows.index], alone["cdi"].to_numpy())).summary(rows.index)
            for minute, heard in evidence.items()
        }
        recalibrated = alone[["cdi"]] + (others["cdi"] - others["prior_cdi"]).median()
        ours = {"prior alone": alone, "prior, recalibrated": recalibrated, "default": timeline[MINUTES[-1]]}
        parts.append(baselines.predict(tested.drop(rows.index), rows, seismic, stream) | ours)
        timelines.append(timeline)

    # Every quake here was reported, so there is nothing to score `p_felt` against.
    predictions = {
        name: pd.concat(part[name] for part in parts).drop(columns="p_felt", errors="ignore") for name in parts[0]
    }
    errors = {
        minute: (pd.concat(timeline[minute]["cdi"] for timeline in timelines) - tested["cdi"]).abs().to_numpy()
        for minute in MINUTES
    }
    return Trial(
        f"{len(tested):,} quakes with a CDI in {len(parts)} folds, their sequences left out of the prior",
        _scores(tested, predictions),
        notes,
        minutes={minute: bootstrap(np.mean, each) for minute, each in errors.items()},
        gain=bootstrap(np.mean, errors[0] - errors[MINUTES[-1]]),
    )


def _heard_folds(quakes: pd.DataFrame, stream: Stream) -> pd.Series:
    """Five blocks in time of the quakes with a CDI whose area a source hears, whether or not its posts rose."""
    reported = quakes[observed(quakes, "cdi").notna()]
    return time_blocks(reported[gather(reported, stream, reported["time"] + WINDOW, quakes)["heard"]])


def _scores(tested: pd.DataFrame, predictions: dict[str, pd.DataFrame]) -> dict[str, dict[str, Score]]:
    return {method: score(tested, each) for method, each in predictions.items()}


def _require_reports(tested: pd.DataFrame, which: str) -> None:
    if observed(tested, "cdi").isna().all():
        raise TooLittleDataError(f"No stored quake {which} has a CDI.")


def _require_folds(tested: pd.DataFrame, folds: pd.Series, which: str = "") -> None:
    if len(tested) < training.FEWEST_PAIRED or folds[tested.index].nunique() < 2:
        raise TooLittleDataError(
            f"Scoring the use of posts takes {training.FEWEST_PAIRED} heard quakes with a CDI{which}, "
            f"in two folds or more, and there are {len(tested)}."
        )
