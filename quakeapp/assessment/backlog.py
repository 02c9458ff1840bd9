from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from django.core.cache import cache
from django.db.models import Min, QuerySet, Sum
from django.utils import timezone

from quakeapp.assessment.models import PendingBatch, PendingQuake
from quakeapp.changes.models import Change, Kind, Mode, Setback
from quakeapp.posts.models import Score

# Apart, so that posts do not wait to be queued while a loud quake is assessed.
POSTS_READER, QUAKES_READER = "enrichment", "assessment"
DELAY = "assessment:delay"
LONGEST_WAIT = timedelta(seconds=30)


def unread(kind: Kind) -> QuerySet[Change]:
    return Change.objects.unread_by(POSTS_READER if kind == Kind.POSTS else QUAKES_READER).filter(kind=kind)


def count_unread(kind: Kind) -> int:
    return unread(kind).aggregate(total=Sum("ids__len", default=0))["total"]


def note_delay(delay: timedelta) -> None:
    """How long the latest live news took from its arrival to a prediction."""
    cache.set(DELAY, delay.total_seconds(), 3600)


def last_delay() -> float | None:
    return cache.get(DELAY)


@dataclass(frozen=True)
class Backlog:
    """What the workers have yet to do. It is read from the tables, so it is right even when they are dead."""

    posts: int
    quakes: int
    revisits: int
    set_aside: int

    @classmethod
    def measure(cls) -> Self:
        return cls(
            posts=PendingBatch.objects.filter(error="").count_posts() + count_unread(Kind.POSTS),
            quakes=PendingQuake.objects.filter(error="").count() + count_unread(Kind.QUAKES),
            revisits=Score.objects.filter(revisit=True).count(),
            set_aside=sum(queue.objects.exclude(error="").count() for queue in (PendingBatch, PendingQuake, Setback)),
        )

    @staticmethod
    def late_since() -> datetime | None:
        """When the oldest live work arrived, if it has waited too long."""
        queues = [
            unread(Kind.POSTS),
            unread(Kind.QUAKES),
            PendingBatch.objects.filter(error=""),
            PendingQuake.objects.filter(error=""),
        ]
        late = {"mode": Mode.LIVE, "known_at__lt": timezone.now() - LONGEST_WAIT}
        arrivals = [queue.filter(**late).aggregate(first=Min("known_at"))["first"] for queue in queues]
        return min(filter(None, arrivals), default=None)
