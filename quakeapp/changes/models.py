"""The change log: how news travels from the packages that write to those built on them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Self

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import connection, models, transaction
from django.utils import timezone

from quakeapp.runtime.database import id_array, lock_until_commit
from quakeapp.runtime.waking import wake


class Mode(models.TextChoices):
    LIVE = "live"
    BACKFILL = "backfill"
    REPLAY = "replay"


class Kind(models.TextChoices):
    QUAKES = "quakes", "Quakes added or revised"
    OBSERVED = "observed", "Quakes with other news, such as a USGS intensity"
    POSTS = "posts", "Posts stored"
    SCORED = "scored", "Posts scored"
    ERASED = "erased", "Posts erased"
    COVERAGE = "coverage", "A source's coverage grew"
    ASSESSED = "assessed", "Quakes assessed"
    DETECTED = "detected", "Bursts of posts detected, or matched to a quake"
    INCIDENTS = "incidents", "Incidents opened, changed or joined"
    REPORTS = "reports", "Damage reports filed or reviewed"
    MODEL = "model", "A model version became active"


class ChangeQuerySet(models.QuerySet["Change"]):
    def append(
        self,
        kind: Kind,
        ids: Iterable[int],
        mode: str,
        now: datetime | None = None,
        span: tuple[datetime, datetime] | None = None,
    ) -> None:
        """Record a batch's news. Call it in the transaction that makes the change."""
        if ids := list(ids):
            start, end = span or (None, None)
            self.create(kind=kind, ids=id_array(ids), mode=mode, known_at=now or timezone.now(), start=start, end=end)
            transaction.on_commit(lambda: wake_followers(kind), robust=True)

    def last_position(self) -> int:
        self.number_committed()
        return self.last_numbered()

    def last_numbered(self) -> int:
        """For a long transaction, in which numbering would hold a lock that every console needs."""
        return self.aggregate(last=models.Max("position", default=0))["last"]

    def after(self, position: int) -> Self:
        """Those that have no position yet are among them, and will be again once they have."""
        return self.filter(models.Q(position__gt=position) | models.Q(position=None))

    def replay_clock(self) -> datetime | None:
        """The archive's time at the latest step of a replay. What workers append lags behind it."""
        steps = self.filter(mode=Mode.REPLAY, kind__in=[Kind.QUAKES, Kind.OBSERVED, Kind.POSTS, Kind.COVERAGE])
        return steps.order_by("pk").values_list("known_at", flat=True).last()

    def unread_by(self, reader: str) -> Self:
        return self.after(Cursor.objects.filter(reader=reader).values_list("position", flat=True).first() or 0)

    def number_committed(self) -> None:
        """Give positions to the changes that have committed.

        Ids are drawn before commit, so a reader that went by them would pass over a slow transaction's change.
        Positions are handed out afterwards, by one reader at a time, and so appear in order.
        """
        if not Change.objects.filter(position=None).exists():
            return
        with transaction.atomic(), connection.cursor() as cursor:
            lock_until_commit("change positions")
            cursor.execute(
                """
                UPDATE changes_change SET position = next.position
                FROM (
                    SELECT id, row_number() OVER (ORDER BY id)
                               + (SELECT coalesce(max(position), 0) FROM changes_change) AS position
                    FROM changes_change WHERE position IS NULL
                ) AS next
                WHERE changes_change.id = next.id
                """
            )


class Change(models.Model):
    position = models.BigIntegerField(null=True, unique=True)
    kind = models.CharField(choices=Kind)
    ids = ArrayField(models.BigIntegerField())
    mode = models.CharField(choices=Mode)
    known_at = models.DateTimeField(help_text="In a replay, by the archive's clock.")
    # The time that the posts or the coverage span.
    start = models.DateTimeField(null=True)
    end = models.DateTimeField(null=True)

    objects = ChangeQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["kind", "position"])]

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {len(self.ids)}"


class Cursor(models.Model):
    """How far one reader has got."""

    reader = models.CharField(primary_key=True)
    position = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"{self.reader} at {self.position}"


class Setback(models.Model):
    """A part of a change on which a reader failed, and which it will try again."""

    cursor = models.ForeignKey(Cursor, models.CASCADE, related_name="setbacks")
    change = models.ForeignKey(Change, models.CASCADE, related_name="+")
    ids = ArrayField(models.BigIntegerField())
    error = models.TextField()
    due_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.cursor_id}: {self.error}"


def wake_followers(kind: Kind) -> None:
    for task, kinds in settings.CHANGE_FOLLOWERS.items():
        if kind in kinds:
            wake(task)
