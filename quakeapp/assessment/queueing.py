"""Reads the change log, and notes in the tables which posts and quakes it leaves out of date."""

from datetime import datetime, timedelta
from typing import Any

from django.db import connection
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from modeling.intensity.seismic import SEQUENCE_TIME
from quakeapp.assessment.backlog import POSTS_READER, QUAKES_READER
from quakeapp.assessment.models import Assessment, PendingBatch
from quakeapp.changes.following import follow
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.posts.models import Coverage, Post
from quakeapp.quakes.models import Quake
from quakeapp.registry.models import ModelVersion, Task
from quakeapp.runtime.database import id_array

BATCH_SIZE = 3000
BY_URGENCY = [Mode.LIVE, Mode.REPLAY, Mode.BACKFILL]
URGENCY = Case(*(When(mode=mode, then=rank) for rank, mode in enumerate(BY_URGENCY)))
# No quake's window of posts is longer.
REACH = timedelta(minutes=50)
NEARBY_KM = 300
TALKED_OF_ALL_DAY = 5.0  # Magnitude.


def follow_changes() -> None:
    follow_posts()
    follow_quakes()


def follow_posts() -> None:
    follow(POSTS_READER, [Kind.POSTS], queue_arrivals)


def follow_quakes() -> None:
    follow(QUAKES_READER, [Kind.QUAKES, Kind.SCORED, Kind.ERASED, Kind.COVERAGE, Kind.MODEL], handle)


def handle(change: Change) -> None:
    if change.mode == Mode.REPLAY:
        # The archive's clock is only for quakes that it has reached and that have never been assessed by a later one.
        clock = Change.objects.replay_clock() or change.known_at
        is_ahead = Q(time__gt=clock) | Exists(
            Assessment.objects.current().filter(quake=OuterRef("pk"), as_of__gt=clock)
        )
        affected = affected_by(change)
        queue_quakes(affected.exclude(is_ahead), Mode.REPLAY, change.known_at)
        queue_quakes(affected.filter(is_ahead), Mode.BACKFILL, change.known_at)
    else:
        queue_quakes(affected_by(change), change.mode, change.known_at)


def covered() -> QuerySet[Quake]:
    """Quakes near whose time a source was listening. Posts bear on no others."""
    listening = Coverage.objects.filter(start__lte=OuterRef("time") + REACH, end__gte=OuterRef("time"))
    return Quake.objects.filter(Exists(listening))


def affected_by(change: Change) -> QuerySet[Quake]:
    if change.kind == Kind.QUAKES:
        return Quake.objects.filter(pk__any=[*change.ids, *neighbours_of(change.ids)])
    if change.kind == Kind.MODEL:
        is_damage = ModelVersion.objects.filter(pk__in=change.ids, task=Task.DAMAGE).exists()
        return Quake.objects.none() if is_damage else covered()
    if change.kind == Kind.ERASED:
        times = Post.objects.filter(pk__any=change.ids, created_at__range=(OuterRef("time"), OuterRef("time") + REACH))
        return Quake.objects.filter(Exists(times), time__gte=change.known_at - REACH)

    assert change.start and change.end
    # Later quakes too: what their sources heard then is part of their baseline.
    sources = Coverage.objects.filter(start__lte=change.end, end__gte=change.start).values("source")
    later = Coverage.objects.filter(source__in=sources, start__lte=OuterRef("time") + REACH, end__gte=OuterRef("time"))
    return Quake.objects.assessable().filter(Exists(later), time__gte=change.start - REACH)


def neighbours_of(ids: list[int]) -> list[int]:
    """Other quakes whose prediction these bear on: they share posts with them, or follow them in a sequence."""
    periods: dict[str, Any] = {"reach": REACH, "context": SEQUENCE_TIME}
    with connection.cursor() as cursor:
        cursor.execute(
            """
            WITH changed AS (SELECT id, time, mag, epicentre FROM quakes_quake WHERE id = ANY(%(ids)s)),
            others AS MATERIALIZED (
                SELECT id, time, epicentre,
                       EXISTS (SELECT FROM posts_coverage WHERE start <= time + %(reach)s AND "end" >= time) AS is_heard
                FROM unnest((SELECT range_agg(tstzrange(time - %(reach)s, time + %(context)s)) FROM changed)) AS span
                JOIN quakes_quake ON time BETWEEN lower(span) AND upper(span)
                WHERE id NOT IN (SELECT id FROM changed)
            )
            SELECT id FROM others WHERE EXISTS (
                SELECT FROM changed
                WHERE others.time BETWEEN changed.time - %(reach)s AND changed.time + %(context)s AND (
                    is_heard AND (others.time < changed.time + %(reach)s OR changed.mag >= %(loud)s)
                    OR others.time > changed.time AND ST_DWithin(others.epicentre, changed.epicentre, %(metres)s, false)
                )
            )
            """,
            {"ids": ids, "metres": NEARBY_KM * 1000, "loud": TALKED_OF_ALL_DAY, **periods},
        )
        return [pk for (pk,) in cursor.fetchall()]


def queue_arrivals(change: Change) -> None:
    if len(change.ids) > BATCH_SIZE:
        queue_posts(change.ids, change.mode, change.known_at)
    else:
        alike = {name: getattr(change, name) for name in ("start", "end", "mode", "known_at")}
        PendingBatch.objects.create(posts=id_array(change.ids), **alike)


def queue_posts(ids: list[int], mode: str, known_at: datetime, size: int = BATCH_SIZE) -> None:
    posts = list(Post.objects.filter(pk__any=ids).order_by("created_at").values_list("pk", "created_at"))
    parts = (posts[first : first + size] for first in range(0, len(posts), size))
    PendingBatch.objects.bulk_create(
        PendingBatch(posts=[pk for pk, _ in part], start=part[0][1], end=part[-1][1], mode=mode, known_at=known_at)
        for part in parts
    )


def queue_quakes(quakes: QuerySet[Quake], mode: str, known_at: datetime) -> None:
    """A quake that is waiting already keeps its place, unless this news is more urgent."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            INSERT INTO assessment_pendingquake AS pending (quake_id, mode, known_at, error)
            SELECT id, %(mode)s, %(known_at)s, '' FROM unnest(%(ids)s::bigint[]) AS id ORDER BY id
            ON CONFLICT (quake_id) DO UPDATE SET mode = excluded.mode, known_at = excluded.known_at, error = ''
            WHERE pending.error <> '' OR pending.mode = ANY(%(less_urgent)s)
            """,
            {
                "mode": mode,
                "known_at": known_at,
                "ids": list(quakes.values_list("pk", flat=True)),
                "less_urgent": BY_URGENCY[BY_URGENCY.index(Mode(mode)) + 1 :],
            },
        )
