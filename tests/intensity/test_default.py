"""The shipped model, on invented quakes and posts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from modeling.intensity.default import IntensityModel
from tests.intensity.default_cases import (
    ANCHORAGE,
    NOWHERE,
    assess,
    at,
    baseline,
    main,
    posts,
    quake,
    starter,
    stream,
    surge,
)

SILENCE = stream(listening=())
NUMBERS = ["cdi", "cdi_low", "cdi_high", "p_felt", "p_strong", "mmi"]
UNPLACED_IN = {language: {**NOWHERE, "lang": language} for language in ("en", "fr", "ja")}


@pytest.mark.parametrize("mag", [3.5, 4.3, 5.0])
@pytest.mark.parametrize("per_hour", [2, 60])
def test_a_surge_of_eyewitness_and_damage_posts_raises_a_moderate_quake(mag, per_hour):
    calm, raised = main(stream(baseline(per_hour)), mag=mag), main(stream(baseline(per_hour), surge()), mag=mag)

    assert calm.cdi == pytest.approx(calm.cdi_seismic, abs=0.05)
    assert raised.cdi - calm.cdi >= 0.5
    assert raised.p_strong > calm.p_strong
    assert raised.basis == calm.basis == "seismic+posts"
    assert f"add {raised.cdi - raised.cdi_seismic:.1f}." in raised.explanation


def test_without_coverage_the_prediction_is_the_seismic_one_and_says_so():
    found = main(stream(surge(), listening=[(-360, -1), (31, 60)]))

    assert (found.cdi, found.basis, found.posts) == (found.cdi_seismic, "seismic", 0)
    assert "no coverage" in found.explanation
    assert found.equals(main(SILENCE))


@pytest.mark.parametrize("listening", [[(-360, 60)], [(-360, 1)], [(-360, -5), (20, 60)]])
def test_an_outage_never_lowers_it_whether_or_not_the_source_noticed(listening):
    found = main(stream(posts(600, -360, 0), listening=listening), mag=6.0)

    assert found[NUMBERS].equals(main(SILENCE, mag=6.0)[NUMBERS])


def test_an_outage_does_not_water_down_the_surge_before_it():
    heard = [posts(120, -360, 0), surge()]

    assert main(stream(*heard, listening=[(-360, 10)])).cdi == main(stream(*heard), minutes=10).cdi


@pytest.mark.parametrize("place", [{}, NOWHERE], ids=["geotagged", "unplaced"])
def test_a_small_alaskan_quake_does_not_inherit_a_californian_one_s_posts(place):
    quakes = pd.concat([quake(mag=6.0), quake("alaska", 2, **ANCHORAGE, depth=30.0, mag=2.6)])
    found = assess(quakes, stream(baseline(**place), surge(3000, **place)))

    assert found.at["main", "posts"] > 2900
    assert found.at["alaska", "posts"] < 10
    assert found.at["alaska", "cdi"] - found.at["alaska", "cdi_seismic"] < 0.02


def test_two_quakes_at_once_each_get_the_posts_in_their_own_language():
    quakes = pd.concat([quake(mag=5.0), quake("tokyo", lat=35.7, lon=139.7, mag=5.0)])
    found = assess(quakes, stream(surge(300, **UNPLACED_IN["en"]), surge(100, **UNPLACED_IN["ja"])))

    assert found["posts"].tolist() == [300, 100]


def test_posts_with_no_place_take_after_those_with_one():
    from_afar = {**NOWHERE, "home_country": "NZ"}

    assert main(stream(surge(**NOWHERE))).posts == 400
    assert main(stream(surge(**NOWHERE), surge(**from_afar))).posts == 0


def test_a_source_that_does_not_hear_the_area_is_no_basis():
    found = main(stream(baseline(**UNPLACED_IN["fr"]), surge(**UNPLACED_IN["fr"])))

    assert (found.cdi, found.basis) == (found.cdi_seismic, "seismic")
    assert "no source hears that area" in found.explanation


@pytest.mark.parametrize(("per_hour", "number"), [(1, 60), (20, 400), (600, 5000)])
def test_thinning_a_stream_to_a_tenth_changes_little(per_hour, number):
    whole = stream(baseline(per_hour), surge(number))
    thinned = stream(whole.posts.sample(frac=0.1, random_state=0))

    assert abs(main(whole).cdi - main(thinned).cdi) < 0.5


@pytest.mark.parametrize("per_hour", [0, 2, 60])
@pytest.mark.parametrize("flood", [{"fingerprint": -7}, {"account": -7}, {"is_repost": True}, {"p_bulletin": 1.0}])
def test_a_flood_of_copies_or_from_one_account_changes_little(per_hour, flood):
    calm, flooded = main(stream(baseline(per_hour))), main(stream(baseline(per_hour), surge(1000, **flood)))

    assert abs(flooded.cdi - calm.cdi) < 0.3


@pytest.mark.parametrize("flood", [{"fingerprint": -7}, {"account": -7}, {"is_repost": True}, {"p_bulletin": 1.0}])
def test_a_flood_from_abroad_does_not_drown_unplaced_witnesses(flood):
    heard = [baseline(**NOWHERE), surge(**NOWHERE)]
    flooded = stream(*heard, surge(1000, **NOWHERE, home_country="NZ", **flood))

    assert abs(main(flooded).cdi - main(stream(*heard)).cdi) < 0.3


def test_posts_on_other_subjects_change_nothing():
    found = main(stream(baseline(), surge(p_not_relevant=1.0, p_eyewitness=0.0)))

    assert found.cdi == pytest.approx(found.cdi_seismic, abs=0.05)


def test_a_source_that_has_only_just_begun_to_listen_shows_no_surge():
    found = main(stream(posts(600, 0, 30), listening=[(0, 60)]))

    assert found.cdi == pytest.approx(found.cdi_seismic, abs=0.05)


def test_a_post_that_two_sources_saw_counts_once():
    once = surge()
    twice = main(stream(once, once.assign(source=2)))

    assert twice.posts == 400
    assert twice.cdi == pytest.approx(main(stream(once)).cdi, abs=0.01)


def test_it_sees_no_post_from_the_future():
    heard = stream(baseline(), surge(start=5))

    assert main(heard, minutes=0).basis == "seismic"
    assert main(heard, minutes=5).cdi + 0.5 < main(heard, minutes=8).cdi


def test_usgs_s_answers_change_nothing():
    quakes, heard = pd.concat([quake("before", -20, mag=5.0), quake()]), stream(baseline(), surge())

    assert assess(quakes.assign(cdi=9.0, mmi=9.0, felt=5000), heard).equals(assess(quakes, heard))


@pytest.mark.parametrize("mag", [2.5, 4.8, 5.5])
def test_a_quake_far_from_anyone_is_unlikely_to_be_felt(mag):
    found = main(SILENCE, lat=-35.0, lon=-110.0, mag=mag)

    assert found.p_felt < 0.1
    assert found.p_strong < 0.02
    assert found.mmi < 3
    assert "unlikely to be felt" in found.explanation


def test_eyewitnesses_show_that_a_doubtful_quake_was_felt():
    small = {"mag": 2.5, "lat": 36.0, "lon": -120.5}

    assert main(stream(surge(lat=36.1, lon=-120.4)), **small).p_felt > main(SILENCE, **small).p_felt + 0.2


def test_a_larger_or_shallower_quake_is_stronger():
    by_size = pd.DataFrame([main(SILENCE, mag=mag) for mag in (2.5, 4, 5.5, 7)])

    assert all(by_size[name].is_monotonic_increasing for name in ("cdi", "mmi", "p_felt", "p_strong"))
    assert by_size["cdi"].iloc[-1] > 7.5
    assert main(SILENCE, mag=6.0, depth=300.0).cdi < main(SILENCE, mag=6.0).cdi - 1


def test_a_missing_depth_is_taken_as_ten_kilometres():
    found = main(SILENCE, depth=np.nan)

    assert found[NUMBERS].equals(main(SILENCE, depth=10.0)[NUMBERS])
    assert "unknown depth" in found.explanation


def test_a_quake_gets_the_same_answer_alone_and_in_a_batch():
    quakes = pd.concat([quake("old", -5000), quake("before", -15, mag=5.2), quake(), quake("far", 3, **ANCHORAGE)])
    heard = stream(baseline(), surge(start=-15), surge())
    alone = starter().assess(quakes.loc[["main"]], heard, at(60), quakes.drop("old")[::-1])

    pd.testing.assert_frame_equal(alone, assess(quakes, heard).loc[["main"]])


def test_no_quakes_give_no_rows():
    assert assess(quake()[:0], stream(baseline())).empty


@settings(max_examples=15, deadline=None)
@given(st.floats(-90, 90), st.floats(-180, 180), st.floats(-5, 800), st.floats(2, 10))
def test_any_quake_gets_an_ordered_answer_on_the_scale(lat, lon, depth, mag):
    found = main(stream(surge(20, lat=lat, lon=lon)), lat=lat, lon=lon, depth=depth, mag=mag)

    assert 1 <= found.cdi_low <= found.cdi <= found.cdi_high <= 9.1
    assert 0 <= found.p_strong <= found.p_felt <= 1
    assert 1 <= found.mmi <= 10
    assert found.cdi >= found.cdi_seismic


def test_a_saved_model_gives_the_same_answers(tmp_path):
    starter().save(tmp_path)
    again, heard = IntensityModel.load(tmp_path), stream(baseline(), surge())

    assert again.assess(quake(), heard, at(60), quake()).equals(assess(quake(), heard))
    assert again.in_sample(["nc72282711", "main"]).tolist() == [True, False]
