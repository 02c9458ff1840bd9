import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.stepwise import search_with_r
from modeling.errors import TooLittleDataError
from modeling.intensity.stepwise import design, select


def sample(seed=0, rows=80, columns="abcdef"):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(random.lognormal(0, 0.5, (rows, len(columns))), columns=list(columns))
    return table, table["a"] + table["b"] * table["c"] + random.normal(0, 0.4, rows)


def chosen(selection):
    return set(map(frozenset, selection.models[selection.best]))


def refitting_search(table, target, penalty):
    """The textbook search, which fits every candidate from scratch."""

    def criterion(terms):
        rss = np.linalg.lstsq(design(table, terms), target)[1].item()
        return len(target) * np.log(rss / len(target)) + penalty * len(terms)

    def descend(terms, neighbours):
        while (best := min([terms, *neighbours(terms)], key=criterion)) != terms:
            terms = best
        return terms

    def additions(terms):
        return [[*terms, pair] for pair in combinations(table, 2) if pair not in terms]

    def deletions(terms):
        free = [term for term in terms if not any(set(term) < set(other) for other in terms)]
        return [[other for other in terms if other != term] for term in free]

    return set(map(frozenset, descend(descend([(name,) for name in table], additions), deletions)))


@settings(max_examples=20)
@given(st.integers(0, 10_000), st.sampled_from(["bic", "aic"]))
def test_it_chooses_what_refitting_every_candidate_would(seed, criterion):
    table, target = sample(seed)
    penalty = np.log(len(target)) if criterion == "bic" else 2
    assert chosen(select(table, target, criterion)) == refitting_search(table, target, penalty)


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed.")
@pytest.mark.parametrize("criterion", ["bic", "aic"])
def test_it_chooses_what_r_does_among_awkward_columns(criterion):
    table, target = sample(rows=150, columns="abcdefgh")
    early = table.index < 40
    table = table.assign(
        d=table["d"] * 1e7, e=table["e"] * early, f=table["f"] * ~early, flat=3.0, total=table.eval("a + b")
    )
    assert chosen(select(table, target, criterion)) == search_with_r(table, target, criterion)[1]


def test_constant_and_aliased_columns_are_dropped_in_order_and_listed():
    table, target = sample(columns="abc")
    table = table.assign(zero=0.0, flat=0.1, total=table["a"] + 2 * table["b"] + 1)[["zero", "total", *"abc", "flat"]]
    assert select(table, target).dropped == {"zero": "constant", "b": "aliased", "flat": "constant"}


def test_features_that_never_occur_together_get_no_interaction():
    table, target = sample(columns="abcdefghij")
    table *= np.eye(10)[table.index % 10]
    assert (select(table, target, "aic").trace["direction"] == "forward").sum() == 1


def test_press_at_every_step_is_that_of_leaving_each_row_out():
    table, target = sample(rows=50, columns="abcd")
    selection, y = select(table, target), target.to_numpy()
    for terms, (_, step) in zip(selection.models[:-1], selection.trace[:-1].iterrows(), strict=True):
        x, others = design(table, terms), ~np.eye(50, dtype=bool)
        predicted = np.array([x[row] @ np.linalg.lstsq(x[rest], y[rest])[0] for row, rest in enumerate(others)])
        assert step["press"] == pytest.approx(np.sum((y - predicted) ** 2))
        assert step["predicted_r2"] == pytest.approx(np.corrcoef(y, predicted)[0, 1] ** 2)
        assert step["press_r2"] == pytest.approx(1 - step["press"] / (y.var() * 50))


def test_the_trace_runs_past_the_minimum_and_keeps_main_effects_under_their_interactions():
    selection = select(*sample())
    assert ("b", "c") in selection.models[selection.best]
    criterion = selection.trace["criterion"]
    assert criterion[: selection.best + 1].is_monotonic_decreasing
    assert criterion[selection.best + 1] > criterion[selection.best]
    assert selection.models[-1] == []
    assert all((name,) in terms for terms in selection.models for term in terms for name in term)


def test_a_feature_that_only_one_row_has_leaves_the_trace_finite():
    table, target = sample()
    trace = select(table.assign(rare=table.index == 3), target).trace
    assert np.isfinite(trace.select_dtypes("number")).all(axis=None)


def test_noise_is_never_fitted_perfectly():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(90, 45))).add_prefix("f")
    assert select(table, pd.Series(random.normal(size=90))).trace["p"].max() < 60


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda table, target: (table[:0], target[:0]), "Only 0 quakes"),
        (lambda table, target: (table[:49], target[:49]), "at least 50"),
        (lambda table, target: (table, target * 0 + 3), "same intensity"),
        (lambda table, target: (table * 0, target), "same features"),
    ],
)
def test_too_little_to_learn_from_is_refused(spoil, message):
    with pytest.raises(TooLittleDataError, match=message):
        select(*spoil(*sample()))
