import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.geo.distance import haversine
from modeling.geo.gazetteer import gazetteer
from modeling.geo.geonames import countries, towns


@pytest.mark.parametrize(
    ("profile", "town", "country"),
    [
        ("SF Bay Area", "San Francisco", "US"),
        ("Lima, Perú", "Lima", "PE"),
        ("PERU - LIMA 🇵🇪", "Lima", "PE"),
        ("Lima, OH", "Lima", "US"),
        ("Paris", "Paris", "FR"),
        ("Paris, Texas", "Paris", "US"),
        ("valencia, venezuela", "Valencia", "VE"),
        ("Lebanon, PA", "Lebanon", "US"),
        ("Ponce PR", "Ponce", "PR"),
        ("vivo en Guayaquil con mi gato", "Guayaquil", "EC"),
        ("Roma", "Rome", "IT"),
        ("Madrid", "Madrid", "ES"),
        ("Sao Paulo, Brazil", "São Paulo", "BR"),
        ("Los Angeles, CA US", "Los Angeles", "US"),
        ("Amatrice", "Amatrice", "IT"),
        ("LA", "Los Angeles", "US"),
        ("CDMX", "Mexico City", "MX"),
        ("𝗟𝗶𝗺𝗮", "Lima", "PE"),
        ("愛知県名古屋市", "Nagoya", "JP"),
    ],
)
def test_a_profile_resolves_to_its_town(profile, town, country):
    location = gazetteer().resolve_profile(profile)
    found = towns().loc[location.town]
    assert (found["name"], location.country) == (town, country)
    assert (location.lat, location.lon) == (found["lat"], found["lon"])


@pytest.mark.parametrize(
    ("profile", "country", "near"),
    [
        ("California", "US", (35.3, -119.3)),
        ("Manabí, Ecuador", "EC", (-1, -80.3)),
        ("Japón", "JP", (35.5, 137.5)),
        ("🇪🇨", "EC", (-1.5, -79.2)),
        ("Mexico - USA", "US", (38, -93)),
        ("ÜT: -2.200001,-79.900001", "EC", (-2.2, -79.9)),
    ],
)
def test_an_area_or_coordinates_give_a_place_but_no_town(profile, country, near):
    location = gazetteer().resolve_profile(profile)
    assert (location.country, location.town) == (country, None)
    assert haversine(location.lat, location.lon, *near) < 300


@pytest.mark.parametrize(
    "profile",
    [
        "en mi casa",
        "",
        "Earth",
        "Home",
        "in my world",
        "she/her",
        "BTS",
        "CA",
        "🇪🇨🇵🇪",
        "95.0001, 200.0001",
        "¯\\_(ツ)_/¯",
    ],
)
def test_what_is_no_place_or_could_be_several_resolves_to_nothing(profile):
    assert gazetteer().resolve_profile(profile) is None


@given(st.lists(st.sampled_from(["Lima", "Perú", "de", "CA", ", ", " ", "#", "🇵🇪"]) | st.text(max_size=5)).map("".join))
def test_any_text_gives_a_real_country_or_nothing(text):
    location = gazetteer().resolve_profile(text)
    assert location is None or location.country in countries().index


def test_most_real_profiles_resolve_and_lie_where_the_quake_was_felt(shared_data):
    profiles = pd.read_csv(shared_data / "streams/twittermoto_2019/posts.csv.gz")["user_location"].dropna()
    found = pd.Series([place.country for place in map(gazetteer().resolve_profile, profiles) if place])
    assert len(found) > 0.8 * len(profiles)
    assert set(found.value_counts().index[:3]) == {"PE", "EC", "CO"}
