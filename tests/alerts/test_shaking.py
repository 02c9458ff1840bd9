from unittest.mock import Mock

import pytest
from django.contrib.gis.geos import MultiPolygon, Polygon
from django.db import OperationalError

from quakeapp.alerts import following
from quakeapp.alerts.models import Alert, Delivery
from quakeapp.assessment.models import Assessment
from quakeapp.incidents.arranging import join
from quakeapp.incidents.models import Incident
from tests.alerts.scene import ago, catch_up, delete, make_channel, make_rule, predict, strike, topics
from tests.factories import add_quake
from tests.incidents.scene import AMATRICE, assess

pytestmark = pytest.mark.django_db


def box(*edges):
    return MultiPolygon(Polygon.from_bbox(edges), srid=4326)


def threads():
    return Alert.objects.values("thread").distinct().count()


@pytest.mark.parametrize(
    ("conditions", "pages"),
    [
        ({"least_intensity": 6}, True),
        ({"least_intensity": 7}, False),
        ({"least_p_strong": 0.4}, True),
        ({"least_p_strong": 0.41}, False),
        ({"least_intensity": 8, "least_p_strong": 0.3}, True),
        ({"trapped": True}, False),
        ({"least_intensity": 6, "is_enabled": False}, False),
    ],
)
def test_any_one_condition_pages(conditions, pages):
    make_rule(**conditions)
    strike(cdi=5.5, p_strong=0.4)
    assert topics() == ["shaking"] * pages


def test_an_intensity_that_nobody_is_there_to_feel_pages_nobody():
    make_rule(least_intensity=5)
    assess([add_quake(time=ago(5))], p_strong=0.01, cdi=6)
    Assessment.objects.update(p_felt=0.05)
    catch_up()
    assert topics() == []


@pytest.mark.parametrize(("lon", "pages"), [(175, True), (-175, True), (-169.7, True), (-169, False), (0, False)])
def test_an_area_and_its_margin_hold_across_the_antimeridian(lon, pages):
    make_rule(least_intensity=6, area=box(170, -25, 190, -10), margin_km=50)
    strike(lat=-18, lon=lon)
    assert topics() == ["shaking"] * pages


@pytest.mark.parametrize("mode", ["backfill", "replay"])
def test_only_live_news_pages(mode):
    make_rule(least_intensity=3)
    strike(mode=mode)
    assert topics() == []


def test_a_live_revision_of_an_old_quake_pages_nobody():
    make_rule(least_intensity=3)
    strike(time=ago(30 * 24 * 60))
    assert topics() == []


def test_a_prediction_that_wavers_pages_only_when_it_is_the_worst_yet():
    make_rule(least_intensity=6)
    quake = strike(cdi=6)
    for cdi in (6.2, 4, 6, 7, 6, 7):
        predict(quake, cdi)
    assert list(Alert.objects.order_by("pk").values_list("level", flat=True)) == [6, 7]
    assert Alert.objects.latest("pk").headline.startswith("Revised upwards. Very strong shaking (VII)")


def test_an_aftershock_pages_only_if_it_is_strong_itself_or_the_worst_yet():
    make_rule(least_intensity=3)
    strike(cdi=4, p_strong=0.11, mag=5.0)
    strike(cdi=4, p_strong=0.05, mag=4.5, time=ago(25))
    worse = strike(cdi=5, p_strong=0.2, mag=5.1, time=ago(20))
    main = strike(cdi=8, p_strong=0.99, mag=6.5, time=ago(15))
    strike(cdi=5, p_strong=0.2, mag=5.0, time=ago(10))
    strong = strike(cdi=6, p_strong=0.6, mag=5.6, time=ago(5))
    assert [alert.quake for alert in Alert.objects.order_by("pk")][1:] == [worse, main, strong]
    assert threads() == 1


def test_a_thread_does_not_wait_for_its_incident():
    make_rule(least_intensity=4)
    for code, cdi in (("main", 7), ("after", 4)):
        assess([add_quake(id=code, time=ago(10), mag=cdi)], 0.3, cdi)
        following.catch_up()
    assert not Incident.objects.exists()
    assert topics() == ["shaking"]


def test_each_incident_and_rule_has_its_own_thread_until_incidents_are_joined():
    make_rule(least_intensity=6), make_rule(least_p_strong=0.5)
    here, there = strike(), strike(**AMATRICE)
    assert threads() == 4
    join(Incident.objects.of(here), Incident.objects.of(there), "operator")
    predict(there, cdi=9)
    first_threads = set(Alert.objects.filter(quake=here).values_list("thread", flat=True))
    assert set(Alert.objects.filter(level=9).values_list("thread", flat=True)) == first_threads


def test_a_deleted_quake_is_cancelled_once_and_pages_again_if_restored():
    make_rule(least_intensity=6)
    quake = strike()
    strike(**AMATRICE)
    delete(quake)
    delete(quake)
    first, other, cancel = Alert.objects.order_by("pk")
    assert (cancel.topic, cancel.thread, first.cancelled_by, other.cancelled_by) == ("cancel", first.uid, cancel, None)
    predict(add_quake("live", id=quake.code, time=quake.time, status="reviewed"))
    assert topics() == ["shaking", "shaking", "cancel", "shaking"]


def test_a_quake_that_nobody_was_told_of_is_deleted_in_silence():
    make_rule(least_intensity=8)
    delete(strike(cdi=6))
    assert topics() == []


def test_twins_that_the_catalogue_merges_are_neither_cancelled_nor_told_twice():
    make_rule(least_intensity=6)
    add_quake(id="us1", time=ago(30))
    strike(id="nc1")
    merged = add_quake("live", id="us1", other_ids=("nc1",), time=ago(30))
    predict(merged)
    assert topics() == ["shaking"]
    delete(merged)
    assert topics() == ["shaking", "cancel"]


def test_deliveries_are_made_exactly_once_though_the_follower_fails_half_way(monkeypatch):
    channels = [make_channel("email", "a@example.org"), make_channel("email", "b@example.org")]
    make_rule(*channels, make_channel("email", "c@example.org", is_enabled=False), least_intensity=6)
    handle = following.handle
    with monkeypatch.context() as patch, pytest.raises(OperationalError):
        lose_database = Mock(side_effect=OperationalError)
        patch.setattr(following, "handle", lambda change: (handle(change), Alert.objects.exists() and lose_database()))
        strike()
    assert not Delivery.objects.exists()
    catch_up(), catch_up()
    assert [delivery.channel for delivery in Delivery.objects.order_by("channel")] == channels
