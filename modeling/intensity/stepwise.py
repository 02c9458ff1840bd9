"""Stepwise OLS with pairwise interactions. It chooses the terms that R's `step` does, forward and then backward.

R refits the model for every candidate. Here one QR factorisation is updated, and the candidates are kept orthogonal
to it, so a step costs one pass over them.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import linalg

from modeling.errors import TooLittleDataError

# As in R: a column is aliased when less than this share of its length lies outside the earlier ones,
# and a step has to gain this much.
TOLERANCE = 1e-7
LEAST_ROWS = 50
ROWS_PER_FEATURE = 2
# With 990 candidates and few rows, the criterion would go on improving until the fit was perfect.
MOST_TERMS_PER_ROW = 2 / 3

Term = tuple[str, ...]


@dataclass(frozen=True)
class Selection:
    """`models` holds the terms after each step, and `trace` their statistics; `best` is the step where R stops."""

    dropped: dict[str, str]
    models: list[list[Term]]
    trace: pd.DataFrame
    best: int


def select(features: pd.DataFrame, target: pd.Series, criterion: str = "bic") -> Selection:
    """Start from all usable features, add interactions while the criterion improves, then drop every term."""
    y = target.to_numpy(dtype=float)
    dropped = _unusable(features)
    features = features.drop(columns=list(dropped)).astype(float)
    _check_enough(y, features.shape[1])
    penalty = {"bic": np.log(len(y)), "aic": 2.0}[criterion]

    # Every model keeps the main effects of its interactions, so standardising changes no fit, only the rounding.
    standard = (features - features.mean()) / features.std(ddof=0)
    forward = list(_forward(features, standard, y, penalty))
    backward = list(_backward(standard, y, forward[-1].terms))
    steps = forward + backward
    trace = pd.DataFrame([{"change": step.change, "p": len(step.terms), **step.statistics} for step in steps])
    trace.insert(0, "direction", ["forward"] * len(forward) + ["backward"] * len(backward))
    trace["criterion"] = len(y) * np.log(trace.pop("rss") / len(y)) + penalty * (trace["p"] + 1)

    best = len(forward) - 1
    while best + 1 < len(trace) and trace.at[best + 1, "criterion"] < trace.at[best, "criterion"]:
        best += 1
    return Selection(dropped, [step.terms for step in steps], trace.rename_axis("step"), best)


def design(standard: pd.DataFrame, terms: list[Term]) -> np.ndarray:
    """A column of ones, then a column for each term."""
    columns = dict(zip(standard.columns, standard.to_numpy().T, strict=True))
    products = (np.prod([columns[name] for name in term], axis=0) for term in terms)
    return np.column_stack([np.ones(len(standard)), *products])


def label(term: Term) -> str:
    return ":".join(term)


def leave_one_out(y: np.ndarray, residuals: np.ndarray, leverage: np.ndarray) -> np.ndarray:
    """Each row's prediction by the model fitted to the others.

    A row that alone decides a coefficient has no such prediction, and gets the mean of the others.
    """
    defined = leverage < 1 - TOLERANCE
    return np.where(defined, y - residuals / np.where(defined, 1 - leverage, 1), (y.sum() - y) / (len(y) - 1))


class _Step:
    """A model on the path, from an orthonormal basis of its columns."""

    def __init__(self, change: str, terms: list[Term], basis: np.ndarray, y: np.ndarray) -> None:
        self.change, self.terms = change, terms
        self.residuals = y - basis @ (basis.T @ y)
        total = np.sum((y - y.mean()) ** 2)
        # A perfect fit leaves only rounding error, which must not decide between models.
        rss = max(self.residuals @ self.residuals, total * TOLERANCE**2)
        predicted = leave_one_out(y, self.residuals, np.einsum("ij,ij->i", basis, basis))
        press = np.sum((y - predicted) ** 2)
        self.statistics = {
            "rss": rss,
            "r2": 1 - rss / total,
            "adjusted_r2": 1 - rss / total * (len(y) - 1) / (len(y) - len(terms) - 1),
            "press": press,
            # With only an intercept, the correlation is exactly -1, and its square would look like a perfect model.
            "predicted_r2": np.corrcoef(y, predicted)[0, 1] ** 2 if terms else 0.0,
            "press_r2": 1 - press / total,
        }


def _unusable(features: pd.DataFrame) -> dict[str, str]:
    """The columns that are constant, or aliased: a linear combination of those before them."""
    basis = np.full((len(features), 1), max(len(features), 1) ** -0.5)
    dropped = {}
    for name, column in zip(features.columns, features.to_numpy(dtype=float).T, strict=True):
        remainder = _remainder(basis, column)
        if linalg.norm(remainder) > TOLERANCE * linalg.norm(column):
            basis = np.column_stack([basis, remainder / linalg.norm(remainder)])
        else:
            dropped[name] = "aliased" if len(set(column)) > 1 else "constant"
    return dropped


def _remainder(basis: np.ndarray, columns: np.ndarray) -> np.ndarray:
    # The second pass removes what rounding left of the first.
    for _ in range(2):
        columns = columns - basis @ (basis.T @ columns)
    return columns


def _check_enough(y: np.ndarray, usable: int) -> None:
    needed = max(LEAST_ROWS, ROWS_PER_FEATURE * usable)
    if len(y) < needed:
        raise TooLittleDataError(
            f"Only {len(y)} quakes can be trained on, and at least {needed} are needed: "
            f"{ROWS_PER_FEATURE} for each usable feature, and never under {LEAST_ROWS}."
        )
    if not usable or np.ptp(y) == 0:
        same = "intensity" if usable else "features"
        raise TooLittleDataError(f"All {len(y)} quakes have the same {same}, so there is nothing to learn.")


def _forward(features: pd.DataFrame, standard: pd.DataFrame, y: np.ndarray, penalty: float) -> Iterator[_Step]:
    terms: list[Term] = [(name,) for name in features]
    basis = linalg.qr(design(standard, terms), mode="economic")[0]
    step = _Step("start", terms, basis, y)
    yield step

    pairs = list(combinations(features.columns, 2))
    left, right = np.triu_indices(len(terms), k=1)
    values = standard.to_numpy()
    candidates = _remainder(basis, values[:, left] * values[:, right])
    # R judges aliasing against the length of the raw product. That is zero for two features that never occur
    # together, whose standardised product still leaves rounding error.
    raw, centred = (features / features.std(ddof=0)).to_numpy() ** 2, values**2
    aliased_below = TOLERANCE**2 * np.maximum(raw.T @ raw, centred.T @ centred)[left, right]

    while pairs and len(step.terms) + 1 < MOST_TERMS_PER_ROW * len(y):
        lengths = np.einsum("ij,ij->j", candidates, candidates)
        gains = (step.residuals @ candidates) ** 2 / np.where(lengths > aliased_below, lengths, np.inf)
        best = _first_best(gains)
        if gains[best] <= step.statistics["rss"] * -np.expm1(-penalty / len(y)):
            return
        direction = _remainder(basis, candidates[:, best])
        direction /= linalg.norm(direction)
        basis = np.column_stack([basis, direction])
        candidates -= np.outer(direction, direction @ candidates)
        step = _Step(f"+ {label(pairs[best])}", [*step.terms, pairs[best]], basis, y)
        yield step


def _backward(standard: pd.DataFrame, y: np.ndarray, terms: list[Term]) -> Iterator[_Step]:
    basis, triangle = linalg.qr(design(standard, terms), mode="economic")
    while terms:
        inverse = linalg.solve_triangular(triangle, np.eye(len(triangle)))[1:]
        losses = (inverse @ (basis.T @ y)) ** 2 / np.einsum("ij,ij->i", inverse, inverse)
        interacting = {(name,) for term in terms if len(term) == 2 for name in term}
        least = _first_best(-np.where([term in interacting for term in terms], np.inf, losses))
        basis, triangle = linalg.qr_delete(basis, triangle, least + 1, which="col")
        change, terms = f"- {label(terms[least])}", terms[:least] + terms[least + 1 :]
        yield _Step(change, terms, basis, y)


def _first_best(scores: np.ndarray) -> int:
    """Terms that give the same model differ by rounding alone, and the first is taken on every machine."""
    return int(np.argmax(scores >= scores.max() - TOLERANCE * abs(scores.max())))
