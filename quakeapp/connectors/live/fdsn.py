"""Catalogues that answer FDSN event queries: EMSC and INGV here, and USGS on top of these."""

import io
import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Any

import httpx
from django.utils import timezone

from quakeapp.changes.models import Mode
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import InputFile
from quakeapp.connectors.live import http
from quakeapp.connectors.live.listener import FRESH, Listener
from quakeapp.connectors.reading import Reading, Report
from quakeapp.connectors.recognition import quake_contents
from quakeapp.connectors.saving import QuakeNews, save_quakes
from quakeapp.quakes.records import QuakeRecord

logger = logging.getLogger(__name__)

QUERY = "/fdsnws/event/1/query"
# A revision of an older quake alerts nobody.
ONGOING = timedelta(days=1)
SHORTEST_SPAN = timedelta(seconds=2)


def stamp(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%S}"


def halves(start: datetime, end: datetime) -> list[tuple[datetime, datetime]]:
    """Results are paged by time, since offsets shift as events change. The newer half comes first."""
    if end - start < SHORTEST_SPAN:
        raise http.ServiceError("The catalogue has too many events in one second")
    middle = start + (end - start) / 2
    return [(middle, end), (start, middle)]


def read_reply(response: httpx.Response) -> list[Any]:
    """The records of a reply, read as a file of the same content would be."""
    if http.checked(response).status_code == 204:
        return []
    file = InputFile(f"The reply of {response.url.host}", io.BytesIO(response.content), "utf-8")
    return list(Reading(file, quake_contents, Conventions(), Report(file.name), logger.warning))


def save_news(news: Sequence[QuakeNews]) -> Counter[str]:
    """Store what is happening now as live, and whatever we are only catching up on as backfill."""
    now = timezone.now()
    live: list[QuakeNews] = []
    late: list[QuakeNews] = []
    for each in news:
        time = each.time if isinstance(each, QuakeRecord) else now
        (live if now - time < ONGOING and now - (each.updated or time) < FRESH else late).append(each)
    return save_quakes(live, Mode.LIVE, now) + save_quakes(late, Mode.BACKFILL, now)


class CatalogueListener(Listener):
    """Asks each minute for the recent hours again, which also brings their revisions."""

    interval = 60
    limit = 1000
    look_back = timedelta(hours=6)
    longest_catch_up = timedelta(days=30)

    def listen(self) -> None:
        now = timezone.now()
        start = max(self.feed.read_up_to or now, now - self.longest_catch_up) - self.look_back
        with http.client(self.address) as client:
            for news in self.pages(client, start, now + timedelta(minutes=1)):
                save_news(news)
        self.note_progress(now)

    def pages(self, client: httpx.Client, start: datetime, end: datetime) -> Iterator[list[QuakeNews]]:
        response = client.get(QUERY, params=self.query(start, end) | {"limit": self.limit})
        news = read_reply(response)
        if response.headers.get("X-RateLimit-Remaining") == "0":
            self.stopping.wait(http.seconds_until(response.headers.get("X-RateLimit-Reset")))
        # A row that could not be read also took a place in the reply.
        if len(news) < self.limit * 0.9:
            yield news
        else:
            for half in halves(start, end):
                yield from self.pages(client, *half)

    def query(self, start: datetime, end: datetime) -> dict[str, Any]:
        raise NotImplementedError


class EmscListener(CatalogueListener):
    def query(self, start: datetime, end: datetime) -> dict[str, Any]:
        return {"format": "json", "start": stamp(start), "end": stamp(end)}


class IngvListener(CatalogueListener):
    def query(self, start: datetime, end: datetime) -> dict[str, Any]:
        return {"format": "text", "starttime": stamp(start), "endtime": stamp(end)}
