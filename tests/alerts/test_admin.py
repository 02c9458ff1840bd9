import json

import pytest
from django.contrib.gis.geos import GEOSGeometry
from django.core.exceptions import ValidationError

from quakeapp.accounts.models import AuditEntry
from quakeapp.alerts.admin.area import AreaField
from quakeapp.alerts.models import Channel, Delivery, Rule
from tests.alerts.scene import deliver, make_channel, make_rule, strike


@pytest.fixture
def client(client, admin):
    client.force_login(admin)
    return client


def test_an_admin_draws_an_area_and_tests_its_channel(page, log_in, admin, receiver):
    make_channel("webhook", receiver.url, allow_private=True)
    log_in(page, admin)
    page.goto("/admin/alerts/rule/add/")
    page.fill("[name=name]", "Around the middle")
    page.select_option("[name=least_intensity]", "6")
    page.check("[name=channels]")
    page.get_by_title("Draw a rectangle").click()
    frame = page.locator("#area-map").bounding_box()
    x, y = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2
    page.mouse.move(x - 50, y - 50)
    page.mouse.down()
    page.mouse.move(x + 50, y + 50, steps=3)
    page.mouse.up()
    page.get_by_role("button", name="Save and send a test").click()

    page.get_by_text("delivered. HTTP 200").wait_for()
    page.locator("#area-map path").wait_for()
    rule = Rule.objects.get()
    assert rule.covers(20, 0) and not rule.covers(20, 40)
    assert json.loads(receiver.heard[0].body)["type"] == "alert.test"
    assert AuditEntry.objects.filter(action="added rule", subject="Around the middle").exists()


def test_an_area_drawn_on_another_copy_of_the_world_is_brought_home():
    ring = [[530, -20], [550, -20], [550, -10], [530, -10], [530, -20]]
    area = AreaField().clean(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    assert area.extent == (170, -20, 190, -10)


@pytest.mark.parametrize(
    "text", ["Italy", "{}", GEOSGeometry("POINT(1 2)").json, GEOSGeometry("POLYGON((0 0,2 2,2 0,0 2,0 0))").json]
)
def test_what_is_no_area_is_refused(text):
    with pytest.raises(ValidationError):
        AreaField().clean(text)


def test_a_rule_that_could_never_tell_anyone_is_refused(client):
    page = client.post("/admin/alerts/rule/add/", {"name": "Idle", "margin_km": 50, "least_reports": 3}).text
    assert "Set at least one condition" in page and "nobody will be told" in page


def test_an_address_must_suit_its_channel(client):
    page = client.post("/admin/alerts/channel/add/", {"name": "Duty", "kind": "email", "address": "a@b.org, c@d.org"})
    assert "Give one email address" in page.text
    assert not Channel.objects.exists()


def test_a_failed_delivery_is_listed_and_can_be_tried_again(client, receiver):
    channel = make_channel("webhook", receiver.url)
    make_rule(channel, least_intensity=6)
    strike()
    deliver()
    delivery = Delivery.objects.get()
    for path in ("delivery/", "channel/", f"alert/{delivery.alert_id}/change/"):
        assert "The host has a private address" in client.get(f"/admin/alerts/{path}").text
    Channel.objects.update(allow_private=True)
    client.post("/admin/alerts/delivery/", {"action": "retry", "_selected_action": delivery.pk})
    deliver()
    assert Delivery.objects.get().state == "delivered"
