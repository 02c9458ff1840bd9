"""USGS: the feed for what is new, and queries for history, revisions, deletions and DYFI cells."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

import httpx
from django.db.models import F, QuerySet
from django.utils import timezone

from quakeapp.changes.models import Mode
from quakeapp.connectors.formats import usgs
from quakeapp.connectors.live import http
from quakeapp.connectors.live.fdsn import QUERY, halves, read_reply, save_news, stamp
from quakeapp.connectors.live.listener import Listener
from quakeapp.connectors.models import CellCheck
from quakeapp.connectors.records import QuakeWithdrawal
from quakeapp.connectors.saving import QuakeNews, save_quakes
from quakeapp.quakes.cells import store_cells
from quakeapp.quakes.models import Quake

FEED = "/earthquakes/feed/v1.0/summary/all_hour.geojson"
COUNT = "/fdsnws/event/1/count"
BACKFILL = timedelta(days=30)
# Intensities keep changing for weeks. Unless told, a query looks only at the last 30 days' events.
REVISED_FOR = timedelta(days=90)
REVISIONS_EVERY = CELLS_EVERY = timedelta(minutes=5)
# An update may take a while to reach every one of USGS's servers.
OVERLAP = timedelta(minutes=10)
CELLS_PER_ROUND = 5


def search(client: httpx.Client, start: datetime, end: datetime, **filters: Any) -> Iterator[list[QuakeNews]]:
    """The events of any period, in as many pages as the limit of a query demands."""
    query = {"format": "geojson", "starttime": stamp(start), "endtime": stamp(end), **filters}
    size = http.checked(client.get(COUNT, params=query)).json()
    # With room for events that arrive between the two requests.
    if size["count"] > size["maxAllowed"] * 0.95:
        for half in halves(start, end):
            yield from search(client, *half, **filters)
    elif size["count"]:
        yield read_reply(client.get(QUERY, params=query))


def lacking_cells() -> QuerySet[Quake]:
    """Felt quakes with reports that their stored cells do not count yet."""
    felt = Quake.objects.standing().filter(felt__gte=1)
    return felt.exclude(cell_check__felt=F("felt")).exclude(cell_check__checked_at__gt=timezone.now() - CELLS_EVERY)


def fetch_cells(client: httpx.Client, quake: Quake) -> None:
    # Noted first, so that a quake whose reply keeps failing does not hold up the others.
    check, _ = CellCheck.objects.update_or_create(quake=quake, defaults={"felt": 0, "checked_at": timezone.now()})
    response = client.get(QUERY, params={"format": "geojson", "eventid": quake.code})
    if response.status_code == 409:
        save_news([QuakeWithdrawal(ids=(quake.code,))])
    elif response.status_code != 404:
        for address in usgs.cell_addresses(http.checked(response).json()):
            # By its path alone: a reply must not send us to another host.
            reply = client.get(httpx.URL(address).path)
            if reply.status_code != 404:
                store_cells(quake, read_reply(reply), Mode.BACKFILL, timezone.now())
    check.felt = quake.felt or 0
    check.save()


class UsgsListener(Listener):
    interval = 60

    def listen(self) -> None:
        now = timezone.now()
        with http.client(self.address) as client:
            save_news(read_reply(client.get(FEED)))
            self.note_progress(now)
            self.catch_up(client, now)
            for quake in lacking_cells().filter(time__gte=now - BACKFILL).order_by("-time")[:CELLS_PER_ROUND]:
                fetch_cells(client, quake)

    def catch_up(self, client: httpx.Client, now: datetime) -> None:
        """The feed goes by origin time and says nothing of deletions, so all else is asked for by update time."""
        if "revised_up_to" not in self.feed.cursor:
            for news in search(client, now - BACKFILL, now):
                save_quakes(news, Mode.BACKFILL, timezone.now())
        else:
            since = datetime.fromisoformat(self.feed.cursor["revised_up_to"])
            if now - since < REVISIONS_EVERY:
                return
            for news in search(
                client, since - REVISED_FOR, now, updatedafter=stamp(since - OVERLAP), includedeleted="true"
            ):
                save_news(news)
        self.note_progress(now, revised_up_to=now.isoformat())
