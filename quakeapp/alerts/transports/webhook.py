"""Standard Webhooks."""

from contextlib import suppress

import httpx
import orjson
from django.utils import timezone
from django.utils.http import parse_http_date_safe
from standardwebhooks import Webhook

from quakeapp.alerts.message import Message
from quakeapp.alerts.models import Channel
from quakeapp.alerts.transports import Undelivered
from quakeapp.alerts.transports.guard import resolve

TIMEOUT = httpx.Timeout(15, connect=5)


def check(address: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(address)
        if url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) < 2**16:
            return url
    raise Undelivered("A webhook's address is a URL that begins with https:// or http://.", is_final=True)


def send(channel: Channel, message: Message) -> str:
    body = orjson.dumps(message.as_json(), option=orjson.OPT_UTC_Z).decode()
    identifier, now = str(message.alert.uid), timezone.now()
    headers = {
        "content-type": "application/json",
        "user-agent": "quakeapp",
        "webhook-id": identifier,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(channel.secret).sign(identifier, now, body),
    }
    try:
        response = post(check(channel.address), headers, body, channel.allow_private)
    except httpx.TransportError as error:
        raise Undelivered(f"{type(error).__name__}: {error}") from None

    answer = f"HTTP {response.status_code}"
    if response.is_success:
        return answer
    if response.status_code == httpx.codes.GONE:
        Channel.objects.filter(pk=channel.pk).update(is_enabled=False)
        raise Undelivered(f"{answer}: the receiver wants no more, so the channel is disabled.", is_final=True)
    if response.is_redirect:
        raise Undelivered(f"{answer}: redirects are not followed.")
    raise Undelivered(answer, retry_after=seconds_until(response.headers.get("retry-after", "")))


def post(url: httpx.URL, headers: dict[str, str], body: str, allow_private: bool) -> httpx.Response:
    """Connect to the very address that was checked: asked a second time, the name could give another."""
    host = url.raw_host.decode()
    *others, last = resolve(host, allow_private)
    headers = {**headers, "host": url.netloc.decode()}

    def post_to(address: str) -> httpx.Response:
        target, tls = url.copy_with(host=address), {"sni_hostname": host}
        # Streamed and not read, since the body could be of any size.
        with client.stream("POST", target, headers=headers, content=body, extensions=tls) as response:
            return response

    # A transport of our own, so that no proxy from the environment is used.
    with httpx.Client(transport=httpx.HTTPTransport(), timeout=TIMEOUT, follow_redirects=False) as client:
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return post_to(address)
        return post_to(last)


def seconds_until(retry_after: str) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    return (parse_http_date_safe(retry_after) or 0) - timezone.now().timestamp()
