"""Names are resolved by a stub, and the only connections are to the test's own server on loopback."""

import pytest

from quakeapp.alerts.delivering import send_test
from quakeapp.alerts.transports import Undelivered, chat, guard, webhook
from tests.alerts.scene import make_channel

# It is only ever judged, never connected to.
PUBLIC = "93.184.216.34"


@pytest.fixture
def answer_with(monkeypatch):
    def stub(*addresses):
        asked = []

        def getaddrinfo(host, *arguments, **options):
            asked.append(host)
            return [(0, 0, 0, "", (address, 0)) for address in addresses]

        monkeypatch.setattr(guard, "getaddrinfo", getaddrinfo)
        return asked

    return stub


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.7.7", "169.254.7.7", "100.64.0.9", "224.0.0.9"),
        *("::1", "::", "fe80::7", "fd12::7", "fec0::7", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"),
    ],
)
def test_a_name_with_any_address_that_is_not_public_is_refused(answer_with, address):
    answer_with(PUBLIC, address)
    with pytest.raises(Undelivered, match="private address"):
        guard.resolve("partner.test", allow_private=False)
    assert guard.resolve("partner.test", allow_private=True) == [PUBLIC, address]


def test_public_addresses_pass(answer_with):
    answer_with(PUBLIC, f"64:ff9b::{PUBLIC}")
    assert len(guard.resolve("partner.test", allow_private=False)) == 2


@pytest.mark.parametrize("kind", ["webhook", "chat"])
def test_nothing_is_sent_to_a_private_host(db, receiver, answer_with, kind):
    answer_with("127.0.0.1")
    address = receiver.url if kind == "webhook" else f"mmost://127.0.0.1:{receiver.server_port}/token"
    delivery = send_test(make_channel(kind, address))
    assert (delivery.state, receiver.heard) == ("failed", [])
    assert "private address" in delivery.outcome


def test_the_connection_goes_to_the_address_that_was_checked(db, receiver, answer_with, monkeypatch):
    asked = answer_with("127.0.0.1")
    monkeypatch.setenv("HTTP_PROXY", receiver.url)
    host = f"partner.test:{receiver.server_port}"
    assert send_test(make_channel("webhook", f"http://{host}/hook", allow_private=True)).state == "delivered"
    assert asked == ["partner.test"]
    # Through a proxy, the path would be the whole URL.
    assert [(request.path, request.headers["Host"]) for request in receiver.heard] == [("/hook", host)]


@pytest.mark.parametrize("kind", ["webhook", "chat"])
def test_a_redirect_is_not_followed(db, receiver, answer_with, kind):
    answer_with("127.0.0.1")
    receiver.answers = [(307, {"Location": f"{receiver.url}/elsewhere"})]
    address = receiver.url if kind == "webhook" else f"mmost://127.0.0.1:{receiver.server_port}/token?redirect=yes"
    assert send_test(make_channel(kind, address, allow_private=True)).state == "failed"
    assert len(receiver.heard) == 1


@pytest.mark.parametrize(
    ("transport", "address"),
    [
        *((webhook, address) for address in ["partner.test", "ftp://partner.test/", "https://", "http://a.test:0x/"]),
        *((chat, address) for address in ["json://partner.test/", "syslog://", "slack://", "hello"]),
    ],
)
def test_an_address_of_another_kind_is_refused(transport, address):
    with pytest.raises(Undelivered):
        transport.check(address)


@pytest.mark.parametrize(
    "address",
    ["https://hooks.slack.com/services/T1AAAAAAA/B1AAAAAAA/aaaaaaaaaaaaaaaaaaaaaaaa", "tgram://123456789:abcdefg/-100"],
)
def test_a_chat_services_own_address_is_understood(address):
    assert chat.check(address).service_name in ("Slack", "Telegram")
