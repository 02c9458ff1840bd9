import pytest
from django.core.cache import cache
from django.utils import timezone

from modeling.damage import SHIPPED
from modeling.damage.training import train_default
from quakeapp.assessment import degradation
from quakeapp.assessment.enrichment import enrich_next
from quakeapp.assessment.queueing import follow_changes
from quakeapp.assessment.scoring import revisit_next
from quakeapp.assessment.vectors import stored_vectors
from quakeapp.changes.models import Change, Kind
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Post, Score, TextVector
from quakeapp.registry.models import ModelVersion
from tests.factories import add_posts, post_record

TEXTS = ["A wall collapsed on a car after the quake", "A wall collapsed on a car after the quake?!", "nice pizza lol"]


@pytest.fixture(autouse=True)
def starter(db):
    cache.clear()
    ModelVersion.objects.register(SHIPPED).activate()
    yield
    cache.clear()


def arrive(texts, mode="backfill"):
    add_posts([post_record(text=text) for text in texts], mode=mode)
    follow_changes()
    while enrich_next():
        pass


def stored(field):
    return list(Score.objects.order_by("post__text").values_list(field, flat=True))


def test_the_pipeline_settles_on_the_classifiers_final_scores(shipped):
    arrive(TEXTS)
    assert stored("revisit") == [True, True, False]
    assert revisit_next()
    assert not revisit_next()
    assert stored("p_damage") == pytest.approx(shipped.final_scores(TEXTS)["p_damage"].tolist(), abs=1e-5)
    assert TextVector.objects.count() == 2


@pytest.mark.parametrize("mode", ["live", "backfill", "replay"])
def test_a_revisit_is_announced_in_the_mode_that_the_post_came_in(mode):
    arrive(TEXTS, mode)
    revisit_next()
    change = Change.objects.latest("pk")
    assert (change.kind, change.mode, len(change.ids)) == (Kind.SCORED, mode, 2)


def test_a_post_that_is_erased_while_the_encoder_reads_it_leaves_nothing(monkeypatch):
    def erase_meanwhile(texts, pretrained):
        erase(Post.objects.filter(text=TEXTS[0]), timezone.now())
        return stored_vectors(texts, pretrained)

    monkeypatch.setattr("quakeapp.assessment.scoring.stored_vectors", erase_meanwhile)
    arrive([TEXTS[0], "Two people injured by falling bricks"])
    revisit_next()
    assert stored("revisit") == [False]
    assert TextVector.objects.get().fingerprint == Score.objects.get().post.description.fingerprint


def test_a_new_model_rescores_old_posts_only_after_the_new_ones(corpus, shipped, tmp_path):
    arrive(TEXTS, "live")
    train_default(corpus, shipped.pretrained).save(tmp_path)
    version = ModelVersion.objects.register(tmp_path)
    version.activate()
    arrive(["Two people injured by falling bricks"], "live")

    revisit_next()
    assert list(Score.objects.filter(model=version).values_list("revisit", flat=True)) == [False]
    revisit_next()
    assert set(stored("model")) == {version.pk}
    assert Change.objects.latest("pk").mode == "backfill"


def test_without_the_encoder_posts_keep_their_first_scores_until_it_is_back(no_encoder, monkeypatch):
    arrive(TEXTS)
    assert not revisit_next()
    assert "could not be downloaded" in degradation.degraded_because()
    assert stored("revisit") == [True, True, False]

    monkeypatch.undo()
    cache.delete(degradation.PAUSE)
    assert revisit_next()
    assert degradation.degraded_because() == ""
