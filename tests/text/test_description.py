import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.text.description import describe


def test_it_measures_the_text_as_written():
    post = describe(["¡Qué SUSTO! #Sismo @ana"], [""], ["Lima, Perú"]).iloc[0]
    assert (post["has_text"], post["lang"], post["word_count"], post["char_count"]) == (True, "es", 4, 23)
    assert post["capital_share"] == pytest.approx(7 / 23)
    assert post["punctuation_share"] == pytest.approx(4 / 23)
    assert (post["words"], post["hashtags"]) == (["que", "susto", "sismo"], ["sismo"])
    assert (post["home_country"], post["home_town"]) == ("PE", 3936456)


def test_a_given_language_wins_unless_it_is_undetermined():
    assert describe(["temblor"] * 2, ["pt-BR", "und"], [""] * 2)["lang"].tolist() == ["pt", "es"]


def test_a_post_without_text_or_profile_is_described_as_such():
    post = describe([" "], [""], ["en mi casa"]).iloc[0]
    assert (post["has_text"], post["lang"], post["words"], post["home_country"]) == (False, "", [], "")
    assert post[["home_lat", "home_lon", "home_town"]].isna().all()


@given(st.lists(st.text(), max_size=3))
def test_any_batch_has_the_same_columns_and_sane_shares(texts):
    described = describe(texts, [""] * len(texts), texts)
    assert len(described) == len(texts)
    assert described.dtypes.equals(describe(["sismo"], [""], ["Lima"]).dtypes)
    assert (described["capital_share"] + described["punctuation_share"]).between(0, 1).all()
