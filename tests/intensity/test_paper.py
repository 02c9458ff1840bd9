from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from modeling.cards import STARTER
from modeling.errors import TooLittleDataError, UserError
from modeling.intensity import features, figures, paper, regression
from modeling.intensity.paper import PRESETS, PaperModel
from modeling.intensity.protowords import ProtoWords
from tests.intensity.paper_cases import DAY, LIMA, quakes, season, stream


@pytest.fixture(scope="module")
def training():
    return season()


@pytest.fixture(scope="module")
def model(training):
    return paper.train(*training, PRESETS["cna"])


@pytest.fixture(scope="module")
def unseen(model):
    later, heard = season(20, seed=1)
    return features.compute(later, heard, model.proto_words), later["cdi"]


@pytest.mark.parametrize(
    ("quake", "kept"),
    [
        ({}, True),
        ({"depth": np.nan}, True),
        ({"depth": 51}, False),
        ({"depth": 51, "mag": 6}, True),
        ({"lon": -123.3}, True),
        ({"lon": -125}, False),
        ({"lon": -125, "mag": 6}, True),
        ({"mag": 1.9}, False),
        ({"cdi": 1, "felt": 0}, False),
        ({"at": DAY}, False),
        (LIMA, False),
    ],
)
def test_the_training_filter(quake, kept):
    assert len(paper.training_quakes(quakes({"cdi": 3} | quake), stream().coverage, PRESETS["cna"])) == kept


def test_it_predicts_quakes_that_it_has_not_seen(model, unseen):
    table, cdi = unseen
    predicted = model.predict(table)
    assert (predicted["value"] - cdi).abs().mean() < 0.4
    assert predicted["extrapolated"].mean() < 0.2


def test_it_records_its_words_its_quakes_and_what_it_dropped(model, training):
    assert model.proto_words["CNA"].strong[0] == "collapsed"
    assert model.trained_on == training[0].index.tolist()
    assert (model.dropped["f19"], model.dropped["f45"]) == ("constant", "aliased")


def test_the_final_fit_agrees_with_the_search_and_with_its_own_predictions(model, training):
    step = model.trace.loc[model.statistics["step"]]
    assert [model.statistics[name] for name in ("r2", "adjusted_r2", "p")] == pytest.approx(
        step[["r2", "adjusted_r2", "p"]].tolist()
    )
    table = features.compute(*training, model.proto_words)
    assert model.regression.predict(table) == pytest.approx(model.rows["fitted"].to_numpy())


def test_the_presets_choose_their_rows_and_target(training):
    felt, mmi = (paper.train(*training, PRESETS[name]).rows["observed"] for name in ("cna-felt", "mmi"))
    assert felt.tolist() == [cdi for cdi in training[0]["cdi"] if cdi >= 2]
    assert mmi.tolist() == training[0]["mmi"].tolist()


def test_far_outside_its_range_a_prediction_stays_on_the_scale_and_is_flagged(model, unseen):
    predicted = model.predict(unseen[0] * 1000)
    assert predicted["value"].between(1, 10).all()
    assert predicted["extrapolated"].all()


def test_a_far_feature_is_held_a_quarter_of_its_range_out():
    fitted, *_ = regression.fit(pd.DataFrame({"f1": [0, 2, 2, 4]}), pd.Series([1, 3.1, 2.9, 5]), [("f1",)])
    table = pd.DataFrame({"f1": [-9, 4.5, 900, np.nan]})
    assert fitted.predict(table) == pytest.approx([0, 5.5, 6, 3])
    assert fitted.is_far(table).tolist() == [True, False, True, False]


def test_a_quake_without_coverage_gets_no_prediction(model, unseen):
    predicted = model.predict(unseen[0] * np.nan)
    assert predicted["value"].isna().all()
    assert not predicted["extrapolated"].any()


def test_undefined_features_take_the_training_median():
    table = regression.impute(pd.DataFrame({"f1": [1, 2, np.nan, 9], "f2": np.nan}))
    assert table.to_dict("list") == {"f1": [1, 2, 2, 9], "f2": [0] * 4}
    fitted, *_ = regression.fit(table, pd.Series([2, 4.1, 3.9, 18]), [("f1",)])
    assert fitted.predict(pd.DataFrame({"f1": [np.nan]})) == pytest.approx([4])


def test_a_step_can_be_chosen_by_eye(model, training):
    assert paper.train(*training, replace(PRESETS["cna"], step=0)).statistics["p"] == model.trace.at[0, "p"]
    with pytest.raises(UserError, match="no model at step 999"):
        paper.train(*training, replace(PRESETS["cna"], step=999))


def test_too_few_quakes_are_refused(training):
    with pytest.raises(TooLittleDataError, match="Only 20 quakes"):
        paper.train(training[0][:20], training[1], PRESETS["cna"])


def test_it_survives_being_saved(model, unseen, tmp_path):
    model.save(tmp_path)
    loaded = PaperModel.load(tmp_path)
    assert (loaded.settings, loaded.proto_words) == (model.settings, model.proto_words)
    pd.testing.assert_frame_equal(loaded.predict(unseen[0]), model.predict(unseen[0]))


def test_another_kind_of_model_is_refused(tmp_path):
    ProtoWords("CSA", [], []).save(tmp_path)
    with pytest.raises(UserError, match="is for protowords"):
        PaperModel.load(tmp_path)


def test_an_interaction_gives_half_its_weight_to_each_class(model):
    coefficients = pd.DataFrame({"standardised": [9, 0.4, -0.2, -0.4]}, ["intercept", "f1", "f22", "f1:f22"])
    fitted = replace(model.regression, terms=[("f1",), ("f22",), ("f1", "f22")], coefficients=coefficients)
    shares = figures.class_shares(replace(model, regression=fitted)).sum(axis=1)
    assert shares.to_dict() == pytest.approx({"Profile": 0.6, "Tweet": 0, "Time": 0.4, "Linguistic": 0})


def test_the_starter_ships_with_the_words_that_it_was_fitted_with():
    starter = PaperModel.load(STARTER / "paper-csa")
    assert starter.proto_words == {"CSA": ProtoWords.load(STARTER / "protowords-csa")}
