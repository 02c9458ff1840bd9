"""Agreement beyond chance. `counts` has a row per item and a column per class; None means undefined."""

import numpy as np
from numpy.typing import NDArray
from statsmodels.stats import inter_rater

Table = NDArray[np.int64]


def fleiss_kappa(counts: Table, votes: int) -> float | None:
    """Over the items that have exactly this many votes, since the formula needs them all alike."""
    complete = counts[counts.sum(axis=1) == votes]
    if votes < 2 or not _has_variety(complete):
        return None
    return float(inter_rater.fleiss_kappa(complete))


def krippendorff_alpha(counts: Table) -> float | None:
    """For nominal data, over every item with two votes or more. The usual package is GPL, hence our own."""
    counts = counts[counts.sum(axis=1) >= 2]
    if not _has_variety(counts):
        return None
    per_item, per_class, total = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    observed = ((per_item**2 - (counts**2).sum(axis=1)) / (per_item - 1)).sum()
    expected = (total**2 - (per_class**2).sum()) / (total - 1)
    return float(1 - observed / expected)


def cohen_kappa(confusion: Table) -> float | None:
    if not _has_variety(confusion + confusion.T):
        return None
    # The library also works out a variance, which we do not use and which may be undefined.
    with np.errstate(invalid="ignore", divide="ignore"):
        return float(inter_rater.cohens_kappa(confusion, return_results=False))


def one_against_rest(counts: Table, column: int) -> Table:
    return np.column_stack([counts[:, column], counts.sum(axis=1) - counts[:, column]])


def _has_variety(counts: Table) -> bool:
    return bool(np.count_nonzero(counts.sum(axis=0)) > 1)
