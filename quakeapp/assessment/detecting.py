"""Watches stored posts for bursts, says where each is, and matches it to a quake when the catalogue has one.

Alarms need only a post's text and time, so they do not wait for it to be scored.
"""

import logging
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import islice

import pandas as pd
from django.db import OperationalError, transaction
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Length
from django.db.models.lookups import LessThanOrEqual

from modeling import detection
from modeling.detection import FIRST_MINUTES, ONE_EVENT, RECENT, USUAL, WINDOWS, Alarm, Area
from quakeapp.assessment.frames import INTERVALS, TIME, frame_of, quake_frame, rows_of
from quakeapp.assessment.models import Detection
from quakeapp.changes.following import PAGE, follow
from quakeapp.changes.models import Change, Kind
from quakeapp.posts.models import Coverage, Post
from quakeapp.quakes.models import Quake

logger = logging.getLogger(__name__)

READER = "detection"
KINDS = [Kind.POSTS, Kind.COVERAGE, Kind.SCORED, Kind.QUAKES]
# This many cries in this time is loud.
LOUD, LOUDNESS_TIME = 20, timedelta(seconds=5)
MOST_COUNTED = 1000
# The text comes first.
HEARD = {"text": str, "created_at": TIME, "author": str, "sources": object}
LOCATED = dict.fromkeys(["lat", "lon", *(f"description__home_{part}" for part in ["lat", "lon", "town"])], float)
WITNESS = {"text": str, **{name.removeprefix("description__"): float for name in LOCATED}}


def follow_changes() -> None:
    done: set[int] = set()

    def handle(change: Change) -> None:
        """Deal with the waiting changes of this kind together: in a surge each would search the same minutes."""
        if change.pk not in done:
            alike = Change.objects.filter(kind=change.kind, mode=change.mode, position__gte=change.position)
            changes = list(alike.order_by("position")[:PAGE])
            done.update(change.pk for change in changes)
            try:
                with transaction.atomic():
                    _catch_up(changes)
            except OperationalError:
                raise
            except Exception:
                # Not tried again: an alarm is no use late, and the next posts search the same minutes.
                logger.exception("Some posts could not be searched for bursts.")

    if Change.objects.unread_by(READER).filter(kind__in=KINDS).exists():
        follow(READER, KINDS, handle)


def _catch_up(changes: Sequence[Change]) -> None:
    kind, mode, now = changes[-1].kind, changes[-1].mode, changes[-1].known_at
    ids = [pk for change in changes for pk in change.ids]
    if kind == Kind.QUAKES:
        possible = Quake.objects.filter(
            pk__any=ids, time__range=(OuterRef("started_at") - ONE_EVENT, OuterRef("detected_at"))
        )
        stale = Detection.objects.filter(Q(quake__any=ids) | Exists(possible))
    elif kind == Kind.SCORED:
        # Their authors' profiles have now been read.
        overlaps = (Q(started_at__lte=each.end, read_until__gte=each.start) for each in changes)
        stale = Detection.objects.alias(read_until=F("detected_at") + FIRST_MINUTES).filter(
            Q(*overlaps, _connector=Q.OR)
        )
    else:
        spans = (Q(created_at__range=(change.start, change.end)) for change in changes)
        news = Q(pk__any=ids) if kind == Kind.POSTS else Q(*spans, _connector=Q.OR)
        times = _cries(Post.objects.filter(news))["time"]
        if times.empty:
            return
        raised = [_record(alarm, mode) for alarm in _alarms_around(times)]
        growing = Q(started_at__lte=times.max(), detected_at__gte=times.min() - FIRST_MINUTES)
        stale = Detection.objects.filter(Q(pk__in=raised) | growing)
    changed = [found.pk for found in stale if _describe(found)]
    Change.objects.append(Kind.DETECTED, changed, mode, now)


def _cries(posts: QuerySet[Post], columns: Mapping[str, object] = HEARD, most: int | None = None) -> pd.DataFrame:
    short = posts.filter(LessThanOrEqual(Length("text"), detection.LONGEST_CRY), repost_of="")
    rows = short.order_by("created_at", "pk").values_list(*columns).iterator()
    frame = frame_of(list(islice((row for row in rows if detection.is_cry(row[0])), most)), dict(columns))
    return frame.rename(columns=lambda name: name.removeprefix("description__").replace("created_at", "time"))


def _alarms_around(times: pd.Series) -> list[Alarm]:
    alarms = []
    for _, near in times.groupby((times.diff() > USUAL).cumsum()):
        start, end = near.iloc[0], near.iloc[-1] + max(WINDOWS)
        if Detection.objects.filter(detected_at__range=(near.iloc[-1] - ONE_EVENT, start)).exists():
            continue
        posts = _sample(start, end)
        # The short baseline is cheap to read, and nearly always settles the matter.
        recent = _by_source(posts, start - max(WINDOWS) - RECENT, end)
        if any(detection.surges(*source, [RECENT], start) for source in recent):
            usual = _by_source(posts, start - max(WINDOWS) - USUAL, end)
            alarms += [alarm for source in usual for alarm in detection.alarms(*source, start)]
    return sorted(alarms, key=lambda alarm: alarm.detected_at)


def _sample(start: datetime, end: datetime) -> QuerySet[Post]:
    """All posts, unless cries already pour in: a new shock then shows as plainly in a share of them."""
    if end - start > RECENT:
        return Post.objects.all()
    just_before = _cries(Post.objects.filter(created_at__range=(start - LOUDNESS_TIME, start)))
    return Post.objects.alias(turn=F("pk") % (1 + len(just_before) // LOUD)).filter(turn=0)


def _by_source(posts: QuerySet[Post], start: datetime, end: datetime) -> list[tuple[pd.Series, pd.DataFrame]]:
    """The times of each source's cries, and its coverage. Apart, or switching a source on would look like a burst."""
    cries = detection.independent(_cries(posts.filter(created_at__range=(start, end))))
    if len(cries) < min(WINDOWS.values()):
        return []
    listening = Coverage.objects.filter(start__lte=end, end__gte=start)
    coverage = frame_of(list(listening.values_list(*INTERVALS)), INTERVALS)
    heard = cries.explode("sources")
    return [(heard["time"][heard["sources"] == source], spans) for source, spans in coverage.groupby("source")]


def _record(alarm: Alarm, mode: str) -> int:
    """Return the id of the alarm's detection, which is new unless one is within minutes of it."""
    same_event = (alarm.detected_at - ONE_EVENT, alarm.detected_at + ONE_EVENT)
    known = Detection.objects.filter(detected_at__gt=same_event[0], detected_at__lt=same_event[1])
    if not (first := known.order_by("detected_at").first()):
        return Detection.objects.create(**alarm._asdict(), posts=0, mode=mode).pk
    if alarm.detected_at < first.detected_at:  # Posts can arrive out of order.
        Detection.objects.filter(pk=first.pk).update(**alarm._asdict())
    return first.pk


def _describe(found: Detection) -> bool:
    """Bring its count, area and quake up to date, and say whether any changed."""
    first_minutes = Post.objects.filter(created_at__range=(found.started_at, found.detected_at + FIRST_MINUTES))
    burst = detection.independent(_cries(first_minutes, HEARD | LOCATED, MOST_COUNTED))
    area = _area_of(tuple(map(tuple, rows_of(burst[list(WITNESS)].head(detection.MOST_WITNESSES)))))
    possible = Quake.objects.assessable().filter(time__range=(found.started_at - ONE_EVENT, found.detected_at))
    quake = detection.cause(area, quake_frame(possible, pk=int).set_index("pk"))
    where = area._asdict() if area else {**dict.fromkeys(Area._fields), "place": ""}
    findings = {"posts": len(burst), "quake_id": quake, **where}
    changed = any(getattr(found, name) != value for name, value in findings.items())
    if changed:
        Detection.objects.filter(pk=found.pk).update(**findings)
    return changed


@lru_cache(maxsize=8)
def _area_of(witnesses: tuple[tuple[object, ...], ...]) -> Area | None:
    """Remembered, since a surge's first witnesses are soon all in and every later batch asks again."""
    return detection.likely_area(frame_of(witnesses, WITNESS))
