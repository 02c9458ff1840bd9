import re

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from quakeapp.assessment.catching_up import catch_up
from quakeapp.quakes.store import store_quakes
from tests.accessibility import serious_findings
from tests.factories import add_posts, add_quake, at, post_record, quake_record, witnesses

MARKUP = "<img src=x onerror=\"document.title='ran'\">"


@pytest.fixture
def console(page, log_in, operator, starters):
    log_in(page, operator)
    return page


def click_map(page, right=0):
    box = page.locator("#map").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2 + right, box["y"] + box["height"] / 2)


def view_of(page):
    return re.search(r"view=([^&]+)", page.url)[1]


def test_an_operator_finds_a_quake_and_follows_it_without_an_outside_request(console, live_server):
    add_quake(mag=6.0, place=MARKUP, has_intensity=True, cdi=2.4, felt=12)
    add_quake(id="it1", lat=42.35, lon=13.4, mag=3.0, place="Near L'Aquila", time=at(-600))
    add_posts([*witnesses(20), post_record(text=f"Earthquake {MARKUP}", permalink="javascript:alert(1)")])
    catch_up()
    requested = []
    console.on("request", lambda request: requested.append(request.url))
    console.goto("/")

    first = console.locator("#quakes li").first
    expect(first).to_contain_text(MARKUP)
    expect(first).to_contain_text("USGS disagrees")
    expect(first.locator(".badge")).to_have_text([re.compile("^VI+$"), "II"])
    assert not serious_findings(console)

    console.fill("[name=q]", "aquila")
    expect(console.locator("#quakes li")).to_have_count(1)
    console.fill("[name=q]", "")
    expect(console.locator("#quakes li")).to_have_count(2)
    first.locator("button").press("Enter")
    console.reload()  # The address alone brings the selection back.
    expect(console.locator(".leaflet-popup")).to_contain_text(MARKUP)

    console.locator(".leaflet-popup").get_by_role("link").click()
    expect(console.locator("#exposure")).to_contain_text("Santa Rosa")
    expect(console.locator("#activity canvas")).to_be_visible()
    assert not console.locator("a[href^=javascript], main img").count()
    assert not serious_findings(console)
    console.get_by_role("link", name="Search them all").click()
    expect(console.locator(".post")).to_have_count(21)
    assert not serious_findings(console)
    assert all(url.startswith((live_server.url, "data:")) for url in requested)


def test_a_strong_quake_arrives_without_moving_the_map_and_is_announced_until_acknowledged(console):
    add_quake(id="small", mag=2.5, time=timezone.now())
    catch_up()
    console.goto("/?view=38.44,-122.71,7&quake=small")
    expect(console.locator(".leaflet-popup")).to_be_visible()
    view = view_of(console)

    add_quake(id="strong", mag=6.9, lat=37.7, lon=-122.2, place="Oakland", time=timezone.now(), mode="live")
    catch_up()
    expect(console.locator("#quakes li").first).to_contain_text("Oakland")
    expect(console.locator(".announcement")).to_contain_text("Oakland")
    assert not serious_findings(console)
    console.get_by_role("button", name="Acknowledge").click()
    expect(console.locator(".announcement")).to_have_count(0)
    expect(console.locator(".leaflet-popup")).to_contain_text("M 2.5")
    assert view_of(console) == view


def test_a_marker_beyond_the_antimeridian_is_clicked_where_it_is_drawn(console):
    add_quake(lat=51.5, lon=-179.0, place="Andreanof Islands")
    catch_up()
    console.goto("/?view=51.5,179,5&in_view=on")
    expect(console.locator("#quakes li")).to_have_count(1)
    view = view_of(console)
    click_map(console, right=2 * 256 * 2**5 / 360)
    expect(console.locator(".leaflet-popup")).to_be_in_viewport()
    assert view_of(console) == view


def test_the_page_says_when_it_has_gone_stale_and_recovers(console):
    console.clock.install()
    console.goto("/")
    expect(console.locator("#none")).to_contain_text("quakeapp import quakes")
    console.route("**/map/quakes/*", lambda route: route.abort())
    with console.expect_event("requestfailed"):
        pass
    console.clock.fast_forward(11_000)
    expect(console.locator("#stale")).to_be_visible()
    console.unroute("**/map/quakes/*")
    expect(console.locator("#stale")).to_be_hidden()


def test_the_slider_turns_the_page_back(console):
    for minute, mag in ((2, 4.6), (8, 5.3)):
        store_quakes([quake_record(mag=mag)], "replay", at(minute))
        catch_up()
    console.goto("/quakes/nc1/")
    expect(console.locator("#history canvas")).to_be_visible()
    console.fill("#minute", "5")
    expect(console.locator("h1")).to_contain_text("M 4.6")
    assert console.url.endswith("?minute=5")
    console.locator("#slider").press("End")
    expect(console.locator("h1")).to_contain_text("M 5.3")


def test_a_phone_in_italian_and_the_dark(console):
    add_quake()
    catch_up()
    console.set_viewport_size({"width": 375, "height": 740})
    console.goto("/")
    console.get_by_role("button", name="operator").click()
    console.select_option("[name=language]", "it")
    console.select_option("[name=theme]", "dark")
    console.get_by_role("button", name="Apply").click()
    for address, words in (("/", "Periodo"), ("/quakes/nc1/", "Intensità prevista")):
        console.goto(address)
        expect(console.locator("main")).to_contain_text(words)
        assert console.evaluate("document.documentElement.scrollWidth") <= 375
        assert not serious_findings(console)
