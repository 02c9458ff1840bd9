import csv
import io
import json

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from annotation.models import Flag, Lease, Vote
from tests.accessibility import serious_findings
from tests.annotation.helpers import make_campaign, record

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def open_campaign(page, log_in):
    def open_campaign(user, campaign):
        page.context.clear_cookies()
        log_in(page, user)
        page.goto(reverse("annotation:label", args=[campaign.pk]))

    return open_campaign


def press_on(page, text, key):
    expect(page.locator("#text")).to_have_text(text)
    page.keyboard.press(key)


def wait_until_saved(page):
    for _ in range(200):
        if not page.evaluate("localStorage.length"):
            return
        page.wait_for_timeout(50)
    pytest.fail("Some answers were never saved.")


def votes():
    return dict(Vote.objects.values_list("item__text", "label"))


def test_three_annotators_label_by_keyboard_and_an_adjudicator_settles_the_split(page, open_campaign, make_user):
    campaign = make_campaign(3)
    for name, keys in {"ann": "121", "ben": "122", "cho": "133"}.items():
        open_campaign(make_user("annotator", name), campaign)
        expect(page.locator("#event")).to_have_text("Santa Rosa quake")
        for n, key in enumerate(keys):
            press_on(page, f"post {n}", key)
        expect(page.locator("#empty")).to_be_visible()
    expect(page.locator("#reason")).to_contain_text("No post needs another vote")

    open_campaign(make_user("adjudicator"), campaign)
    page.goto("/annotate/")
    page.get_by_role("link", name="Adjudicate").press("Enter")
    expect(page.locator(".post .text")).to_have_text("post 2")
    page.wait_for_load_state()
    page.get_by_label("Note").press("Enter")
    page.get_by_label("Note").press("Tab")
    page.keyboard.press("3")
    expect(page.get_by_text("Nothing to adjudicate")).to_be_visible()

    call_command("export_corpus", stdout=(corpus := io.StringIO()))
    rows = list(csv.DictReader(io.StringIO(corpus.getvalue())))
    assert [(row["id"], row["label"]) for row in rows] == [("0", "damage"), ("1", "no_damage"), ("2", "not_relevant")]
    assert [
        (vote["annotator"], vote["label"], vote["guidelines_version"]) for vote in json.loads(rows[2]["votes"])
    ] == [
        ("ann", "damage", 1),
        ("ben", "no_damage", 1),
        ("cho", "not_relevant", 1),
    ]
    assert [bool(row["ruling"]) for row in rows] == [False, False, True]


def test_skip_undo_flag_and_revise_by_keyboard(page, open_campaign, annotator):
    open_campaign(annotator, make_campaign(6))
    press_on(page, "post 0", "1")
    press_on(page, "post 1", "u")
    press_on(page, "post 0", "2")
    press_on(page, "post 1", "s")
    press_on(page, "post 2", "f")
    page.keyboard.press("Escape")
    press_on(page, "post 2", "f")
    page.keyboard.type("1 of us is unsure\n")
    press_on(page, "post 3", "1")
    wait_until_saved(page)
    page.reload()
    press_on(page, "post 4", "ArrowLeft")
    press_on(page, "post 3", "ArrowLeft")
    expect(page.locator(".choices .chosen")).to_contain_text("No damage")
    press_on(page, "post 0", "3")
    expect(page.locator("#text")).to_have_text("post 4")
    wait_until_saved(page)
    assert votes() == {"post 0": "not_relevant", "post 3": "damage"}
    assert Flag.objects.values_list("item__text", "note").get() == ("post 2", "1 of us is unsure")
    expect(page.locator("#mine")).to_have_text("2")


def test_votes_that_fail_to_save_are_shown_as_pending_and_survive_a_reload(page, open_campaign, annotator):
    open_campaign(annotator, make_campaign(5))
    page.route("**/answers/", lambda route: route.abort())
    page.on("dialog", lambda dialog: dialog.accept())
    press_on(page, "post 0", "1")
    press_on(page, "post 1", "2")
    expect(page.locator("[data-status=failing]")).to_have_text("Not saved yet: 2")
    page.reload()
    expect(page.locator("[data-trouble=network]")).to_be_visible()
    expect(page.locator("#text")).to_have_text("post 2")
    assert votes() == {}
    page.unroute("**/answers/")
    expect(page.locator("[data-status=saved]")).to_be_visible(timeout=15_000)
    assert votes() == {"post 0": "damage", "post 1": "no_damage"}


def test_votes_wait_for_a_new_login(page, open_campaign, annotator):
    campaign = make_campaign(3)
    open_campaign(annotator, campaign)
    page.on("dialog", lambda dialog: dialog.accept())
    Session.objects.all().delete()
    press_on(page, "post 0", "1")
    expect(page.locator("[data-trouble=login]")).to_be_visible()
    open_campaign(annotator, campaign)
    wait_until_saved(page)
    assert votes() == {"post 0": "damage"}


def test_a_vote_that_came_too_late_is_reported(page, open_campaign, annotator, team):
    campaign = make_campaign(1, votes_per_item=1)
    open_campaign(annotator, campaign)
    Lease.objects.all().delete()
    team(campaign, 1)[0].finish()
    press_on(page, "post 0", "2")
    expect(page.locator("#refusals")).to_contain_text("went to someone else")


def test_a_phone_shows_a_long_post_as_text_with_the_buttons_in_reach(page, open_campaign, annotator):
    text = "<img src=x onerror=alert(1)> " + "x" * 300 + " and so on" * 200
    campaign = make_campaign([record(text)])
    campaign.revise_guidelines("<script>alert(1)</script> **Be brief.**")
    page.set_viewport_size({"width": 375, "height": 667})
    open_campaign(annotator, campaign)
    expect(page.locator("#text")).to_have_text(text)
    expect(page.locator("#guidelines p")).to_have_text("<script>alert(1)</script> Be brief.")
    expect(page.locator(".minor")).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert serious_findings(page) == []
    page.locator(".choices").get_by_text("Not relevant").click()
    wait_until_saved(page)
    assert votes() == {text: "not_relevant"}
