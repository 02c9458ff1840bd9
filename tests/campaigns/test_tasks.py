from collections import Counter

import numpy as np
import pytest

import modeling.damage
from annotation.models import Campaign, Item, Vote
from modeling.damage.labels import LABELS, PROBABILITIES
from quakeapp.assessment.trained import active
from quakeapp.campaigns import posts, tasks
from quakeapp.campaigns.files import export_lines, import_file
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Post
from quakeapp.registry.models import ModelVersion
from tests.annotation.helpers import Labeller, make_campaign, record
from tests.factories import LATER, add_posts, post_record

pytestmark = pytest.mark.django_db


def test_an_authors_deletion_blanks_the_corpus_and_keeps_the_votes(tmp_path, annotator):
    add_posts([post_record(network="twitter", id="901", text="My roof is down"), post_record(id="7", text="Secret")])
    campaign = make_campaign(0)
    posts.add_posts(campaign, Post.objects.all(), "", None)
    Labeller(annotator, campaign).finish()
    (file := tmp_path / "a.csv").write_text("id,text\n901,My roof is down\n7,Another row seven\n")
    import_file(file, Counter(), pytest.fail)

    erase(Post.objects.all(), LATER)
    tasks.follow_changes()
    import_file(file, Counter(), pytest.fail)
    import_file(file, Counter(), pytest.fail, "A later campaign")
    assert set(Item.objects.values_list("text", flat=True)) == {"", "Another row seven"}
    assert Vote.objects.count() == 2
    assert "901" not in "".join(export_lines(Item.objects.all(), "csv", ids_only=True))


def test_a_copy_takes_the_place_of_a_deleted_original(annotator):
    add_posts([post_record(text="Roof down"), post_record(text="Roof down!")])
    campaign = make_campaign(0)
    posts.add_posts(campaign, Post.objects.all(), "", None)
    person = Labeller(annotator, campaign)
    (original,) = person.hand()
    erase(Post.objects.filter(text=original["text"]), LATER)
    tasks.follow_changes()
    assert person.post({"item": original["id"], "action": "damage"}).json()["refused"]
    assert person.texts() == [Post.objects.get(erased_at=None).text]


def test_what_the_active_classifier_is_least_sure_of_comes_first(annotator, monkeypatch):
    monkeypatch.setattr(tasks, "wake", lambda name: tasks.rank_items())
    ModelVersion.objects.register(modeling.damage.SHIPPED).activate()
    texts = ["200 dead as buildings collapse in earthquake", "Pizza tonight", "A crack, I think", "Pray for them", "Oh"]
    campaign = make_campaign([record(text) for text in texts], order="uncertainty", evaluation_percent=0)
    tasks.follow_changes()

    classifier = active("damage")
    scores = classifier.model.first_scores(texts, [""] * len(texts))[list(PROBABILITIES)].to_numpy()
    leads = np.diff(np.sort(scores))[:, -1]
    assert Labeller(annotator, campaign).finish() == [texts[n] for n in leads.argsort()]
    assert list(campaign.items.order_by("pk").values_list("guess", flat=True)) == [LABELS[n] for n in scores.argmax(1)]
    assert Campaign.objects.get().ranked_by == classifier.version.pk
