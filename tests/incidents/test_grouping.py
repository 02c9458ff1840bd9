from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from modeling.errors import UserError
from quakeapp.changes.models import Change, Kind
from quakeapp.incidents.arranging import join, open_incident, split
from quakeapp.incidents.following import catch_up
from quakeapp.incidents.models import Event, Incident, Place
from quakeapp.incidents.review import reviewing
from tests.factories import add_quake, at
from tests.incidents.scene import AMATRICE, COLLAPSE, assess, incident_of, report_of, say, strike

pytestmark = pytest.mark.django_db
HOUR, DAY = 60, 24 * 60


def test_a_weak_quake_opens_nothing():
    assert incident_of(strike(mag=3.0, p_strong=0.01)) is None


def test_usgs_finding_a_quake_strong_opens_an_incident_that_the_prediction_missed():
    quake = strike(id="missed", mag=4.5, p_strong=0.01)
    add_quake(id="missed", mag=4.5, cdi=6.2, felt=40, has_intensity=True)
    catch_up()
    assert incident_of(quake).main == quake


def test_nearby_quakes_form_one_incident_and_others_stay_out():
    main = strike()
    aftershock = strike(HOUR, mag=3.1, p_strong=0.01, lat=38.5)
    far = strike(HOUR, mag=3.1, p_strong=0.01, lat=40.0)
    late = strike(4 * DAY, mag=3.1, p_strong=0.01)
    abroad = strike(HOUR, **AMATRICE)
    assert set(incident_of(main).quakes()) == {main, aftershock}
    assert incident_of(far) is incident_of(late) is None
    assert incident_of(abroad) != incident_of(main)


def test_aftershocks_that_were_catalogued_first_are_gathered():
    aftershock = strike(HOUR, mag=3.1, p_strong=0.01)
    assert incident_of(strike()) == incident_of(aftershock)


def test_a_sequence_holds_across_the_antimeridian():
    main = strike(lat=-17.0, lon=179.95)
    assert incident_of(strike(HOUR, lat=-17.0, lon=-179.95, mag=4.0, p_strong=0.01)) == incident_of(main)


def test_a_larger_quake_becomes_the_main_one_and_prolongs_the_incident():
    foreshock, main = strike(mag=5.5), strike(2 * DAY, mag=6.4)
    incident = incident_of(foreshock)
    assert (incident.main, incident.ends_at) == (main, main.time + timedelta(hours=72))
    assert {entry.event for entry in incident.log.all()} == {Event.STRONG_QUAKE, Event.MAIN_QUAKE}


@pytest.mark.parametrize("days", [(0, 2, 4), (4, 2, 0), (0, 4, 2)])
def test_the_order_of_arrival_does_not_matter(days):
    quakes = [strike(day * DAY) for day in days]
    incident = Incident.objects.standing().get()
    assert set(incident.quakes()) == set(quakes)
    assert (incident.started_at, incident.ends_at) == (at(0), at(7 * DAY))


def test_a_deleted_main_quake_gives_way_to_the_next():
    main, other = strike(id="wrong", mag=7.0), strike(HOUR)
    add_quake(id="wrong", status="deleted")
    Change.objects.append(Kind.ASSESSED, [main.pk], "live")
    catch_up()
    assert incident_of(other).main == other


def test_an_operator_can_open_an_incident_once():
    quake = strike(mag=3.5, p_strong=0.01)
    post = say(COLLAPSE)
    incident = open_incident(quake, "ada")
    assert open_incident(quake, "bob") == incident == report_of(post).incident


def test_a_split_is_not_undone_by_the_next_quake():
    main, other = strike(), strike(HOUR, mag=4.0, p_strong=0.01, lat=38.3, lon=-122.3)
    new = split(incident_of(main), [other.pk], "ada")
    later = strike(2 * HOUR, mag=5.5, lat=38.3, lon=-122.31)
    assert set(new.quakes()) == {other, later}
    assert list(incident_of(main).quakes()) == [main]


def test_splitting_off_the_main_quake_leaves_the_rest_with_one_of_their_own():
    main, other = strike(), strike(HOUR, mag=4.0, p_strong=0.01)
    split(incident_of(main), [main.pk], "ada")
    assert (incident_of(main).main, incident_of(other).main) == (main, other)


def test_a_split_must_leave_quakes_on_both_sides():
    main = strike()
    for leaving in ([], [main.pk]):
        with pytest.raises(UserError):
            split(incident_of(main), leaving, "ada")


def test_a_join_brings_quakes_reports_and_log_together():
    north, south = strike(lat=39.2, mag=6.2), strike(-HOUR)
    post = say(COLLAPSE, minutes=-30)
    survivor, absorbed = incident_of(north), incident_of(south)
    assert report_of(post).incident == absorbed

    join(survivor, absorbed, "ada")
    assert set(survivor.quakes()) == {north, south}
    assert report_of(post).incident == survivor
    assert survivor.log.filter(event=Event.STRONG_QUAKE).count() == 2
    with pytest.raises(UserError):
        join(absorbed, survivor, "bob")


@pytest.mark.parametrize("both_reviewed", [False, True])
def test_a_join_keeps_the_review_of_a_text_that_both_had_reported(operator, both_reviewed):
    earlier = incident_of(strike())
    say(COLLAPSE)
    later = incident_of(strike(5 * DAY))
    say(COLLAPSE, minutes=5 * DAY + 5)
    site = Place("Petaluma", "operator", 38.23, -122.64, None, [])
    with reviewing(later.reports.get().pk, operator) as review:
        review.take("")
        review.move(site)
        review.dismiss("untrue")
    if both_reviewed:
        with reviewing(earlier.reports.get().pk, operator) as review:
            review.confirm()

    join(earlier, later, "ada")
    report = earlier.reports.get()
    history = [entry.event for entry in report.log.order_by("pk")]
    if both_reviewed:
        assert (report.verdict, history) == ("confirmed", [Event.CONFIRMED])
    else:
        assert (report.state, report.verdict, report.reason) == ("closed", "dismissed", "untrue")
        assert (report.owner, Place.of(report)) == (operator, site)
        assert history == [Event.TAKEN, Event.MOVED, Event.DISMISSED]


def test_a_batch_of_quakes_takes_as_many_queries_as_one():
    def queries_for(numbers):
        assess([add_quake(id=f"batch{n}", time=at(10 * DAY * n)) for n in numbers], 0.9)
        with CaptureQueriesContext(connection) as queries:
            catch_up()
        return len(queries)

    queries_for([0])
    assert queries_for([1]) == queries_for(range(2, 30))
    assert Incident.objects.count() == 30
