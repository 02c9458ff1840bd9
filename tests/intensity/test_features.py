import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.intensity import features
from modeling.intensity.protowords import ProtoWords
from tests.intensity.paper_cases import DAY, HOUR, LIMA, NAPA, TOKYO, at, post, quakes, stream

DEGREE = 111.19493  # km, along a meridian
STRONG = ["fire", "help", "down", "rubble", "trapped", "injured", "gas", "bridge", "dead", "smoke"]
MODERATE = ["felt", "woke", "dog", "bed", "lamp"]
WORDS = {"CNA": ProtoWords("CNA", STRONG, MODERATE)}


def north(degrees):
    return f"{NAPA['lat'] + degrees:.4f},{NAPA['lon']:.4f}"


def compute(posts, quake=None, words=WORDS, now=None, **options):
    return features.compute(quakes(quake or {}), stream(posts, **options), words, now).iloc[0]


# An M2 under Napa, so the window is 10 minutes. Beside each post: its words, characters, capitals and punctuation.
WORKED_POSTS = [
    post(10, "FIRE fire! #quake", account=1, profile=north(1), lat=39.3, lon=-122.3),  # 3 17 4 2
    post(14, "help #USA", account=1, profile=north(1)),  # 2 9 3 1
    post(19, "felt it #sonoma #earthquake", account=2, profile=north(3), lat=38.8, lon=-122.3),  # 4 27 0 2
    post(22, "", account=9, **LIMA),  # Known only by its time.
    post(60, "down rubble trapped injured gas bridge dead smoke", account=3, profile=north(12)),  # 8 49 0 0; Canada
    post(600, "woke dog bed lamp lamp #napa", account=4),  # 6 28 0 1
    # Not this quake's: at the origin, too late, and in Spanish.
    post(0, account=5),
    post(601, account=6),
    post(30, "fire #sismo", lang="es", account=7),
    # The same clock window held three posts yesterday and one the day before.
    *(post(seconds) for seconds in (5 - DAY, 6 - DAY, 600 - DAY, 601 - DAY, 5 - 2 * DAY)),
    post(7 - DAY, lang="es"),
]
WORKED_OUT = {
    "f1": 4 / 10,
    "f2": 2 / 10,
    "f3": 1 / 10,
    "f4": 2 / 10,
    "f5": (1 + 3 + 12) / 3 * DEGREE,
    "f6": DEGREE,
    "f7": 206 / 9 * DEGREE**2,
    "f8": 6 / 10,
    "f9": 6 / 2 / 10,
    "f10": 2 / 10,
    "f11": 1 / 10,
    "f12": 2 / 10,
    "f13": 4.6,
    "f14": 4.64,
    "f15": 26,
    "f16": 180.8,
    "f17": (4 / 17 + 3 / 9) / 5,
    "f18": (2 / 17 + 1 / 9 + 2 / 27 + 1 / 28) / 5,
    "f19": 0.75 * DEGREE,
    "f20": 0.5 * DEGREE,
    "f21": (0.25 * DEGREE) ** 2,
    "f22": (600 - 10) / 5,
    "f23": 0.6,
    "f24": 0,
    "f25": 5,
    "f26": (25 + 1) / 10 - 0.6**2,
    "f27": 4,
    "f28": 2 / 10,
    **{f"f{number}": 1 / 10 for number in range(29, 42)},
    "f42": 2 / 10,
    "f43": 11 / 10,
    "f44": 6 / 10,
    "f45": 17 / 10,
}


@pytest.fixture(scope="module")
def worked():
    return compute(WORKED_POSTS, listening=[(1, -2 * DAY - HOUR, HOUR)])


@pytest.mark.parametrize("name", features.NAMES)
def test_each_feature_equals_its_value_by_hand(worked, name):
    assert worked[name] == pytest.approx(WORKED_OUT[name])


def test_each_proto_word_has_its_own_feature():
    posts = [post(1, " ".join([word] * rank)) for rank, word in enumerate(STRONG + MODERATE, start=1)]
    assert compute(posts)["f28":"f42"].tolist() == pytest.approx(np.arange(1, 16) / 10)


def test_the_fewest_posts_in_a_minute_counts_a_last_part_minute():
    steady = [post(60 * minute + second) for minute in range(10) for second in (1, 2)]
    assert compute(steady)["f24"] == 2
    assert compute([*steady, post(620)], {"mag": 2.1})[["f23", "f24"]].tolist() == pytest.approx([21 / 11, 1])


def test_without_coverage_every_feature_is_null():
    assert compute(WORKED_POSTS, listening=[(1, HOUR, 2 * HOUR)]).isna().all()


def test_silence_gives_zero_counts_and_undefined_averages():
    silent = compute([])
    assert silent.index[silent.isna()].tolist() == [f"f{number}" for number in (5, 6, 7, 9, *range(13, 23))]
    assert (silent.dropna() == 0).all()


def test_linguistic_features_are_null_where_there_is_no_proto_word():
    assert compute([post(1, "fire")], words={})["f28":].isna().all()
    few = compute([post(1, "fire")], words={"CNA": ProtoWords("CNA", ["fire"], [])})
    assert few["f28":].dropna().to_dict() == {"f28": 0.1, "f43": 0.1, "f44": 0, "f45": 0.1}


@pytest.mark.parametrize(("epicentre", "count"), [(NAPA, 1 + 8), (LIMA, 2 + 8), (TOKYO, 1 + 2 + 8)])
def test_a_group_hears_its_own_languages_and_posts_without_text(epicentre, count):
    posts = [post(1), *[post(2, lang="es")] * 2, *[post(3, lang="ja")] * 4, *[post(4, "")] * 8]
    assert compute(posts, epicentre)["f8"] == count / 10


def test_hashtags_are_known_in_spanish_and_inside_longer_ones():
    tags = ["#TemblorPR", "#sismo #terremoto", "#narcisismo", "#Perú", "#Chile", "#LIMA", "#Callao", "#Cusco"]
    found = compute([post(1, tag, lang="es") for tag in tags], LIMA)
    assert found[["f10", "f11", "f12"]].tolist() == [0.2, 0.1, 0.2]


def test_a_post_that_two_sources_saw_counts_once():
    posts = [post(1, post=7), post(1, post=7, source=2)]
    assert compute(posts, listening=[(1, 0, HOUR), (2, 0, HOUR)])["f8"] == 0.1


def test_a_new_source_does_not_pass_for_a_surge():
    posts = [post(1 - DAY), post(1), *[post(2, source=2)] * 50]
    assert compute(posts, listening=[(1, -DAY, HOUR), (2, -HOUR, HOUR)])["f9"] == 1 / 10


def test_an_open_window_describes_what_has_been_heard_so_far():
    so_far = compute(WORKED_POSTS, now=at(120), listening=[(1, -2 * DAY - HOUR, 120)])
    # Five posts in two minutes, against two and one in those minutes on the earlier days.
    assert so_far[["f8", "f9", "f23", "f24", "f25"]].tolist() == pytest.approx([5 / 2, 5 / 1.5 / 2, 2.5, 0, 5])
    assert compute(WORKED_POSTS, now=at(0)).isna().all()


@given(st.lists(st.integers(-100, 1000), max_size=15), st.lists(st.integers(0, 400), min_size=1, max_size=3))
def test_a_quakes_features_depend_on_no_other_quake_and_no_later_post(delays, origins):
    posts = [post(delay, "fire #quake", account=delay % 3) for delay in delays]
    several = quakes(*({"at": origin} for origin in origins))
    together = features.compute(several, stream(posts), WORDS, now=at(500))
    alone = features.compute(several[:1], stream([each for each in posts if each["time"] <= at(500)]), WORDS, at(500))
    pd.testing.assert_frame_equal(together[:1], alone)
