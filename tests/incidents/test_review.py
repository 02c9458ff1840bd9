import pytest
from django.contrib.messages import get_messages

from quakeapp.incidents.models import Report
from tests.incidents.scene import COLLAPSE, UNPLACED, incident_of, report_of, say, strike


@pytest.fixture
def report(client, operator):
    client.force_login(operator)
    strike()
    return report_of(say(UNPLACED))


def act(client, report, action, **data):
    """Returns the refusal, if there was one."""
    response = client.post(f"/incidents/reports/{report.pk}/review/", {"action": action, **data})
    assert response.status_code == 302
    report.refresh_from_db()
    refusal = " ".join(map(str, get_messages(response.wsgi_request)))
    client.cookies.pop("messages", None)
    return refusal


def test_a_report_is_taken_passed_on_and_closed_on_the_record(client, report, operator):
    act(client, report, "take")
    assert (report.state, report.owner) == ("checking", operator)
    act(client, report, "note", note="Rang the fire station")
    act(client, report, "state", state="passed_on")
    act(client, report, "state", state="closed")
    log = [(entry.author, entry.note or str(entry)) for entry in report.log.order_by("pk")]
    told = ["Taken.", "Rang the fire station", "State: Passed on.", "State: Closed."]
    assert log == [("operator", sentence) for sentence in told]


def test_the_second_to_reach_for_a_report_is_told_and_can_then_take_it_over(client, report, operator, make_user):
    act(client, report, "take")
    client.force_login(colleague := make_user("operator", "bob"))
    assert act(client, report, "take") == "operator has just taken this report."
    assert report.owner == operator
    act(client, report, "take", seen_owner="operator")
    assert report.owner == colleague
    act(client, report, "release")
    assert (report.owner, report.state) == (None, "new")


def test_a_dismissal_needs_a_reason_and_covers_later_copies(client, report):
    assert act(client, report, "dismiss") == "Choose a reason."
    act(client, report, "dismiss", reason="untrue")
    say(f"RT @ann: {UNPLACED}", minutes=50)
    assert (Report.objects.get().copies, Report.objects.counting().count()) == (2, 0)
    act(client, report, "reopen")
    assert (report.state, Report.objects.counting().count()) == ("new", 1)


@pytest.mark.parametrize("typed", ["petaluma", "38.2324, -122.6367"])
def test_a_move_holds_for_later_copies_and_larger_quakes(client, report, typed):
    act(client, report, "move", place=typed)
    say(UNPLACED, minutes=50, lat=38.4, lon=-122.82)
    strike(20, mag=6.5)
    report.refresh_from_db()
    assert (report.place, report.placed_by, report.copies) == ("Petaluma", "operator", 2)


@pytest.mark.parametrize("typed", ["Nowhereville", "Kathmandu", "0, 0", "99, 500", "", "a\0b"])
def test_a_place_out_of_reach_is_refused(client, report, typed):
    assert act(client, report, "move", place=typed)
    assert (report.place, report.reviewed) == ("", False)


def test_confirming_an_old_report_makes_it_count(client, report):
    say(COLLAPSE, minutes=-600)
    old = report_of(say(COLLAPSE))
    assert old.is_old
    act(client, old, "confirm")
    assert old in Report.objects.counting()


@pytest.mark.parametrize("data", [{"action": "explode"}, {"action": "state", "state": "lost"}, {"action": "note"}])
def test_nonsense_changes_nothing(client, report, data):
    assert act(client, report, **data)
    assert not report.log.exists()


def test_annotators_can_neither_see_nor_change_anything(client, report, annotator):
    client.force_login(annotator)
    board = incident_of(report.incident.main).get_absolute_url()
    for address in ["/incidents/", board, f"{board}log/", f"{board}quakes/", f"{board}situation/1/"]:
        assert client.get(address).status_code == 403
    for address in [f"{report.get_absolute_url()}review/", *(f"{board}{to}/" for to in ["note", "split", "situation"])]:
        assert client.post(address).status_code == 403
