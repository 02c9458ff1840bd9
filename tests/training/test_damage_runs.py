import pytest
from django.core.management import call_command

from annotation.consensus import rule
from annotation.models import Annotator, Item
from annotation.snapshots import read_snapshot, take_snapshot
from modeling.errors import UserError
from quakeapp.registry.models import ModelVersion
from quakeapp.training.comparison import compare
from quakeapp.training.comparison.damage import held_out
from quakeapp.training.models import Run, Schedule
from quakeapp.training.promotion import promote
from quakeapp.training.readiness import for_damage
from quakeapp.training.schedules import answers
from quakeapp.training.tasks import look_after
from tests.annotation.helpers import make_campaign, record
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
    add_labels(corpus[40:].assign(event="2014 Napa earthquake"), "Known to the shipped model", evaluation_percent=100)
    assert len(held_out(active())) == 40

    corpus[10:].to_csv(tmp_path / "corpus.csv")
    call_command("train_damage", "--corpus", tmp_path / "corpus.csv")
    version = ModelVersion.objects.latest("pk")
    assert len(held_out(version, active())) == 10
    with pytest.raises(UserError, match="Not tested"):
        promote(version, "ada")


def test_a_post_that_is_ruled_out_is_left_out_of_the_test():
    campaign = add_labels(valley(40), evaluation_percent=100)
    rule(campaign.items.first(), Annotator.objects.create(name="ada"), "")
    assert compare(active()).held_out == answers(Schedule(model="damage")) == 39


def test_a_majority_counts_before_the_last_vote_as_it_does_in_training():
    texts = valley(5)["text"]
    make_campaign([record(text, ["damage"] * 2, is_evaluation=n < 2) for n, text in enumerate(texts)])
    counts = for_damage().counts
    assert [counts["To learn from: damage"], counts["To test on"]] == [*map(len, read_snapshot(take_snapshot()))]
    assert (counts["To test on"], answers(Schedule(model="damage"))) == (2, 5)


def test_a_correction_in_another_campaign_reaches_the_test_and_not_the_training():
    add_labels(valley(3).assign(label="damage"), evaluation_percent=100)
    add_labels(valley(3).assign(label="no_damage"), "Corrections", evaluation_percent=0)
    assert held_out()["label"].tolist() == ["no_damage"] * 3
    assert for_damage().counts["To learn from: no damage"] == 0


def test_a_text_that_was_seen_under_one_event_is_no_test_under_another():
    add_labels(valley(3).assign(event="2014 Napa earthquake"), evaluation_percent=100)
    add_labels(valley(3), "Again", evaluation_percent=0)
    assert (len(held_out()), len(held_out(active()))) == (3, 0)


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
