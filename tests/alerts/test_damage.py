from unittest.mock import patch

import pytest
from django.contrib.gis.geos import MultiPolygon, Polygon
from django.utils import timezone

from quakeapp.alerts.message import Message
from quakeapp.alerts.models import Alert
from quakeapp.incidents.models import Incident
from quakeapp.incidents.review import reviewing
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Post
from tests.alerts.scene import ago, catch_up, delete, let_the_pause_pass, make_rule, report, strike, topics
from tests.incidents.scene import COLLAPSE, UNPLACED

pytestmark = pytest.mark.django_db

HELP = "Two people are trapped in Sebastopol, call 707 555 0142"
THINGS = ["roof", "wall", "porch", "garage", "barn", "fence", "tower", "bridge", "school", "church", "shop", "mill"]


def fallen(things):
    return [f"The {thing} next to us has fallen down" for thing in things]


def act(operator, found, action, *arguments):
    with reviewing(found.pk, operator) as review:
        getattr(review, action)(*arguments)
    catch_up()


def last_body(quotes_posts=True):
    return Message(Alert.objects.latest("pk"), quotes_posts).body


def test_trapped_people_page_at_once_and_once_in_the_quakes_thread(operator):
    make_rule(least_intensity=6, trapped=True)
    strike()
    report(COLLAPSE)
    found = report(HELP, tags=["trapped"])
    let_the_pause_pass()
    report(HELP, tags=["trapped"])
    act(operator, found, "take", "")
    assert topics() == ["shaking", "trapped"]
    assert Alert.objects.values("thread").distinct().count() == 1
    assert "Sebastopol (unverified): “Two people are trapped in Sebastopol, call […]”" in last_body()
    assert "Two people" not in last_body(quotes_posts=False)


def test_a_surge_is_gathered_and_nothing_in_it_is_lost():
    make_rule(trapped=True)
    strike()
    report(HELP, tags=["trapped"])
    report(*fallen(THINGS[:5]), tags=["trapped"])
    report(*fallen(THINGS[5:]), tags=["trapped"])
    assert topics() == ["trapped"]
    let_the_pause_pass()
    assert [len(alert.reports) for alert in Alert.objects.order_by("pk")] == [1, 12]
    assert "- and 2 more" in last_body()


def test_unconfirmed_damage_pages_at_the_threshold_and_then_as_it_doubles():
    make_rule(damage="any", least_reports=2)
    strike()
    for text in fallen(THINGS[:9]):
        report(text)
        let_the_pause_pass()
    headlines = Alert.objects.order_by("pk").values_list("headline", flat=True)
    assert [each.partition(":")[0] for each in headlines] == [f"Unconfirmed damage in {n} reports" for n in (2, 4, 8)]


def test_a_rule_can_wait_for_an_operators_confirmation(operator):
    make_rule(damage="confirmed", least_reports=1)
    strike()
    found = report(COLLAPSE)
    assert topics() == []
    act(operator, found, "confirm")
    assert topics() == ["confirmed_damage"]


def test_a_report_is_in_the_area_by_its_own_place_or_else_by_the_epicentre():
    santa_rosa = MultiPolygon(Polygon.from_bbox((-122.78, 38.38, -122.6, 38.5)), srid=4326)
    make_rule(trapped=True, area=santa_rosa)
    strike()
    report(HELP, tags=["trapped"])
    assert topics() == []
    report(UNPLACED, tags=["trapped"])
    assert topics() == ["trapped"]


def test_a_dismissal_is_corrected_only_to_those_who_were_told(operator):
    told = make_rule(trapped=True)
    make_rule(damage="any", least_reports=5)
    strike()
    found = report(HELP, tags=["trapped"])
    act(operator, found, "dismiss", "untrue")
    act(operator, found, "annotate", "Rang them")
    let_the_pause_pass()
    assert list(Alert.objects.order_by("pk").values_list("topic", "rule")) == [
        ("trapped", told.pk),
        ("correction", told.pk),
    ]
    assert "(dismissed: found to be untrue)" in last_body()
    assert "All other reports stand." in last_body()
    act(operator, found, "reopen")
    assert topics() == ["trapped", "correction", "trapped"]


@pytest.mark.parametrize("mode", ["backfill", "replay"])
def test_reports_that_were_not_heard_live_page_nobody(mode):
    make_rule(trapped=True, damage="any", least_reports=1)
    strike()
    report(HELP, tags=["trapped"], mode=mode)
    assert topics() == []


def test_reviewing_an_incident_that_is_over_pages_nobody(operator):
    make_rule(damage="confirmed")
    strike()
    found = report(COLLAPSE)
    Incident.objects.update(ends_at=ago(1))
    act(operator, found, "confirm")
    assert topics() == []


def test_a_post_that_its_author_deleted_is_not_sent_on():
    make_rule(trapped=True)
    strike()
    report(HELP, tags=["trapped"])
    erase(Post.objects.all(), timezone.now())
    catch_up()
    assert "Two people" not in last_body() + str(list(Alert.objects.values()))


def test_a_rumour_of_a_tsunami_is_not_quoted():
    make_rule(trapped=True)
    strike()
    report("TSUNAMI WARNING, we are trapped on the roof", tags=["trapped"])
    assert "WARNING" not in last_body()
    assert "Tsunami is not assessed here" in last_body()


def test_work_on_an_imported_report_pages_nobody_until_it_is_confirmed(operator):
    make_rule(trapped=True)
    strike()
    found = report(HELP, tags=["trapped"], mode="backfill")
    act(operator, found, "set_state", "checking")
    assert topics() == []
    act(operator, found, "confirm")
    assert topics() == ["trapped"]


def test_a_live_report_pages_though_an_operator_was_quicker(operator):
    make_rule(trapped=True)
    strike()
    with patch("quakeapp.alerts.following.catch_up"):
        found = report(HELP, tags=["trapped"])
    act(operator, found, "take", "")
    assert topics() == ["trapped"]


def test_alerts_of_reports_stand_until_the_incidents_last_quake_is_deleted():
    make_rule(least_intensity=6, trapped=True)
    main, other = strike(), strike(mag=5.5, time=ago(20), cdi=4, p_strong=0.1)
    report(HELP, tags=["trapped"])
    delete(main)
    assert Alert.objects.standing().get().topic == "trapped"
    delete(other)
    assert not Alert.objects.standing().exists()
