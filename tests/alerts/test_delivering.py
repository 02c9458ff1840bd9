import json
import os
import subprocess
import sys
from contextlib import contextmanager
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.db import connection
from django.utils import timezone
from standardwebhooks import Webhook, WebhookVerificationError

from quakeapp.alerts import tasks
from quakeapp.alerts.delivering import BACKOFF, send_test
from quakeapp.alerts.models import Alert, Delivery
from quakeapp.alerts.models.rules import new_secret
from tests.alerts.scene import delete, deliver, make_channel, make_rule, predict, report, strike
from tests.api.partner import examples
from tests.install import eventually, free_port

pytestmark = pytest.mark.django_db


@pytest.fixture
def webhook(receiver):
    channel = make_channel("webhook", f"{receiver.url}/hook", allow_private=True)
    make_rule(channel, least_intensity=6, trapped=True)
    return channel


def retry_now():
    Delivery.objects.filter(state="pending").update(next_attempt_at=timezone.now())
    deliver()


def test_a_webhook_verifies_with_the_standard_library(receiver, webhook):
    quake = strike(place="Città di Castello")
    deliver()
    [request] = receiver.heard
    event = Webhook(webhook.secret).verify(request.body, dict(request.headers))
    assert (event["type"], event["data"]["status"]) == ("alert.shaking", "actual")
    assert event["data"]["id"] == request.headers["webhook-id"]
    assert (event["data"]["quake"]["id"], event["data"]["quake"]["p_strong"]) == (quake.code, 0.9)
    with pytest.raises(WebhookVerificationError):
        Webhook(new_secret()).verify(request.body, dict(request.headers))
    assert list(Delivery.objects.values_list("state", "outcome")) == [("delivered", "HTTP 200")]


def test_the_receiver_in_the_docs_takes_a_repeated_alert_once(receiver, webhook, capsys):
    receiver.answers = [(500, {})]
    strike()
    deliver()
    retry_now()
    program = {}
    exec(*examples("alerts.md", "python"), program)
    for request in receiver.heard:
        program["receive"](webhook.secret, dict(request.headers), request.body)
    assert len(receiver.heard) == 2
    assert capsys.readouterr().out == "alert.shaking Very strong shaking (VII) predicted: M 6.0 Santa Rosa, CA\n"


def test_a_failure_is_retried_later_under_the_same_id(receiver, webhook):
    receiver.answers = [(500, {}), (429, {"Retry-After": "900"})]
    strike()
    pauses = []
    for _ in range(2):
        retry_now()
        deliver()
        delivery = Delivery.objects.get()
        pauses.append((delivery.next_attempt_at - delivery.last_attempt_at) / timedelta(seconds=1))
    retry_now()
    assert 5 <= pauses[0] < 900 <= pauses[1]
    assert [request.headers["webhook-id"] for request in receiver.heard] == [str(Alert.objects.get().uid)] * 3
    assert Delivery.objects.get().state == "delivered"


def test_retries_end(receiver, webhook):
    receiver.answers = [(503, {})] * 20
    strike()
    for _ in range(20):
        retry_now()
    assert list(Delivery.objects.values_list("state", "attempts")) == [("failed", len(BACKOFF) + 1)]


def test_a_receiver_that_is_gone_is_disabled(receiver, webhook):
    receiver.answers = [(410, {})]
    strike()
    deliver()
    webhook.refresh_from_db()
    assert (webhook.is_enabled, Delivery.objects.get().state) == (False, "failed")


def test_a_cancel_never_overtakes_its_alert(receiver, webhook):
    receiver.answers = [(500, {})]
    delete(strike())
    deliver()
    retry_now()
    first, again, cancel = (json.loads(request.body) for request in receiver.heard)
    assert first["type"] == again["type"] == "alert.shaking"
    assert (cancel["type"], cancel["data"]["cancels"]) == ("alert.cancel", [first["data"]["id"]])


def test_mail_arrives_in_one_thread_and_text_stays_text(inbox):
    make_rule(make_channel("email", "duty@example.org"), least_intensity=6)
    predict(strike(place="Città\r\nBcc: someone@example.org"), cdi=8)
    deliver()
    (recipients, first), (_, second) = inbox
    assert recipients == ["duty@example.org"]
    assert first["Subject"].strip() == "Very strong shaking (VII) predicted: M 6.0 Città Bcc: someone@example.org"
    assert first["Bcc"] is None
    assert "Chance of VI or more: 90%" in first.get_content()
    assert second["In-Reply-To"].strip() == first["Message-ID"].strip()


def test_mail_waits_for_a_server_that_is_down(inbox, settings):
    make_rule(make_channel("email", "duty@example.org"), least_intensity=6)
    port, settings.EMAIL_PORT = settings.EMAIL_PORT, free_port()
    strike()
    deliver()
    assert "ConnectionRefusedError" in Delivery.objects.get(state="pending").outcome
    settings.EMAIL_PORT = port
    retry_now()
    assert len(inbox) == 1


def test_a_chat_hears_of_it_and_a_post_cannot_ping_the_room(receiver):
    address = f"mmost://127.0.0.1:{receiver.server_port}/abcdefghijklmnopqrstuvwxyz"
    make_rule(make_channel("chat", address, allow_private=True), trapped=True)
    strike()
    report("@channel <!here> we are trapped, ring +39 333 1234567", tags=["trapped"])
    deliver()
    text = json.loads(receiver.heard[0].body)["text"]
    assert "we are trapped, ring […]" in text
    assert "@channel" not in text and "<!here>" not in text
    assert Delivery.objects.get().state == "delivered"


def test_an_exercise_and_a_test_say_what_they_are(receiver, webhook, settings):
    settings.EXERCISE = True
    strike()
    deliver()
    send_test(webhook)
    exercise, test = (json.loads(request.body)["data"] for request in receiver.heard)
    assert (exercise["status"], test["status"]) == ("exercise", "test")
    assert exercise["headline"].startswith("[EXERCISE] ") and test["headline"].startswith("[TEST] ")


@contextmanager
def worker(home):
    database = connection.settings_dict
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "quakeapp.settings",
        "QUAKEAPP_HOME": str(home.path),
        "DATABASE_URL": f"postgres://{database['USER']}@{quote(database['HOST'], safe='')}/{database['NAME']}",
    }
    options = ["--pool=solo", "--queues=alerts", "--without-mingle", "--without-gossip"]
    command = [sys.executable, "-m", "celery", "--app=quakeapp.celery", "--quiet", "worker", *options]
    with subprocess.Popen(command, env=environment) as process:
        try:
            yield
        finally:
            process.kill()


def in_rounds(condition):
    eventually(lambda: tasks.follow_changes.delay() and condition(), pause=0.3)


@pytest.mark.django_db(transaction=True)
def test_a_hanging_receiver_delays_no_other_and_killing_the_worker_loses_nothing(receiver, settings):
    slow, quick = (make_channel("webhook", receiver.url + path, allow_private=True) for path in ("/hang", "/hook"))
    make_rule(slow, quick, least_intensity=6)
    strike()
    with worker(settings.HOME):
        in_rounds(lambda: len(receiver.heard) == 2 and quick.deliveries.get().state == "delivered")
    assert list(slow.deliveries.values_list("state", "attempts")) == [("pending", 0)]

    receiver.released.set()
    with worker(settings.HOME):
        in_rounds(lambda: slow.deliveries.get().state == "delivered")
    assert sorted(request.path for request in receiver.heard) == ["/hang", "/hang", "/hook"]
    assert {request.headers["webhook-id"] for request in receiver.heard} == {str(Alert.objects.get().uid)}
