import csv
import io
import json
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from quakeapp.assessment.catching_up import catch_up
from quakeapp.places.boxes import Box
from quakeapp.quakes.models import Quake
from tests.factories import add_quake, at

pytestmark = pytest.mark.usefixtures("starters")


@pytest.fixture
def console(client, operator):
    client.force_login(operator)
    return client


@pytest.fixture
def quakes():
    add_quake(id="nc1", other_ids=("us9",), mag=6.2)
    add_quake(id="ak1", lat=51.5, lon=179.5, mag=4.0, place="Rat Islands", time=at(-3000))
    add_quake(id="ak2", lat=51.5, lon=-179.5, mag=3.0, place="=Andreanof", has_intensity=True, cdi=6.6, felt=4)
    add_quake(id="mx1", lat=18.0, lon=-102.0, mag=2.5, place="Michoacán", time=timezone.now() - timedelta(minutes=5))
    catch_up()


def codes(news):
    return {row[news["columns"].index("code")] for row in news["rows"]}


def test_the_map_and_both_exports_hold_exactly_the_filtered_quakes(console, quakes):
    for query, expected in {
        "": "nc1 ak1 ak2 mx1",
        "period=hour": "mx1",
        "minmagnitude=4": "nc1 ak1",
        "minintensity=6": "nc1 ak2",
        "region=alaska": "ak1 ak2",
        "box=-190,50,-179.8,55": "ak1",
        "q=MICHOACAN": "mx1",
        "q=us9": "nc1",
        "period=dates&start=2026-03-01&end=2026-03-01": "nc1 ak2",
    }.items():
        table = csv.DictReader(io.StringIO(console.get(f"/map/quakes.csv?{query}").getvalue().decode()))
        collection = json.loads(console.get(f"/map/quakes.geojson?{query}").getvalue())
        assert codes(console.get(f"/map/quakes/?{query}").json()) == set(expected.split()), query
        assert {row["id"] for row in table} == {each["id"] for each in collection["features"]} == set(expected.split())


@pytest.mark.parametrize(
    "query", ["minmagnitude=big", "box=1,2,3", "box=nan,0,1,1", "region=moon", "start=1/2/3/4", "q=%00"]
)
def test_a_bad_filter_is_refused_and_not_ignored(console, query):
    assert console.get(f"/map/quakes/?{query}").status_code == 400


def test_an_update_brings_only_what_changed_and_names_what_has_gone(console, quakes, monkeypatch):
    monkeypatch.setattr("quakeapp.console.overview.SHARED_SECONDS", 1e-6)
    position = console.get("/map/quakes/").json()["position"]
    assert console.get(f"/map/quakes/?after={position}").json()["rows"] == []
    revised, deleted = add_quake(id="nc1", mag=6.4), add_quake(id="ak1", status="deleted")
    news = console.get(f"/map/quakes/?after={position}").json()
    assert (codes(news), set(news["changed"])) == ({"nc1"}, {revised.pk, deleted.pk})


def test_consoles_that_ask_at_once_share_one_answer(console, quakes, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr("quakeapp.console.overview.time.monotonic", lambda: 1.0)
    first = console.get("/map/quakes/?after=0&minmagnitude=3").json()
    with django_assert_max_num_queries(4):  # Who asks, and whether they may.
        assert console.get("/map/quakes/?after=0&minmagnitude=3").json() == first
    assert first["rows"] and not console.get("/map/quakes/?after=0&minmagnitude=9.9").json()["rows"]


def test_a_full_map_keeps_the_newest_and_the_strongest(console, quakes, monkeypatch, django_assert_max_num_queries):
    monkeypatch.setattr("quakeapp.console.overview.MOST_QUAKES", 2)
    with django_assert_max_num_queries(16):
        news = console.get("/map/quakes/").json()
    assert (codes(news), news["total"]) == ({"mx1", "nc1"}, 4)


def test_only_live_strong_quakes_near_the_home_area_are_announced(console):
    now = timezone.now()
    add_quake(id="here", place="Here", mag=6.8, time=now, mode="live")
    add_quake(id="far", place="Far", lat=42.35, lon=13.4, mag=6.8, time=now, mode="live")
    add_quake(id="weak", place="Weak", mag=2.4, time=now, mode="live")
    add_quake(id="old", place="Old", mag=6.8, time=now - timedelta(days=9), mode="live")
    add_quake(id="imported", place="Imported", mag=6.8, time=now)
    catch_up()

    def announced():
        banner = console.get("/banner/").text
        return {quake.code for quake in Quake.objects.all() if quake.get_absolute_url() in banner}

    assert announced() == {"here", "far"}
    console.post("/map/home/", {"box": "-126,32,-114,42"})
    assert announced() == {"here"}


def test_an_annotator_is_kept_from_the_classifiers_guesses(client, annotator):
    client.force_login(annotator)
    assert client.get("/").url == "/annotate/"
    assert client.get("/posts/").status_code == client.get(add_quake().get_absolute_url()).status_code == 403


class TestBoxes(TestCase):
    @given(st.integers(-720, 720), st.integers(0, 400), st.integers(-180, 179))
    def test_a_box_on_any_copy_of_the_world_holds_the_same_quakes(self, west, width, lon):
        add_quake(lon=lon + 0.5)
        is_held = Quake.objects.filter(Box(west, -90, west + width, 90).holds()).exists()
        assert is_held == ((lon + 0.5 - west) % 360 <= width)
