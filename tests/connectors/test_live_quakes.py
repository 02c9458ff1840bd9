import io
import threading
import time
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection

from modeling.errors import UserError
from quakeapp.changes.models import Change
from quakeapp.connectors.live.fdsn import EmscListener, IngvListener
from quakeapp.connectors.live.listening import listen
from quakeapp.connectors.live.usgs import UsgsListener
from quakeapp.connectors.models import CellCheck, Feed, Health
from quakeapp.quakes.models import Quake
from tests.connectors.servers import Catalogue, Usgs, ago


@pytest.fixture(autouse=True)
def online(settings, connect):
    settings.OFFLINE = False


@pytest.fixture
def usgs():
    with Usgs() as server:
        yield server


@pytest.fixture
def listener(connect, usgs):
    return UsgsListener(connect("usgs", usgs))


def codes():
    return sorted(Quake.objects.standing().values_list("code", flat=True))


def round_with_revisions(listener):
    Feed.objects.update(cursor={"revised_up_to": ago(minutes=6).isoformat()})
    assert listener.attempt() == 60


def test_a_first_start_backfills_thirty_days_past_the_limit_and_alerts_only_for_the_new(usgs, listener):
    usgs.limit = 10
    for day in range(1, 36):
        usgs.publish(f"us{day:02}", ago(days=day, minutes=-5))
    usgs.publish("usnew", ago(minutes=2))

    assert listener.attempt() == 60

    assert codes() == [f"us{day:02}" for day in range(1, 31)] + ["usnew"]
    live = [pk for change in Change.objects.filter(mode="live") for pk in change.ids]
    assert live == [Quake.objects.get(code="usnew").pk]
    assert Feed.objects.get().health == Health.LISTENING


def test_a_broken_backfill_is_taken_up_again(usgs, listener):
    usgs.publish("us1", ago(days=3))
    usgs.fail_once("/query", None)
    listener.attempt()
    assert codes() == []
    assert Feed.objects.get().health == Health.RETRYING
    listener.attempt()
    assert codes() == ["us1"]


def test_late_intensities_of_an_event_older_than_a_month_arrive(usgs, listener):
    usgs.publish("us1", ago(days=45), updated=ago(minutes=1), cdi=6.1, felt=0, mmi=5.5)
    round_with_revisions(listener)
    assert Quake.objects.values_list("cdi", "mmi").get() == (6.1, 5.5)


def test_only_a_deletion_withdraws_a_quake_and_not_its_absence_from_the_feed(usgs, listener):
    for code in ("us1", "us2"):
        usgs.publish(code, ago(minutes=20))
    listener.attempt()
    usgs.events.clear()
    usgs.publish("us2", ago(minutes=20), updated=ago(minutes=1), status="deleted")
    round_with_revisions(listener)
    assert codes() == ["us1"]


def test_merged_events_become_one_which_the_deletion_of_the_duplicate_leaves_standing(usgs, listener):
    usgs.publish("us1", ago(minutes=20))
    usgs.publish("ci2", ago(minutes=20))
    listener.attempt()
    usgs.publish("ci2", ago(minutes=20), updated=ago(minutes=2), ids=["us1"])
    usgs.publish("us1", ago(minutes=20), updated=ago(minutes=1), status="deleted")
    round_with_revisions(listener)
    assert codes() == ["ci2"]
    assert Quake.objects.get(aliases="us1").code == "ci2"


def test_a_stale_cached_feed_does_not_undo_a_revision(usgs, listener):
    usgs.publish("us1", ago(minutes=20), updated=ago(minutes=1), mag=6.2)
    listener.attempt()
    usgs.publish("us1", ago(minutes=20), mag=5.7)
    listener.attempt()
    assert Quake.objects.get().mag == 6.2


def test_cells_are_fetched_again_only_when_more_people_have_reported(usgs, listener):
    ring = [[13.0, 42.0], [13.1, 42.0], [13.1, 42.1], [13.0, 42.1]]
    properties = {"name": "UTM:(33T 035 472 10000)<br>Amatrice", "cdi": 7.2, "nresp": 4}
    usgs.cells["us1"] = [{"geometry": {"coordinates": [ring]}, "properties": properties}]
    usgs.publish("us1", ago(minutes=20), cdi=7.2, felt=4)
    listener.attempt()
    properties.update(cdi=7.9, nresp=9)
    CellCheck.objects.update(checked_at=ago(minutes=6))
    listener.attempt()
    assert list(Quake.objects.get().cells.values_list("size_km", "cdi", "responses")) == [(10, 7.2, 4)]

    usgs.publish("us1", ago(minutes=20), updated=ago(minutes=1), cdi=7.9, felt=9)
    listener.attempt()
    assert list(Quake.objects.get().cells.values_list("cdi", "responses")) == [(7.9, 9)]


@pytest.mark.parametrize(
    ("fault", "wait", "error"),
    [
        ((429, "", {"Retry-After": "200"}), 200, "429 Too Many Requests"),
        ((503, ""), 15, "503 Service Unavailable"),
        ((None,), 15, "RemoteProtocolError"),
        ((200, "<html>Log in to the hotel's network</html>"), 15, "has no lat or lon column"),
    ],
)
def test_a_fault_is_shown_and_waited_out(usgs, listener, fault, wait, error):
    usgs.fail_once("all_hour", *fault)
    assert listener.attempt() == wait
    assert error in Feed.objects.get().error
    assert Feed.objects.get().health == Health.DOWN
    assert listener.attempt() == 60
    assert Feed.objects.get().health == Health.LISTENING


def test_history_of_any_period_can_be_fetched(usgs, listener):
    usgs.limit = 4
    for number in range(12):
        usgs.publish(f"us{number}", ago(days=400 + number), mag=2.6 + number / 4)
    out = io.StringIO()
    call_command("fetch_quakes", "--since", ago(days=500).isoformat(), "--min-magnitude=3", stdout=out)
    assert out.getvalue().startswith("added 10,")

    usgs.fail_once("/count", 503)
    with pytest.raises(UserError, match="503"):
        call_command("fetch_quakes", "--since=2020-01-01")


@pytest.mark.parametrize(
    ("kind", "name", "code"), [(EmscListener, "emsc", "20260101_00000{:02}"), (IngvListener, "ingv", "4552{:02}")]
)
def test_another_agency_is_read_through_empty_refused_and_full_replies(connect, kind, name, code):
    with Catalogue() as server:
        listener = kind(connect(name, server))
        listener.limit = 10
        assert listener.attempt() == 60
        for number in range(25):
            server.publish(code.format(number), ago(minutes=3 * number))
        server.fail_once("/query", 429, "", {"X-RateLimit-Reset": "90"})
        assert listener.attempt() == 90
        assert listener.attempt() == listener.attempt() == 60
    assert codes() == [code.format(number) for number in range(25)]
    assert set(Quake.objects.values_list("depth", flat=True)) == {7.0}


def test_one_quake_from_three_agencies_is_one_quake(connect, usgs, listener):
    origin = ago(minutes=5)
    with Catalogue() as emsc, Catalogue() as ingv:
        ingv.publish("45520882", origin, mag=4.8)
        emsc.publish("20260101_0000001", origin + timedelta(seconds=3))
        usgs.publish("us1", origin + timedelta(seconds=1), mag=5.2)
        listeners = [IngvListener(connect("ingv", ingv)), EmscListener(connect("emsc", emsc)), listener]
        for each in listeners * 2 + listeners[:2]:
            each.attempt()
    quake = Quake.objects.get()
    assert (quake.code, quake.mag, quake.aliases.count(), quake.revisions.count()) == ("us1", 5.2, 3, 3)


@pytest.mark.django_db(transaction=True)
def test_a_source_is_started_when_an_admin_switches_it_on(connect, usgs):
    usgs.publish("us1", ago(minutes=2))
    connect("usgs", usgs)
    Feed.objects.update(enabled=False)
    stopping = threading.Event()
    requests_while_off = []

    def admin():
        time.sleep(0.2)
        requests_while_off.extend(usgs.requests)
        Feed.objects.update(enabled=True)
        deadline = time.monotonic() + 30
        while not Feed.objects.get().cursor and time.monotonic() < deadline:
            time.sleep(0.05)
        connection.close()
        stopping.set()

    threading.Thread(target=admin).start()
    listen(stopping, look_every=0.05)
    assert (requests_while_off, codes()) == ([], ["us1"])


def test_nothing_listens_offline(settings):
    settings.OFFLINE = True
    with pytest.raises(UserError, match="offline"):
        call_command("listen")
