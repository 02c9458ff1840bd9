import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from modeling.triage import rank

PLAIN = {"population": 10_000, "intensity": 6.5, "posts": 50, "reports": 0, "accounts": 0, "trapped": 0}


def ranked(**towns):
    return rank(pd.DataFrame([PLAIN | town for town in towns.values()], index=list(towns)))


def test_a_silent_shaken_town_comes_before_a_loud_distant_capital():
    capital = {"population": 8_000_000, "intensity": 3.5, "posts": 2600, "reports": 30, "accounts": 60}
    towns = ranked(capital=capital, town={"posts": 1})
    assert towns["reasons"].to_dict() == {"town": ["shaking", "not_heard_from"], "capital": ["reports", "population"]}
    assert list(towns.index) == ["town", "capital"] and list(towns["not_heard_from"]) == [True, False]


def test_one_report_of_trapped_people_goes_on_top():
    hamlet = {"population": 0, "intensity": float("nan"), "reports": 1, "accounts": 1, "trapped": 1}
    assert ranked(city={"population": 500_000, "intensity": 9}, hamlet=hamlet).index[0] == "hamlet"


def test_separate_reports_count_for_more_than_repeats():
    towns = ranked(none={}, repeated={"reports": 1, "accounts": 4}, separate={"reports": 4, "accounts": 4})
    assert list(towns.index) == ["separate", "repeated", "none"]


def test_no_towns_give_an_empty_list():
    assert list(rank(pd.DataFrame([PLAIN]).head(0))["reasons"]) == []


@given(st.integers(0, 10**7), st.floats(1, 9), st.integers(0, 500))
def test_more_shaking_or_reports_never_lower_a_town(population, intensity, reports):
    town = {"population": population, "intensity": intensity, "reports": reports, "accounts": reports}
    more = {"reports": reports + 1, "accounts": reports + 1}
    score = ranked(town=town, shaken=town | {"intensity": intensity + 0.5}, reported=town | more)["score"]
    assert score["town"] <= min(score["shaken"], score["reported"])
