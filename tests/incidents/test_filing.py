import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from quakeapp.changes.models import Change, Kind
from quakeapp.incidents.following import catch_up
from quakeapp.incidents.models import Event, Report
from tests.factories import at
from tests.incidents.scene import AMATRICE, COLLAPSE, UNPLACED, incident_of, report_of, say, score, store, strike

pytestmark = pytest.mark.django_db
DAY = 24 * 60
LONG = (
    "A strong earthquake has just brought down the front of the old town hall and several shops beside it, say police"
)


@pytest.fixture
def incident():
    return incident_of(strike())


def test_copies_collapse_and_only_independent_accounts_count(incident):
    first = say(LONG, minutes=5, author="ann")
    say(LONG, minutes=6, author="ann")
    say(f"{LONG.upper()} #quake https://example.org/a", minutes=7)
    say(f"RT @ann: {LONG[:95]}…", minutes=8)
    report = Report.objects.get()
    assert (report.post, report.copies, report.accounts) == (first, 4, 2)
    assert (report.first_seen, report.last_seen) == (at(5), at(8))


def test_calls_for_help_are_never_taken_for_copies_on_a_mere_likeness(incident):
    for text in ["Help, we are trapped"] * 2 + [f"{LONG} at number 12", f"{LONG} at number 31"]:
        say(text, tags=["trapped"])
    assert incident.reports.pinned().count() == 4


def test_a_text_first_seen_before_the_quake_is_old():
    say(COLLAPSE, minutes=-DAY)
    incident = incident_of(strike())
    report = report_of(say(f"RT @ann: {COLLAPSE}"))
    assert (report.is_old, report.first_seen) == (True, at(-DAY))
    assert not incident.reports.counting()


def test_a_larger_quake_makes_yesterdays_reports_old_but_not_its_trapped_people():
    strike(-DAY, mag=5.5)
    damage, trapped = say(COLLAPSE, minutes=-DAY + 5), say(UNPLACED, minutes=-DAY + 5, tags=["trapped"])
    recent = say("The bridge on the main road has a crack right across", minutes=-30)
    strike(-60, mag=5.6)
    strike(mag=6.4)
    assert [report_of(post).is_old for post in (damage, trapped, recent)] == [True, False, False]


def test_posts_that_came_before_the_catalogue_are_filed_when_it_catches_up():
    post = say(COLLAPSE)
    assert not Report.objects.exists()
    assert incident_of(strike()) == report_of(post).incident


def test_only_damage_within_the_aftermath_is_filed(incident):
    say("That woke me up", p_damage=0.1)
    say("M6.0 quake, 9 km deep, damage possible", p_bulletin=0.9)
    say(COLLAPSE, minutes=4 * DAY)
    assert not Report.objects.exists()


def test_trapped_people_are_pinned_and_logged_once_whatever_the_class(incident):
    for _ in range(2):
        post = say("My neighbours cannot get out of their basement", p_damage=0.1, tags=["trapped"])
    assert list(incident.reports.pinned()) == [report_of(post)]
    assert incident.log.filter(event=Event.TRAPPED).count() == 1


@pytest.mark.parametrize(
    ("text", "fields", "place", "placed_by"),
    [
        (COLLAPSE, {}, "Sebastopol", "name"),
        (COLLAPSE, {"lat": 38.23, "lon": -122.64}, "Sebastopol", "name"),
        (UNPLACED, {"lat": 38.23, "lon": -122.64}, "Petaluma", "geotag"),
        (f"RT @ann: {UNPLACED}", {"lat": 38.23, "lon": -122.64}, "", ""),
        (UNPLACED, {"lat": 40.71, "lon": -74.0}, "", ""),
        (UNPLACED, {"author_location": "Petaluma", "home": {"home_lat": 38.23, "home_lon": -122.64}}, "", ""),
        ("Houses have collapsed in Kathmandu", {}, "", ""),
        ("Walls are down after the quake, epicenter 5 km NW of Petaluma", {}, "", ""),
        ("Many houses are damaged across California", {}, "California", "name"),
    ],
)
def test_where_a_report_is_placed(incident, text, fields, place, placed_by):
    report = report_of(say(text, **fields))
    assert (report.place, report.placed_by) == (place, placed_by)
    assert (report.area_km is not None) == (place == "California")


def test_a_report_counts_for_every_town_that_it_names(incident):
    report = report_of(say("Buildings have collapsed in Petaluma and in Sebastopol"))
    assert [town["name"] for town in report.towns] == ["Sebastopol", "Petaluma"]


def test_concurrent_incidents_each_get_their_own_reports(incident):
    italian = incident_of(strike(**AMATRICE))
    posts = [
        say(COLLAPSE),
        say("Houses have collapsed in Amatrice"),
        say("È crollato il tetto della nostra casa", lang="it"),
        say(UNPLACED, home={"home_lat": 37.77, "home_lon": -122.42}),
    ]
    assert [report_of(post).incident for post in posts] == [incident, italian, italian, incident]


def test_a_report_moves_to_its_own_incident_when_that_opens(incident):
    post = say("People are trapped in Amatrice", tags=["trapped"])
    pk = report_of(post).pk
    italian = incident_of(strike(**AMATRICE))
    assert list(italian.reports.values_list("pk", "place")) == [(pk, "Amatrice")]
    assert not incident.log.filter(event=Event.TRAPPED)


def test_a_second_look_unmakes_and_remakes_the_same_report(incident):
    post = say(COLLAPSE)
    report = report_of(post)
    for p_damage, standing in [(0.1, []), (0.8, [report])]:
        score([post], p_damage)
        catch_up()
        assert list(incident.reports.standing()) == standing


def test_followers_hear_of_a_report_in_the_mode_of_its_post_and_only_if_it_changed(incident):
    posts = store([COLLAPSE])
    for _ in range(2):
        score(posts, mode="replay")
        catch_up()
    news = Change.objects.filter(kind=Kind.REPORTS)
    assert list(news.values_list("ids", "mode")) == [([Report.objects.get().pk], "replay")]


def test_a_batch_of_posts_takes_as_many_queries_as_one(incident):
    def queries_for(numbers):
        score(store([f"House number {n} in Sebastopol has collapsed" for n in numbers]))
        with CaptureQueriesContext(connection) as queries:
            catch_up()
        return len(queries)

    assert queries_for([1]) == queries_for(range(2, 200))
    assert Report.objects.count() == 199


def test_talk_of_an_incident_that_is_over_does_not_pass_for_anothers(incident):
    say(COLLAPSE)
    italian = incident_of(strike(5 * DAY, **AMATRICE))
    say("Half the shops in Petaluma are still in ruins", minutes=5 * DAY + 5)
    post = say(UNPLACED, minutes=5 * DAY + 5)
    assert [report.post for report in italian.reports.all()] == [post]


def test_posts_that_name_no_place_go_with_those_that_do(incident):
    strike(1, lat=61.2, lon=-149.9, mag=6.2)
    score(store([f"House number {n} in Sebastopol has collapsed" for n in range(9)]))
    assert report_of(say(UNPLACED)).incident == incident


def test_a_collapse_is_filed_even_if_its_class_is_in_doubt(incident):
    post = say(COLLAPSE, p_damage=0.35, tags=["collapse"])
    say("Woke me from a dead sleep", p_damage=0.35, tags=["casualties"])
    assert Report.objects.get().post == post


def test_a_call_for_help_is_filed_even_if_it_names_the_place_of_an_incident_that_is_over(incident):
    say(COLLAPSE)
    italian = incident_of(strike(5 * DAY, **AMATRICE))
    post = say("People are still trapped in Petaluma", minutes=5 * DAY + 5, tags=["trapped"])
    assert [report.post for report in italian.reports.pinned()] == [post]


def test_a_bulletin_of_trapped_people_is_not_placed_by_its_geotag(incident):
    report = report_of(say("M6.0 quake, people trapped", tags=["trapped"], p_bulletin=0.9, lat=38.23, lon=-122.64))
    assert (report.is_pinned, report.place, report.lat) == (True, "", None)
