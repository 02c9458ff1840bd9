from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Self

from django.db.models import Min, Sum
from django.utils import timezone

from quakeapp.assessment.models import PendingBatch, PendingQuake
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.posts.models import Score

READER = "assessment"
LONGEST_WAIT = timedelta(seconds=30)


@dataclass(frozen=True)
class Backlog:
    """What the workers have yet to do. It is read from the tables, so it is right even when they are dead."""

    posts: int
    quakes: int
    revisits: int
    set_aside: int
    live_since: datetime | None

    @classmethod
    def measure(cls) -> Self:
        unread = Change.objects.unread_by(READER)
        unread_posts, unread_quakes = (unread.filter(kind=kind) for kind in (Kind.POSTS, Kind.QUAKES))
        batches, quakes = PendingBatch.objects.filter(error=""), PendingQuake.objects.filter(error="")
        waits = [
            queue.filter(mode=Mode.LIVE).aggregate(since=Min("known_at"))["since"]
            for queue in (unread_posts, unread_quakes, batches, quakes)
        ]
        return cls(
            posts=batches.count_posts() + unread_posts.aggregate(total=Sum("ids__len", default=0))["total"],
            quakes=quakes.count() + unread_quakes.aggregate(total=Sum("ids__len", default=0))["total"],
            revisits=Score.objects.filter(revisit=True).count(),
            set_aside=sum(queue.objects.exclude(error="").count() for queue in (PendingBatch, PendingQuake)),
            live_since=min(filter(None, waits), default=None),
        )

    @property
    def is_late(self) -> bool:
        return self.live_since is not None and timezone.now() - self.live_since > LONGEST_WAIT
