import numpy as np
import pandas as pd
import pytest
from sklearn.neural_network import MLPClassifier

from modeling.geo.distance import haversine
from modeling.geo.exposure import surroundings
from modeling.geo.geonames import towns
from modeling.intensity import network
from modeling.intensity.distribution import CUTS, HIGHEST, Distribution
from modeling.intensity.scoring import score
from modeling.intensity.seismic import seismic_features
from tests.intensity.default_cases import ANCHORAGE, quake

EVEN = Distribution.from_chances(((HIGHEST - CUTS) / (HIGHEST - 1))[None])


@pytest.mark.parametrize(("lat", "lon"), [(38.2, -122.3), (-17.0, -179.99), (-50.0, -130.0)])
def test_the_nearest_town_and_city_are_those_that_a_full_search_finds(lat, lon):
    km, around = haversine(lat, lon, towns()["lat"], towns()["lon"]), surroundings([lat], [lon])

    assert around.km_to_town(0) == pytest.approx(km.min())
    assert around.km_to_town(250_000) == pytest.approx(km[towns()["population"] >= 250_000].min())


def test_only_earlier_quakes_nearby_make_a_sequence():
    others = [quake("hour", -30, mag=5.0), quake("day", -600, mag=5.5), quake("week", -9000, mag=7.0)]
    others += [quake("later", 1, mag=7.0), quake("far", -5, **ANCHORAGE, mag=7.0)]
    found = seismic_features(quake(), pd.concat([quake(), *others])).loc["main"]

    assert found[["earlier_mag_hour", "earlier_mag_day"]].tolist() == [5, 5.5]
    assert np.expm1(found["log_earlier"]) == pytest.approx(2)


def test_quantiles_and_chances_are_read_from_one_distribution():
    shifted = EVEN.shifted(np.array([1.0]))

    assert EVEN.quantiles()[0] == pytest.approx([1.81, 5.05, 8.29])
    assert shifted.quantiles()[0] == pytest.approx([2.81, 6.05, HIGHEST])
    assert shifted.chance_of(6.05) == pytest.approx(0.5)


def test_averaging_moves_each_quantile_half_way():
    averaged = EVEN.averaged_with(np.array([[2.81, 5.05, 7.29]]))

    assert averaged.quantiles()[0] == pytest.approx([2.31, 5.05, 7.79], abs=0.05)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_stored_network_answers_as_scikit_learn_does(monkeypatch):
    monkeypatch.setattr(network, "MEMBERS", 1)
    monkeypatch.setattr(network, "WAVE_NUMBERS", np.array([]))
    inputs = np.random.default_rng(0).normal(size=(300, 3))
    committee = network.Committee.fit(inputs, inputs, inputs[:, :2] > 0)
    scaled = ((inputs - committee.centre) / committee.spread).astype(np.float32)
    reference = MLPClassifier(**network.SETTINGS, random_state=0).fit(scaled, inputs[:, :2] > 0)

    assert committee.predict(inputs, inputs) == pytest.approx(reference.predict_proba(scaled), abs=1e-5)


def test_scores_worked_by_hand():
    # The last two CDIs are placeholders, and so is the second MMI.
    quakes = pd.DataFrame({"cdi": [6, 3, 1, np.nan], "felt": [9, 1, 0, np.nan], "mmi": [5, 0, 2, np.nan]})
    predictions = pd.DataFrame({"cdi": [5, 3.5, 9, 9], "cdi_low": [4, 2, 9, 9], "cdi_high": [5.5, 4, 9, 9], "mmi": 4})
    scores = {name: (each.value, each.n) for name, each in score(quakes, predictions).items()}

    assert scores == {
        "cdi_mae": (0.75, 2),
        "mmi_mae": (1.5, 2),
        "interval_holds": (0.5, 2),
        "interval_holds_high": (0, 1),
        "interval_score": ((1.5 + 5 + 2) / 2, 2),
        "strong_ap": (1, 2),
    }
