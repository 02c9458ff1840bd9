"""Differences between two models with their intervals, and the verdict that follows from them."""

from collections.abc import Callable
from dataclasses import asdict, dataclass

import numpy as np

from quakeapp.training.models import Comparison, Verdict
from quakeapp.training.provenance import SEED

RESAMPLES = 2000

# A model's score on the held-out rows at these positions.
Scorer = Callable[[np.ndarray], float]


@dataclass(frozen=True)
class Measure:
    """`gain` is positive where the candidate is better, and `low` and `high` bound its 95% interval."""

    name: str
    is_error: bool
    candidate: float
    incumbent: float
    gain: float
    low: float
    high: float


def paired(name: str, candidate: Scorer, incumbent: Scorer, count: int, *, is_error: bool = False) -> Measure:
    """Both models are scored on each resample, so what makes a row hard for both cancels out."""

    def gain(rows: np.ndarray) -> float:
        return float(incumbent(rows) - candidate(rows) if is_error else candidate(rows) - incumbent(rows))

    rows = np.arange(count)
    return Measure(name, is_error, float(candidate(rows)), float(incumbent(rows)), gain(rows), *interval(gain, count))


def interval(scorer: Scorer, count: int) -> tuple[float, float]:
    random = np.random.default_rng(SEED)
    low, high = np.quantile([scorer(random.integers(count, size=count)) for _ in range(RESAMPLES)], [0.025, 0.975])
    return float(low), float(high)


def decide(measures: list[Measure], count: int, unit: str) -> Comparison:
    """The first measure decides. Any other can veto, if it is worse by more than chance explains."""
    main, on = measures[0], f"On {count:,} held-out {unit}"
    if clearly_worse := [measure for measure in measures if measure.high < 0]:
        verdict, reason = Verdict.WORSE, f"{on} it is clearly worse by this measure: {clearly_worse[0].name}."
    elif main.gain < 0:
        verdict, reason = Verdict.WORSE, f"{on} it does a little worse, although that may be chance."
    elif main.low > 0:
        verdict, reason = Verdict.BETTER, f"{on} it does better, by more than chance explains."
    else:
        verdict, reason = Verdict.NO_WORSE, f"{on} it does at least as well, although any gain may be chance."
    return Comparison(verdict=verdict, reason=reason, held_out=count, measures=[asdict(each) for each in measures])
