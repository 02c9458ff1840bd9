from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from quakeapp.incidents.arranging import join
from quakeapp.incidents.following import catch_up
from quakeapp.incidents.models import Quote, Report, Sighting, Situation
from quakeapp.posts.erasure import erase
from quakeapp.posts.models import Post
from tests.incidents.scene import COLLAPSE, UNPLACED, assess, incident_of, report_of, say, strike


@pytest.fixture
def incident(client, operator):
    client.force_login(operator)
    return incident_of(strike())


def issue(client, incident):
    Situation.objects.update(issued_at=F("issued_at") - timedelta(minutes=1))
    return client.post(f"{incident.get_absolute_url()}situation/").url


def delete(post):
    erase(Post.objects.filter(pk=post.pk), timezone.now())
    catch_up()


def test_they_are_numbered_and_keep_the_figures_of_their_time(client, incident):
    say(COLLAPSE)
    first = issue(client, incident)
    say(UNPLACED)
    assess([incident.main], 0.99, cdi=8.8)
    second = issue(client, incident)
    assert [first, second] == [f"{incident.get_absolute_url()}situation/{number}/" for number in (1, 2)]
    earlier, later = client.get(first).text, client.get(second).text
    assert COLLAPSE in earlier and "· 7.5" in earlier and UNPLACED not in earlier and "There is a later one" in earlier
    assert UNPLACED in later and "· 8.8" in later


def test_a_double_click_issues_one(client, incident):
    assert issue(client, incident) == client.post(f"{incident.get_absolute_url()}situation/").url


def test_phone_numbers_are_masked_there_but_not_on_the_board(client, incident):
    say("We are trapped at 12 Elm Street, call (707) 555-0134", tags=["trapped"])
    assert "We are trapped at 12 Elm Street, call […]" in client.get(issue(client, incident)).text
    assert "(707) 555-0134" in client.get(incident.get_absolute_url()).text


def test_they_outlive_a_join(client, incident):
    address = issue(client, incident)
    other = incident_of(strike(lat=39.5))
    join(other, incident, "ada")
    assert client.get(address).status_code == 200
    assert address in client.get(incident.get_absolute_url(), follow=True).text


def test_a_deletion_blanks_the_report_and_the_situation_report(client, incident):
    post = say(UNPLACED, lat=38.2324, lon=-122.6367, tags=["trapped"])
    report, address = report_of(post), issue(client, incident)
    delete(post)
    report.refresh_from_db()
    assert (report.post, report.key, report.place, report.lat, report.towns, report.tags) == (
        None,
        None,
        "",
        None,
        [],
        [],
    )
    assert list(Quote.objects.values_list("post", "place", "lat", "tags")) == [(None, "", None, [])]
    assert not Sighting.objects.exists() and not Report.objects.standing()
    for page in (address, report.get_absolute_url()):
        text = client.get(page).text
        assert "chimney" not in text and "38.232," not in text and "has been erased" in text


def test_another_authors_copy_then_stands_for_the_report(client, incident):
    first = say(UNPLACED, lat=38.2324, lon=-122.6367)
    second = say(UNPLACED, minutes=9, lat=38.402, lon=-122.824)
    delete(first)
    report = Report.objects.get()
    assert (report.post, report.copies, report.place) == (second, 1, "Sebastopol")
