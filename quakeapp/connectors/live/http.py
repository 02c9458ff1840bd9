"""What the HTTP services have in common."""

from datetime import datetime, timedelta
from importlib.metadata import version

import httpx
from django.utils import timezone

from quakeapp.connectors.conventions import Conventions

USER_AGENT = f"quakeapp/{version('quakeapp')}"
TIMEOUT = httpx.Timeout(60, connect=10)
LONGEST_ASKED_WAIT = timedelta(hours=1)


class ServiceError(Exception):
    """A service will not give what we need. The message is shown on the status page."""

    def __init__(self, message: str, status: int = 0, wait: float = 0) -> None:
        super().__init__(message)
        self.status = status
        # The seconds that the service asked us to stay away.
        self.wait = wait


def client(address: str = "", token: str = "") -> httpx.Client:
    headers = {"User-Agent": USER_AGENT} | ({"Authorization": f"Bearer {token}"} if token else {})
    # On a redirect to another origin, httpx leaves the token behind.
    return httpx.Client(base_url=address, headers=headers, timeout=TIMEOUT, follow_redirects=True)


def checked(response: httpx.Response) -> httpx.Response:
    """Raise ServiceError for a refusal. Its body and query are left out, as either may hold a secret."""
    if response.is_success:
        return response
    status = response.status_code
    reset = response.headers.get("X-RateLimit-Reset") or response.headers.get("X-Rate-Limit-Reset")
    wait = seconds_until(response.headers.get("Retry-After") or (reset if status == 429 else None))
    hint = ": the token is missing or not accepted" if status == 401 else ""
    message = f"{response.url.host} answered {status} {httpx.codes.get_reason_phrase(status)}{hint}"
    raise ServiceError(message, status, wait)


def seconds_until(header: str | None) -> float:
    """Services give the end of a wait as seconds left, as epoch seconds or as a date."""
    if not header:
        return 0
    now = timezone.now()
    try:
        end: datetime = now + timedelta(seconds=int(header)) if len(header) < 9 else Conventions().time(header)
    except ValueError:
        return 0
    return min(max(end - now, timedelta()), LONGEST_ASKED_WAIT).total_seconds()
