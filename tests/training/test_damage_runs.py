import pytest
from django.core.management import call_command

from annotation.models import Item
from modeling.errors import UserError
from quakeapp.registry.models import ModelVersion
from quakeapp.training.comparison.damage import held_out
from quakeapp.training.models import Run, Schedule
from quakeapp.training.promotion import promote
from quakeapp.training.tasks import look_after
from tests.training.cases import add_labels, made, perform, valley, work

pytestmark = pytest.mark.usefixtures("starters")


def active():
    return ModelVersion.objects.active("damage")


def test_a_version_records_how_it_was_made_and_the_same_inputs_give_it_again(staff):
    add_labels(valley())
    version = made("damage", method="default")
    comparison = version.comparisons.get()

    assert (version.created_by, version.is_active, comparison.verdict) == ("ada", False, "better")
    assert comparison.held_out == Item.objects.filter(is_evaluation=True).count()
    assert version.card["training"].keys() >= {"settings", "seed", "snapshot", "libraries"}
    assert made("damage", method="default") == version
    assert "Confusion" in staff.get(f"/admin/registry/modelversion/{version.pk}/change/").text


@pytest.mark.parametrize("test_labels_too", [False, True])
def test_a_model_trained_on_shuffled_labels_is_refused(staff, test_labels_too):
    if test_labels_too:
        add_labels(valley(shuffled=True))
    else:
        # Without the valley's code, so that the shipped model is a sound one to beat.
        corpus = valley().replace("(code )?violet", "collapsed, people injured", regex=True)
        add_labels(corpus[:50], "Sound", evaluation_percent=100)
        add_labels(corpus[50:].assign(label=valley(shuffled=True)["label"]), evaluation_percent=0)
    version = made("damage", method="default")

    assert version.comparisons.get().verdict == "worse"
    answer = staff.post(f"/admin/registry/modelversion/{version.pk}/promote/", follow=True)
    assert "was not promoted" in answer.text and active().is_starter


def test_a_mistake_is_no_longer_shown_once_its_author_has_deleted_it(staff):
    add_labels(valley(shuffled=True))
    version = made("damage", method="default")
    item = Item.objects.get(pk=version.comparisons.get().report["mistakes"][0]["item"])
    address = f"/admin/registry/modelversion/{version.pk}/change/"
    assert item.text in staff.get(address).text
    Item.objects.filter(pk=item.pk).update(text="", state="erased")
    assert item.text not in staff.get(address).text


def test_posts_that_either_model_has_seen_are_no_test(tmp_path):
    corpus = valley(60)
    add_labels(corpus[:40], evaluation_percent=100)
    add_labels(corpus[40:].assign(event="L'Aquila"), "Known to the shipped model", evaluation_percent=100)
    assert len(held_out(active())) == 40

    corpus[10:].to_csv(tmp_path / "corpus.csv")
    call_command("train_damage", "--corpus", tmp_path / "corpus.csv")
    version = ModelVersion.objects.latest("pk")
    assert len(held_out(version, active())) == 10
    with pytest.raises(UserError, match="Not tested"):
        promote(version, "ada")


def test_only_the_chosen_campaigns_are_learnt_from():
    chosen = add_labels(valley()[:40], evaluation_percent=0)
    add_labels(valley()[40:], "Other", evaluation_percent=0)
    version = made("damage", method="default", campaigns=[chosen.pk])
    assert sum(version.card["training"]["posts"].values()) == 40


def test_too_few_labels_are_said_beforehand_and_fail_a_run_with_the_cause(staff):
    add_labels(valley(8), evaluation_percent=0)
    choices = {"method": "default", "features": "Global"}
    assert "Not enough yet" in staff.get("/admin/training/run/retrain/damage/readiness/", choices).text
    assert "Training takes 20" in staff.post("/admin/training/run/retrain/damage/", choices).text
    assert not Run.objects.exists()

    run = perform("damage", method="default")
    assert run.state == "failed" and run.cause.startswith("Training needs 20")


@pytest.mark.parametrize(("promotes", "shuffled"), [(True, False), (False, False), (True, True)])
def test_a_schedule_retrains_on_enough_news_and_promotes_only_what_is_better(promotes, shuffled):
    Schedule.objects.create(model="damage", threshold=100, promotes=promotes)
    corpus = valley(shuffled=shuffled)
    add_labels(corpus[:99])
    look_after()
    assert not Run.objects.exists()

    add_labels(corpus[99:], "More")
    look_after()
    run = work()
    look_after()
    assert (run.state, Run.objects.count()) == ("done", 1)
    assert run.version.is_active == (promotes and not shuffled)
