import csv
import io
from datetime import timedelta

import pandas as pd
import pytest
from django.core.management import call_command

from quakeapp.assessment import enrichment, predicting
from quakeapp.assessment.assessing import assess_next
from quakeapp.assessment.backlog import Backlog
from quakeapp.assessment.catching_up import catch_up
from quakeapp.assessment.frames import load_stream
from quakeapp.assessment.history import History
from quakeapp.assessment.models import Assessment, Features, PendingBatch, PendingQuake
from quakeapp.assessment.queueing import follow_changes, queue_quakes
from quakeapp.assessment.recent import RecentPosts, compact
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Description, Post, Score, Source
from quakeapp.posts.store import store_posts
from quakeapp.quakes.models import Quake
from quakeapp.quakes.store import store_quakes
from quakeapp.registry.models import ModelVersion
from tests.factories import ORIGIN, add_posts, add_quake, at, post_record, quake_record, witnesses

pytestmark = pytest.mark.usefixtures("starters")


def latest(code="nc1"):
    return Assessment.objects.current().get(quake__code=code)


def export(table):
    output = io.StringIO()
    call_command(f"export_{table}", stdout=output)
    return list(csv.DictReader(io.StringIO(output.getvalue())))


def test_a_quake_outside_all_coverage_rests_on_seismic_data_and_has_no_features():
    quake = add_quake()
    add_posts([post_record(-600)], listening=(-700, -500))
    catch_up()
    assessment = latest()
    assert (assessment.basis, assessment.cdi, assessment.cdi_from_posts) == ("seismic", assessment.cdi_seismic, None)
    assert assessment.cdi_low < assessment.cdi < assessment.cdi_high
    assert (assessment.revision, assessment.mode, assessment.in_sample) == (quake.revisions.get(), "backfill", False)
    assert assessment.model == ModelVersion.objects.active("intensity")
    assert export("features") == [{"id": "nc1", **dict.fromkeys(Features.NAMES, "")}]


def test_posts_update_the_prediction_and_the_earlier_one_is_kept():
    quake = add_quake(mag=4.0)
    catch_up()
    add_posts(witnesses(200))
    catch_up()
    first, second = quake.assessments.order_by("pk")
    assert (first.basis, first.is_latest) == ("seismic", False)
    assert (second.basis, second.posts, second.cdi_seismic) == ("seismic+posts", 200, first.cdi)
    assert second.cdi > first.cdi
    features = export("features")[0]
    assert float(features["f8"]) == 200 / 20  # Posts per minute of an M4's window.
    assert features["f28"] != "" and quake.features.proto_words.group == "CNA"


def test_assessing_again_issues_nothing_new():
    add_quake()
    add_posts(witnesses(20))
    catch_up()
    add_posts([], listening=(-900, -800))
    assert catch_up() == {"posts": 0, "quakes": 1}
    assert Assessment.objects.count() == 1


def test_a_revised_magnitude_is_assessed_again_and_usgs_intensity_is_not():
    add_quake(mag=4.0)
    catch_up()
    add_quake(mag=4.0, has_intensity=True, cdi=8.0, felt=900)
    assert catch_up()["quakes"] == 0
    before = latest()
    add_quake(mag=6.0)
    catch_up()
    assert latest().cdi > before.cdi and latest().revision.mag == 6.0


def test_a_deleted_quake_loses_its_prediction_but_not_its_record():
    add_quake()
    catch_up()
    add_quake(status="deleted")
    catch_up()
    assert Assessment.objects.get().is_latest is False
    assert export("assessments") == []


def test_a_replay_is_assessed_by_the_archives_clock_and_sees_no_later_post():
    add_posts(witnesses(60, minutes=6))
    catch_up()
    store_quakes([quake_record()], "replay", at(3))
    catch_up()
    assert (latest().mode, latest().as_of, latest().posts) == ("replay", at(3), 30)


def test_a_replay_does_not_turn_back_quakes_that_were_assessed_later():
    add_quake()
    add_posts(witnesses(20))
    catch_up()
    add_posts([post_record(-100)], listening=None, mode="replay", now=at(-100))
    catch_up()
    assert (latest().basis, latest().mode) == ("seismic+posts", "backfill") and Features.objects.exists()


def test_posts_that_wait_to_be_scored_do_not_pass_for_silence():
    add_quake()
    add_posts([post_record(-1), *witnesses(50), post_record(60)])
    follow_changes()
    assess_next()
    assert latest().basis == "seismic" and not Features.objects.exists()


def test_an_open_window_has_features_although_coverage_trails_the_clock(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: at(2) + timedelta(seconds=20))
    store_quakes([quake_record()], "live", at(1))
    source = Source.objects.create(name="feed")
    store_posts(source, witnesses(10, minutes=2), "live", at(2))
    source.cover(at(-120), at(2), "live")
    catch_up()
    assert Features.objects.get().by_name()["f8"] == 10 / 2


def test_live_quakes_go_before_a_backfill():
    add_quake(id="live", mode="live")
    add_quake(id="old", time=ORIGIN - timedelta(days=9))
    follow_changes()
    assess_next()
    assert Assessment.objects.get().quake.code == "live"


def report_live(code, minutes, **fields):
    store_quakes([quake_record(id=code, time=at(minutes), **fields)], "live", at(minutes))


def assessed_next():
    follow_changes()
    waiting = set(PendingQuake.objects.values_list("quake__code", flat=True))
    assess_next()
    return waiting - set(PendingQuake.objects.values_list("quake__code", flat=True))


def test_a_crowd_of_later_quakes_does_not_starve_the_first(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: at(20))
    for number in range(13):
        report_live(f"q{number}", number)
    add_posts(witnesses(5))
    catch_up()
    served = set()
    for second in range(2):
        queue_quakes(Quake.objects.all(), "live", at(19) + timedelta(seconds=second))
        served |= assessed_next()
    assert len(served) == 13


def test_in_a_surge_new_quakes_go_first_and_bystanders_wait(monkeypatch):
    monkeypatch.setattr("quakeapp.assessment.urgency.SURGE", 50)
    monkeypatch.setattr("django.utils.timezone.now", lambda: at(20))
    report_live("main", 0, mag=6)
    report_live("alaska", 1, mag=2.6, lat=61.2, lon=-149.9)
    add_posts(witnesses(100), now=at(20))
    catch_up()
    queue_quakes(Quake.objects.all(), "live", at(20))
    report_live("new", 19)
    assert [assessed_next() for _ in range(3)] == [{"new"}, {"main"}, set()]
    monkeypatch.setattr("django.utils.timezone.now", lambda: at(21))
    assert assessed_next() == {"alaska"}


def test_the_newest_live_posts_are_scored_first():
    for minute in (1, 2):
        add_posts([post_record(minute)], listening=None, mode="live")
    follow_changes()
    enrichment.enrich_next()
    assert Score.objects.get().post.created_at == at(2)


def test_a_period_limits_which_quakes_are_assessed():
    add_quake(id="inside")
    add_quake(id="outside", time=at(-600))
    catch_up(since=at(-1), until=at(1))
    assert [row["id"] for row in export("assessments")] == ["inside"]


def test_a_post_without_text_is_described_but_not_scored():
    add_posts([post_record(id="1", text=""), post_record(id="2", author_location="Lima, Perú")])
    catch_up()
    assert list(Description.objects.order_by("has_text").values_list("has_text", "home_country")) == [
        (False, ""),
        (True, "PE"),
    ]
    assert Score.objects.get().post.external_id == "2"


def test_a_post_that_makes_its_task_fail_is_set_aside_without_its_batch(monkeypatch):
    describe = enrichment.describe
    with monkeypatch.context() as patch:
        patch.setattr(enrichment, "describe", lambda texts, *rest: 1 / 0 if "bad" in texts else describe(texts, *rest))
        add_posts([*witnesses(6), post_record(text="bad")])
        catch_up()
    assert Score.objects.count() == 6
    assert "ZeroDivisionError" in PendingBatch.objects.get().error
    assert Backlog.measure().set_aside == 1
    catch_up()
    assert Score.objects.count() == 7


def test_a_quake_that_makes_its_task_fail_is_set_aside_without_its_batch(monkeypatch):
    monkeypatch.setattr(
        "quakeapp.assessment.assessing.predict",
        lambda quakes, *rest: 1 / 0 if "bad" in quakes.index else predicting.predict(quakes, *rest),
    )
    for code in ("first", "bad", "last"):
        add_quake(id=code)
    catch_up()
    assert PendingQuake.objects.get().quake.code == "bad"
    assert Assessment.objects.count() == 2


def test_a_damaged_copy_of_a_model_is_written_again():
    version = ModelVersion.objects.active("intensity")
    card = version.folder() / "card.json"
    whole = card.read_bytes()
    card.write_bytes(whole[:20])
    assert (version.folder() / "card.json").read_bytes() == whole


def test_exports_have_the_promised_columns_and_run_no_formula():
    add_quake(place="=HYPERLINK(1)", has_intensity=True, cdi=5.5, felt=3, mmi=0.0)
    catch_up()
    (row,) = export("assessments")
    promised = "id,time,mag,posts,basis,cdi_predicted,cdi_low,cdi_high,p_felt,p_strong,mmi_predicted,cdi_from_posts"
    assert list(row)[:14] == [*promised.split(","), "cdi_usgs", "mmi_usgs"]
    assert (row["time"], row["cdi_usgs"], row["mmi_usgs"]) == ("2026-03-01T10:00:00.000Z", "5.5", "")
    assert row["place"] == "'=HYPERLINK(1)"


@pytest.mark.parametrize("count", [1, 40])
def test_a_batch_of_quakes_takes_the_same_number_of_queries(count, django_assert_max_num_queries):
    add_quake(id="warm-up")
    add_posts(witnesses(20))
    catch_up()
    store_quakes([quake_record(id=f"nc{number}", time=at(number)) for number in range(count)], "backfill", at(99))
    follow_changes()
    with django_assert_max_num_queries(32):
        assert assess_next() >= count


def test_a_workers_copy_of_recent_posts_follows_additions_and_erasures():
    recent, spans = RecentPosts(), pd.DataFrame({"start": [at(-60)], "end": [at(30)]})
    steps = [
        lambda: add_posts(witnesses(5)),
        lambda: add_posts([post_record(-3), post_record(20)]),
        lambda: add_posts(witnesses(5)[:2], source="second"),
        lambda: erase(Post.objects.filter(author="witness1"), at(9)),
    ]
    for minute, step in zip((6, 7, 8, 25), steps, strict=True):
        step()
        catch_up()
        copy = recent.within(spans, at(minute)).reset_index(drop=True)
        stored = compact(load_stream(spans, now=at(minute)).posts)
        pd.testing.assert_frame_equal(copy, stored, check_like=True, check_categorical=False)
    assert len(copy) == 7


def test_a_workers_copy_of_earlier_days_follows_additions_and_erasures():
    history, spans = History(), pd.DataFrame({"start": [at(-60), at(0)], "end": [at(-41), at(29)]})
    steps = [
        lambda: add_posts(witnesses(5)),
        lambda: add_posts([post_record(-50), post_record(-35), post_record(10), post_record(20)]),
        lambda: add_posts(witnesses(5)[:2], source="second"),
        lambda: erase(Post.objects.filter(author="witness1"), at(9)),
    ]
    for step in steps:
        step()
        catch_up()
        assert history.within(spans).to_numpy().tolist() == load_stream(None, spans).history.to_numpy().tolist()
    assert len(history.within(spans)) == 8
