import pytest
from django.core.management import call_command

from modeling.intensity.default import IntensityModel
from modeling.intensity.paper import PaperModel
from quakeapp.assessment.catching_up import catch_up
from quakeapp.assessment.models import Assessment
from quakeapp.registry.models import ModelVersion
from quakeapp.training.comparison import compare
from quakeapp.training.intensity import TrainingData
from quakeapp.training.promotion import promote
from tests.training.cases import add_season, made, perform

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("starters")]

FORM = {"method": "paper", "target": "cdi", "group": "CNA", "criterion": "bic", "minutes_per_magnitude": 5}


def test_the_papers_model_is_tested_on_the_latest_quakes_and_another_step_can_be_taken(staff):
    add_season()
    told = staff.get("/admin/training/run/retrain/intensity/readiness/", FORM).context["data"]
    version = made("intensity", **FORM)
    model, comparison = PaperModel.load(version.folder()), version.comparisons.get()

    assert list(told.counts.values()) == [80, 20]
    assert model.trained_on == [f"q{number}" for number in range(80)]
    assert (comparison.verdict, comparison.held_out, comparison.incumbent) == ("better", 20, None)
    assert made("intensity", **FORM) == version

    address = f"/admin/registry/modelversion/{version.pk}/"
    assert "Predicted R²" in staff.get(f"{address}change/").text
    assert staff.get(f"{address}figures/fit.png").content.startswith(b"\x89PNG")
    other = PaperModel.load(made("step", version=version.pk, step=0).folder())
    assert (other.statistics["step"], other.trained_on) == (0, model.trained_on)
    assert other.statistics["p"] == model.trace["p"][0] != model.statistics["p"]
    assert "no model at step 999" in perform("step", version=version.pk, step=999).cause


def test_the_quakes_that_kept_words_were_learnt_from_are_no_test():
    add_season()
    call_command("train_intensity", "--method=paper", "--preset=cna", "--words-only", "--override=New words")
    version = made("intensity", **FORM, keep_words=True, until="2026-03-03")
    model = PaperModel.load(version.folder())

    assert len(model.trained_on) <= 80 < len(model.seen) == 100
    assert version.comparisons.get().verdict == "untested"


def test_a_shorter_window_is_served_as_it_was_trained():
    add_season()
    version = made("intensity", **FORM | {"minutes_per_magnitude": 3})
    promote(version, "ada")
    catch_up()

    model, data = PaperModel.load(version.folder()), TrainingData.stored()
    served = Assessment.objects.current().get(quake__code="q7")
    assert served.cdi_from_posts == pytest.approx(model.rows["fitted"][7], abs=0.01)
    assert data.within(until="2026-03-01").quakes.index[-1] == "q13"


def test_shuffled_intensities_give_no_model_that_may_be_promoted():
    add_season(shuffled=True)
    run = perform("intensity", **FORM)
    assert run.state == "failed" or run.version.comparisons.get().verdict == "worse"


def test_the_default_model_is_tested_on_quakes_that_neither_has_seen():
    add_season(60)
    shipped = ModelVersion.objects.active("intensity")
    version = made("intensity", method="default")
    comparison = version.comparisons.get()

    seen = IntensityModel.load(version.folder()).in_sample(f"q{number}" for number in range(60))
    assert seen[:40].any() and not seen[40:].any()
    assert (comparison.held_out, comparison.incumbent) == (20, shipped)
    assert compare(shipped).measures[0]["gain"] == 0
