from django.contrib.postgres.fields import ArrayField
from django.db import models

from quakeapp.changes.models import Mode
from quakeapp.quakes.models import Quake


class PendingBatchQuerySet(models.QuerySet["PendingBatch"]):
    def count_posts(self) -> int:
        return self.aggregate(total=models.Sum("posts__len", default=0))["total"]


class PendingBatch(models.Model):
    """Stored posts that are still to be described and scored."""

    posts = ArrayField(models.BigIntegerField())
    start = models.DateTimeField()
    end = models.DateTimeField()
    mode = models.CharField(choices=Mode)
    known_at = models.DateTimeField()
    error = models.TextField(blank=True, help_text="Why the post was set aside.")

    objects = PendingBatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "pending batches"

    def __str__(self) -> str:
        return f"{len(self.posts)} posts"


class PendingQuake(models.Model):
    """A quake whose assessment is out of date. Whoever holds the row's lock is assessing it."""

    quake = models.OneToOneField(Quake, models.CASCADE, primary_key=True, related_name="pending")
    mode = models.CharField(choices=Mode)
    known_at = models.DateTimeField()
    error = models.TextField(blank=True, help_text="Why the quake was set aside.")

    class Meta:
        indexes = [models.Index(fields=["mode", "quake"])]

    def __str__(self) -> str:
        return f"Quake {self.pk}"
