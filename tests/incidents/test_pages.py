import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.incidents.scene import AMATRICE, COLLAPSE, UNPLACED, incident_of, report_of, say, strike


@pytest.fixture(autouse=True)
def logged_in(client, operator):
    client.force_login(operator)


def listed(response):
    return [report.post.text for report in response.context["page"]]


def test_the_list_says_what_to_do_when_empty_and_can_be_searched(client):
    assert "Open an incident" in client.get("/incidents/").text
    strike(), strike(**AMATRICE)
    text = client.get("/incidents/?q=italy").text
    assert "central Italy" in text and "Santa Rosa" not in text


def test_no_reports_is_never_shown_as_no_damage(client):
    board = incident_of(strike()).get_absolute_url()
    text = client.get(board).text
    assert "No source was listening" in text and "no all-clear" in text


def test_an_incident_far_from_any_town_has_a_board_and_a_situation_report(client):
    board = incident_of(strike(lat=-50.0, lon=-130.0)).get_absolute_url()
    assert "No town is expected" in client.get(board).text
    assert "Tsunami is not assessed here" in client.post(f"{board}situation/", follow=True).text


def test_reports_can_be_narrowed(client):
    board = incident_of(strike()).get_absolute_url()
    town = report_of(say(COLLAPSE, tags=["collapse"])).towns[0]["key"]
    say(UNPLACED, minutes=9)
    assert listed(client.get(board)) == [UNPLACED, COLLAPSE]
    assert listed(client.get(board, {"show": "unplaced"})) == listed(client.get(board, {"q": "CHIMNEY"})) == [UNPLACED]
    assert listed(client.get(board, {"town": town})) == listed(client.get(board, {"tag": "collapse"})) == [COLLAPSE]


@pytest.mark.parametrize("name", ["show", "town", "tag", "q", "order", "page", "towns"])
def test_a_mangled_address_still_gives_the_board(client, name):
    assert client.get(incident_of(strike()).get_absolute_url(), {name: "%'\0"}).status_code == 200


def test_what_is_new_stays_so_until_it_is_marked_read(client):
    board = incident_of(strike()).get_absolute_url()
    say(COLLAPSE)
    assert "New since you last looked" not in client.get(board).text
    say(UNPLACED)
    strike(30, mag=3.0, p_strong=0.01)
    client.get(board)
    response = client.get(board, {"show": "unread"})
    assert (listed(response), response.context["news"]) == ([UNPLACED], {"reports": 1, "quakes": 1, "entries": 0})

    say(meanwhile := "The water main on our street has burst")
    client.post(f"{board}read/", {"until": response.context["now"].isoformat()})
    assert listed(client.get(board, {"show": "unread"})) == [meanwhile]


def test_a_form_leads_back_only_to_this_site(client):
    board = incident_of(strike()).get_absolute_url()
    assert client.post(f"{board}note/", {"note": "Hello", "next": "//example.org/"}).url == board


def test_more_reports_take_no_more_queries(client):
    board = incident_of(strike()).get_absolute_url()

    def queries_after(numbers):
        for number in numbers:
            say(f"People are under house number {number} in Sebastopol", tags=["trapped"])
        client.get(board)
        with CaptureQueriesContext(connection) as queries:
            client.get(board)
        return len(queries)

    # The counts of posts may have expired in between.
    assert queries_after([1]) + 1 >= queries_after(range(2, 8))
