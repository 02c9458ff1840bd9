import numpy as np
import pandas as pd
import pytest

from benchmarks.detection import read_quakes
from benchmarks.local_intensity import NAPA, dyfi_cells, napa_witnesses
from modeling.geo.distance import haversine
from modeling.geo.geonames import towns
from modeling.geo.mentions.finder import Finder
from modeling.intensity.local import Attenuation, Field
from modeling.intensity.local_evidence import felt_share
from modeling.intensity.local_witnesses import witnesses

QUAKE = Attenuation(lat=44.9, lon=11.2, depth=8, mag=5.5, peak=7)
NOBODY = pd.DataFrame(columns=["lat", "lon", "damage"], dtype=float)
FERRARA, VERONA = (44.84, 11.62), (45.43, 10.99)


def crowd(far_offset):
    """Witnesses in proportion to the people who would feel the quake, were it that much stronger far away."""
    around = towns()[haversine(QUAKE.lat, QUAKE.lon, towns()["lat"], towns()["lon"]) < 300]
    feeling = around["population"] * felt_share(QUAKE.at(around["lat"], around["lon"], far_offset))
    return around.sample(2000, replace=True, weights=feeling, random_state=0).assign(damage=False)


@pytest.mark.parametrize("peak", [3.0, 7.0])
def test_the_layer_peaks_at_the_prediction_and_falls_with_distance(peak):
    field = Field.of(Attenuation(44.9, 11.2, 8, 5.5, peak), NOBODY)
    assert field.cells["intensity"].max() == pytest.approx(peak)
    assert (np.diff(field.at(np.linspace(45, 47, 20), np.full(20, 11.2))) < 0).all()


def test_cells_are_ten_kilometres_wide_and_on_land():
    cells = Field.of(QUAKE, NOBODY).cells
    assert np.allclose(haversine(cells["south"], cells["west"], cells["north"], cells["west"]), 10)
    assert np.allclose(haversine(cells["south"], cells["west"], cells["south"], cells["east"]), 10, atol=0.6)
    assert cells.query("south < 44.6 < north and west < 13.1 < east").empty  # The Adriatic.


def test_the_layer_is_whole_across_the_antimeridian():
    field = Field.of(Attenuation(-16.7, 179.9, 10, 6.5, 7), NOBODY)
    assert field.at(-16.8, -179.95) == pytest.approx(field.at(-16.8, 180.05)) and field.at(-16.8, -179.95) > 5
    assert field.cells["west"].min() < 180 < field.cells["east"].max()


def test_the_fall_in_witnesses_with_distance_shows_how_far_the_shaking_reached():
    weaker, usual, stronger = (Field.of(QUAKE, crowd(offset)).far_offset for offset in (-1, 0, 1))
    # The estimate is drawn part of the way back to the equation.
    assert -1 < weaker < -0.4 and abs(usual) < 0.2 and 0.4 < stronger < 1


def test_witnesses_of_damage_raise_their_own_town():
    calm = crowd(0)
    harmed = calm.assign(damage=haversine(*FERRARA, calm["lat"], calm["lon"]) < 5)
    before, after = Field.of(QUAKE, calm), Field.of(QUAKE, harmed)
    assert after.at(*FERRARA) > before.at(*FERRARA) + 0.5
    assert after.at(*VERONA) == pytest.approx(before.at(*VERONA))


def test_a_source_that_hears_only_one_box_does_not_make_the_rest_quiet():
    boxed = crowd(0).query("44.4 < lat < 45.4 and 10.5 < lon < 11.9")
    assert Field.of(QUAKE, boxed).far_offset == pytest.approx(0, abs=0.3)


def test_only_people_who_were_there_are_witnesses_and_each_once():
    nowhere = dict.fromkeys(["lat", "lon", "home_lat", "home_lon", "home_town"], np.nan)
    plain = nowhere | {"text": "Che scossa", "p_eyewitness": 0.9, "p_bulletin": 0, "p_damage": 0, "is_repost": False}
    tagged = {"lat": 44.5, "lon": 11.3}
    posts = [
        {"author": "geotag", **tagged, "text": "Che scossa a Ferrara"},
        {"author": "geotag", "lat": 44.6, "lon": 11.3, "p_damage": 0.9},
        {"author": "name", "text": "Che scossa a Ferrara", "home_lat": 45.4, "home_lon": 11.0, "home_town": 1},
        {"author": "profile", "home_lat": 45.4, "home_lon": 11.0, "home_town": 1},
        {"author": "country", "home_lat": 43.0, "home_lon": 12.0},
        {"author": "bulletin", **tagged, "p_bulletin": 0.9},
        {"author": "repost", **tagged, "is_repost": True},
        {"author": "bot", "lat": 44.9, "lon": 11.2},
        {"author": "hearsay", "text": "Epicentro a Mirandola"},
    ]
    finder = Finder([(44.9, 11.2)])
    found = witnesses(
        pd.DataFrame(plain | post for post in posts), 44.9, 11.2, lambda texts: map(finder.mentions, texts)
    )
    assert found["lat"].round(1).to_dict() == {"geotag": 44.5, "name": 44.8, "profile": 45.4}
    assert list(found["damage"]) == [True, False, False]


def test_napas_witnesses_bring_the_layer_close_to_its_dyfi_cells(shared_data):
    napa, cells = read_quakes(shared_data).loc[NAPA], dyfi_cells(shared_data)
    # What the benchmark's prior predicts without the Napa sequence; it is too slow to train here.
    field = Field.of(Attenuation(napa.lat, napa.lon, napa.depth, napa.mag, 7.4), napa_witnesses(shared_data, napa))
    error = (field.at(cells["lat"], cells["lon"]) - cells["cdi"]).abs()
    assert error.mean() < 0.6 and error[cells["cdi"] >= 5].mean() < 0.8
