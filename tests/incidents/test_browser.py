"""The operators' flows, in Chromium."""

import pytest
from playwright.sync_api import expect

from quakeapp.incidents.review import reviewing
from tests.accessibility import serious_findings
from tests.incidents.scene import COLLAPSE, UNPLACED, incident_of, report_of, say, strike


@pytest.fixture
def incident(page, log_in, operator):
    log_in(page, operator)
    return incident_of(strike())


def test_colleagues_changes_appear_without_disturbing_a_note_or_an_open_menu(page, incident, make_user):
    report = report_of(say(COLLAPSE))
    page.goto(incident.get_absolute_url())
    page.locator("#reports").get_by_text("Dismiss…").click()
    note = page.get_by_label("Note for the log")
    note.fill("Fire brigade is on")

    with reviewing(report.pk, make_user("operator", "bob")) as review:
        review.take("")
    say("<img src=x> we are trapped in Windsor", tags=["trapped"])
    expect(page.locator("#pinned")).to_contain_text("<img src=x> we are trapped in Windsor")
    expect(page.locator(f"#listed-{report.pk}")).to_contain_text("Checking · bob")
    expect(page.locator(".towns li").first).to_contain_text("Windsor")
    expect(page.get_by_role("button", name="Found to be untrue")).to_be_visible()

    page.keyboard.type(" its way")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#log")).to_contain_text("Fire brigade is on its way")
    expect(note).to_have_value("")
    page.get_by_role("button", name="Mark as read").click()
    expect(page.get_by_text("New since you last looked")).to_be_hidden()


def test_reports_are_worked_through_by_keyboard(page, incident):
    second, first = report_of(say(COLLAPSE)), report_of(say(UNPLACED, minutes=9))
    page.goto(incident.get_absolute_url())
    page.locator(f"#listed-{first.pk}").get_by_text("Dismiss…").press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(f"#listed-{second.pk}")).to_be_focused()
    for key in ["Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator(f"#listed-{second.pk}")).to_contain_text("Checking · operator")

    page.get_by_role("link", name="Dismissed 1").press("Enter")
    expect(page.locator("#report-list")).to_contain_text("Dismissed: reports no damage")
    page.go_back()
    expect(page.locator("#report-list")).to_contain_text(COLLAPSE)


def test_an_unplaced_report_is_moved_by_name_or_on_the_map(page, incident):
    page.goto(report_of(say(UNPLACED)).get_absolute_url())
    page.fill("#place", "Nowhereville")
    page.press("#place", "Enter")
    expect(page.locator("#feedback")).to_contain_text("was not found")
    expect(page.locator("#place")).to_have_value("Nowhereville")

    page.click("#map")
    page.get_by_role("button", name="Move here").click()
    expect(page.locator("#report")).to_contain_text("Santa Rosa placed by an operator")
    expect(page.locator("#map .site")).to_have_count(1)


def test_a_note_that_cannot_be_sent_is_kept(page, incident):
    page.goto(incident.get_absolute_url())
    page.route("**/note/", lambda route: route.abort())
    page.get_by_label("Note for the log").fill("Road closed")
    page.get_by_role("button", name="Add").click()
    expect(page.locator("#feedback")).to_contain_text("did not go through")
    expect(page.get_by_label("Note for the log")).to_have_value("Road closed")


def test_splitting_joining_and_issuing_a_situation_report_on_a_phone(page, incident):
    strike(60, mag=5.1, place="Napa, CA", lat=38.3, lon=-122.3)
    strike(70, mag=3.0, p_strong=0.01), strike(80, mag=3.0, p_strong=0.01)
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(incident.get_absolute_url())
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_role("link", name="split or join").click()
    page.locator("[name=quakes]").first.check()
    page.get_by_label("Napa, CA").click(modifiers=["Shift"])
    page.get_by_role("button", name="Split them off").click()
    expect(page.locator("h1")).to_have_text("M 5.1 Napa, CA")
    expect(page.locator("#sequence li")).to_have_count(3)

    page.get_by_role("link", name="split or join").click()
    page.get_by_role("button", name="Join").click()
    expect(page.locator("h1")).to_have_text("M 6.0 Santa Rosa, CA")

    page.get_by_role("button", name="Issue a situation report").click()
    expect(page.locator("h1")).to_contain_text("Situation report")
    expect(page.locator("#map .position").first).to_be_visible()
    page.emulate_media(media="print")
    expect(page.locator(".masthead")).to_be_hidden()


def test_no_page_has_a_serious_accessibility_fault(page, incident):
    report, board = report_of(say(COLLAPSE, tags=["trapped", "collapse"])), incident.get_absolute_url()
    page.goto(board)
    page.get_by_role("button", name="Issue a situation report").click()
    page.wait_for_url("**/situation/1/")
    pages = [(board, "light"), (board, "dark"), (page.url, "light"), (report.get_absolute_url(), "dark")]
    for address, scheme in [*pages, (f"{board}quakes/", "light"), ("/incidents/", "dark")]:
        page.emulate_media(color_scheme=scheme)
        page.goto(address)
        assert serious_findings(page) == [], address
