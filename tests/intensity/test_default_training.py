import numpy as np
import pandas as pd
import pytest

from modeling.errors import TooLittleDataError
from modeling.intensity import baselines, default, evaluation, network, prior, scoring
from tests.intensity.default_cases import at, baseline, catalogue, quake, season, starter, stream, surge

SILENCE = stream(listening=())


@pytest.fixture(autouse=True)
def small_models(monkeypatch):
    monkeypatch.setattr(network, "MEMBERS", 1)
    monkeypatch.setattr(prior, "FEWEST_CDI", 400)
    monkeypatch.setattr(scoring, "RESAMPLES", 20)
    for settings in (prior.CDI_TREES, prior.MMI_TREES, prior.FELT_TREES):
        monkeypatch.setitem(settings, "rounds", 20)
        monkeypatch.setitem(settings, "eta", 0.3)


def rise(model):
    found = model.assess(quake(mag=3.5), stream(baseline(), surge()), at(60), quake(mag=3.5)).loc["main"]
    return found.cdi - found.cdi_seismic


def test_a_few_quakes_adapt_the_update_and_keep_the_shipped_prior():
    model = default.train(*season(44, gain=2.0), base=starter())

    assert model.prior is starter().prior
    assert rise(model) == pytest.approx(2, abs=0.25)
    assert model.in_sample(["s0", "nc72282711", "other"]).tolist() == [True, True, False]
    assert [note.split(":")[0] for note in model.notes] == ["The seismic prior is unchanged"]


def test_an_update_that_does_worse_on_held_out_quakes_is_refused():
    quakes, heard = season(44, gain=0)
    quakes["cdi"] = starter().assess(quakes, heard, at(10**6), quakes)["cdi"]
    # Each half of the season contradicts the other.
    quakes.loc[quakes.index[::2], "cdi"] += np.repeat([1.5, -1.5], 11)

    with pytest.raises(TooLittleDataError, match="on held-out quakes, and a new one by"):
        default.train(quakes, heard, base=starter())


def test_too_little_data_is_refused_with_the_reasons():
    with pytest.raises(TooLittleDataError, match=r"No new model was made\..*it takes 20 quakes"):
        default.train(*season(6, gain=1), base=starter())
    with pytest.raises(TooLittleDataError, match="The seismic prior needs"):
        default.train(*season(6, gain=1))
    with pytest.raises(TooLittleDataError, match="no quakes"):
        default.train(catalogue(0), SILENCE, base=starter())


def test_a_catalogue_trains_a_prior_which_a_spoilt_one_cannot_replace():
    quakes, new = catalogue(700), catalogue(700, seed=1, first_day=-700)
    model = default.train(quakes, SILENCE)
    assert model.records["prior"].metrics["cdi_mae"]["value"] < 0.5
    assert rise(model) == 0
    assert "The update from posts is off" in model.notes[0]

    assert default.train(pd.concat([quakes, new]), SILENCE, base=model).prior is not model.prior
    with pytest.raises(TooLittleDataError, match="prior is unchanged: it errs by"):
        default.train(pd.concat([quakes.assign(cdi=quakes["cdi"] + 3), new]), SILENCE, base=model)


def test_a_test_year_is_not_learnt_from():
    quakes = catalogue(1100)
    year = quakes["time"].dt.year == 2024
    fair, shifted = (
        evaluation.by_year(quakes.assign(cdi=quakes["cdi"] + shift * year), SILENCE, starter(), 2024).methods
        for shift in (0, 3)
    )

    assert fair["default"]["cdi_mae"].value < fair["median"]["cdi_mae"].value / 2
    assert fair["default"]["cdi_mae"].n == quakes["cdi"][year].count()
    assert shifted["default"]["cdi_mae"].value == pytest.approx(3, abs=0.15)


def test_folds_leave_the_sequence_out_of_the_prior_and_show_the_error_falling_as_posts_arrive(monkeypatch):
    quakes, heard = season(40, gain=2.0)
    # Were these learnt from, the prior would expect IX at Santa Rosa.
    sequence = pd.concat(quake(f"x{day}", -1500 * day, mag=3.6) for day in range(2, 200)).assign(cdi=9.0, felt=10)
    # The invented posts have no words for the paper's method to read.
    monkeypatch.setattr(baselines, "_by_the_paper", lambda _, tested, __: pd.DataFrame({"cdi": np.nan}, tested.index))
    trial = evaluation.by_folds(pd.concat([catalogue(700), sequence, quakes]), heard, starter())
    errors = {method: scores["cdi_mae"].value for method, scores in trial.methods.items() if scores}

    assert errors["default"] < errors["prior alone"] - 0.4 < 2
    assert trial.minutes[0].value == errors["prior alone"]
    assert trial.minutes[30].value == errors["default"]
    assert trial.gain.low > 0
