import io
from datetime import timedelta

import pandas as pd
import pytest
from django.core.management import call_command

from benchmarks.detection import events, read_coverage, read_quakes
from modeling.geo.distance import haversine
from quakeapp.assessment.detecting import follow_changes
from quakeapp.assessment.enrichment import enrich_next
from quakeapp.assessment.models import Detection
from quakeapp.assessment.queueing import follow_changes as queue_posts
from quakeapp.changes.models import Change, Kind
from tests.factories import ORIGIN, add_posts, add_quake, at, post_record

pytestmark = pytest.mark.django_db


def cries(count=20, start=0.5, apart=1, **fields):
    """From that minute on, so many seconds apart."""
    plain = ({"author": f"{start} {number}", "text": "Earthquake!"} for number in range(count))
    return [post_record(start + number * apart / 60, **cry | fields) for number, cry in enumerate(plain)]


def detect(posts, **options):
    add_posts(posts, **options)
    follow_changes()
    return list(Detection.objects.order_by("detected_at"))


def test_a_burst_is_an_unconfirmed_event_until_its_quake_arrives():
    [found] = detect(cries(text="Earthquake in Petaluma!", author="")[:1] + cries(start=0.52), mode="live")
    assert (found.started_at, found.posts, found.mode, found.quake) == (at(0.5), 21, "live", None)
    assert found.detected_at - ORIGIN < timedelta(seconds=35)
    assert haversine(found.lat, found.lon, 38.44, -122.71) < found.radius_km

    add_quake(id="far", lat=35.7, lon=139.7, mag=6)
    follow_changes()
    assert Detection.objects.unconfirmed().count() == 1
    quake = add_quake()
    follow_changes()
    assert Detection.objects.get().quake == quake
    assert list(Change.objects.filter(kind=Kind.DETECTED).values_list("ids", flat=True)) == [[found.pk]] * 2

    add_quake(status="deleted")
    follow_changes()
    assert Detection.objects.get().quake is None


def test_the_area_comes_from_profiles_once_they_are_read(starters):
    [found] = detect(cries(author_location="Lima, Perú"))
    assert (found.lat, found.place) == (None, "")
    queue_posts()
    enrich_next()
    follow_changes()
    assert Detection.objects.get().place == "Lima, Peru"


def test_geotags_tell_which_namesake_is_meant():
    [found] = detect(cries(1, lat=38.2, lon=-122.6) + cries(start=0.52, text="Quake in Santa Rosa"))
    assert found.place == "Santa Rosa, United States"


def test_posts_that_arrive_one_by_one_raise_the_same_alarm_and_go_on_being_counted():
    for cry in cries(8):
        found = detect([cry])
    assert [(each.detected_at, each.posts) for each in found] == [(at(34 / 60), 8)]


def test_posts_that_arrive_out_of_order_move_the_alarm_back():
    detect(cries(start=1))
    assert [found.started_at for found in detect(cries())] == [at(0.5)]


def test_a_long_aftermath_is_one_event_and_a_new_shock_another():
    aftermath = cries(600, apart=2)
    assert len(detect(aftermath)) == 1
    assert len(detect(cries(100, start=12, apart=0.2))) == 2


def test_a_new_shock_shows_in_a_sample_of_a_loud_stream():
    assert detect(cries(3000, start=0, apart=0.1), listening=(0, 10)) == []
    assert detect(cries(20, start=5, apart=0.1), listening=None) == []
    assert len(detect(cries(800, start=5.04, apart=0.01), listening=None)) == 1


@pytest.mark.parametrize(
    "fields",
    [
        {"author": "one person"},
        {"text": "Earthquake https://example.org/news"},
        {"text": "M4.2 earthquake"},
        {"text": "Earthquake at 10:00:15"},
        {"text": "This new song is an earthquake"},
        {"repost_of": "1"},
        {"text": "Goal!"},
    ],
)
def test_news_bots_and_copies_raise_no_alarm(fields):
    assert detect(cries(**fields)) == []


def test_switching_on_a_busy_source_raises_no_alarm():
    detect([], source="quiet")
    assert detect(cries(200), source="busy", listening=(0.5, 10)) == []


def test_coverage_that_is_recorded_after_the_posts_counts():
    assert detect(cries(), listening=None) == []
    assert len(detect([])) == 1


def test_a_round_with_nothing_new_is_two_queries(django_assert_num_queries):
    detect(cries())
    with django_assert_num_queries(2):
        follow_changes()


def test_the_peru_stream_is_one_event(shared_data):
    stream = shared_data / "streams/twittermoto_2019"
    call_command("import_posts", stream / "posts.csv.gz", coverage=stream / "coverage.csv", stdout=io.StringIO())
    origin = pd.Timestamp("2019-05-26 07:41:15Z")
    quake = add_quake(time=origin.to_pydatetime(), lat=-5.81, lon=-75.27, depth=123, mag=8)
    follow_changes()
    found = Detection.objects.get()
    assert found.quake == quake and found.detected_at - origin < timedelta(seconds=150)


def test_real_quakes_are_detected_in_time_and_quiet_windows_stay_quiet(shared_data):
    quakes, streams = read_quakes(shared_data), shared_data / "streams"
    found = pd.DataFrame(
        [*events(streams / "es_2016_windows", quakes), *events(streams / "napa_2014_geotagged", quakes)]
    )
    seconds = found.set_index("quake")["seconds"]
    assert seconds["nc72282711"] <= 60
    assert seconds[["us200063cy", "us100062hd", "us20006hi2"]].max() <= 120
    windows = read_coverage(streams / "es_2016_windows")
    quiet = windows[windows["end"] - windows["start"] <= timedelta(minutes=5)]
    assert len(quiet) == 54
    assert not any(found["detected_at"].between(start, end).any() for start, end in quiet.itertuples(index=False))
