"""Plays an archive into the store at a chosen pace, on the archive's own clock."""

import heapq
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from operator import itemgetter
from typing import Any

import orjson
from django.db import connection, transaction

from quakeapp.changes.models import Mode
from quakeapp.connectors.coverage import Interval
from quakeapp.connectors.saving import PostWriter, save_quakes
from quakeapp.posts.records import PostRecord
from quakeapp.quakes.records import QuakeRecord
from quakeapp.runtime.database import copy_rows

# However fast the replay, nothing is stored later than this after its time.
LONGEST_STEP = timedelta(minutes=1)
# Assumed where a catalogue does not say when it last changed an event.
INTENSITY_DELAY = timedelta(days=1)

Event = tuple[datetime, PostRecord | QuakeRecord]


def shelve(posts: Iterable[PostRecord]) -> None:
    """Put an archive, of any size and in any order, in a temporary table for PostgreSQL to sort."""
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE IF EXISTS pg_temp.archive")
        cursor.execute("CREATE TEMP TABLE archive (number serial, time timestamptz, post text)")
    copy_rows("archive", ["time", "post"], ((post.created_at, orjson.dumps(post).decode()) for post in posts))


def shelved_posts() -> Iterator[Event]:
    with connection.chunked_cursor() as cursor:
        cursor.execute("SELECT time, post FROM archive ORDER BY time, number")
        for created_at, post in cursor:
            yield created_at, PostRecord(**orjson.loads(post) | {"created_at": created_at})


def as_announced(quakes: Iterable[QuakeRecord], delay: timedelta) -> list[Event]:
    """Each quake twice: bare, once a network would have located it, and whole, when USGS last changed it."""
    events: list[Event] = []
    for quake in quakes:
        located = quake.time + delay
        bare = replace(quake, updated=None, has_intensity=False, cdi=None, mmi=None, felt=None, alert="")
        events.append((located, bare))
        if quake.cdi is not None or quake.mmi is not None:
            events.append((max(quake.updated or quake.time + INTENSITY_DELAY, located + LONGEST_STEP), quake))
    return sorted(events, key=itemgetter(0))


def play(quakes: list[Event], writer: PostWriter, coverage: list[Interval], speed: float) -> Iterator[datetime]:
    """Yield the archive's clock after each step. Stretches in which nobody listened take no time."""
    ends: list[tuple[datetime, Any]] = [(end, None) for _, end in sorted(coverage, key=itemgetter(1))]
    events = heapq.merge(quakes, shelved_posts(), ends, key=itemgetter(0))
    if not (upcoming := next(events, None)):
        return
    clock, deadline = min([upcoming[0], *(start for start, _ in coverage)]), time.monotonic()
    while upcoming:
        if not any(start <= clock < end for start, end in coverage):
            clock = min([upcoming[0], *(start for start, _ in coverage if start > clock)])
        # A step for each second on the wall, also in a silence: that too is evidence.
        now = clock + timedelta(seconds=min(speed, (upcoming[0] + LONGEST_STEP - clock).total_seconds()))
        deadline += (now - clock).total_seconds() / speed
        time.sleep(max(deadline - time.monotonic(), 0))
        due = []
        while upcoming and upcoming[0] <= now:
            due.append(upcoming[1])
            upcoming = next(events, None)
        _step(due, writer, [(max(a, clock), min(b, now)) for a, b in coverage if a <= now and b >= clock], now)
        clock = now
        yield clock


@transaction.atomic
def _step(due: list[Any], writer: PostWriter, heard: list[Interval], now: datetime) -> None:
    if quakes := [record for record in due if isinstance(record, QuakeRecord)]:
        save_quakes(quakes, Mode.REPLAY, now)
    writer.save([record for record in due if isinstance(record, PostRecord)], now)
    for start, end in heard:
        writer.source.cover(start, end, Mode.REPLAY, now)
