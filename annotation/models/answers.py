"""Who labels, and what they have said. No deletion cascades to a vote, a flag or a ruling."""

import math
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotation.models.campaigns import Campaign, Item, Label


class AnnotatorManager(models.Manager["Annotator"]):
    def for_user(self, user: Any) -> "Annotator":
        if known := self.filter(user=user).first():
            return known
        # Imported votes under this name are this person's, who must not vote on those posts again.
        name = user.get_username()
        if self.filter(name=name, user__isnull=False).exclude(user=user).exists():
            name = f"{name} ({user.pk})"
        return self.update_or_create(name=name, defaults={"user": user})[0]


class Annotator(models.Model):
    """Someone who votes or rules. The authors of imported votes have no account."""

    name = models.CharField(unique=True)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")

    objects = AnnotatorManager()

    def __str__(self) -> str:
        return self.name


class SeatQuerySet(models.QuerySet["Seat"]):
    def rewind(self, priority: float = math.inf) -> None:
        """Make the queue look again from this priority down, because an item has appeared or moved there."""
        self.filter(bookmark__lt=priority).update(bookmark=priority)


class Seat(models.Model):
    """An annotator's place in a campaign's queue."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seats")
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="seats")
    # They have answered every open item of higher priority. Starting here keeps the search short for someone who is
    # thousands of posts ahead of the others.
    bookmark = models.FloatField(default=math.inf)
    offered = models.PositiveIntegerField(default=0)

    objects = SeatQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "annotator"], name="one_seat_per_annotator")]

    def __str__(self) -> str:
        return f"{self.annotator} in {self.campaign}"


class Lease(models.Model):
    """Reserves one of an item's votes for an annotator, for a while."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="leases", db_index=False)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="leases")
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "seat"], name="one_lease_per_item_and_seat")]

    def __str__(self) -> str:
        return f"{self.seat} until {self.expires_at}"


class Vote(models.Model):
    item = models.ForeignKey(Item, models.PROTECT, related_name="votes", db_index=False)
    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="votes", db_index=False)
    label = models.CharField(choices=Label)
    # An imported vote may lack these three.
    guidelines_version = models.PositiveSmallIntegerField(null=True)
    seconds = models.FloatField(null=True)
    cast_at = models.DateTimeField(null=True, default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["item", "annotator"], name="one_vote_per_item_and_annotator"),
            models.CheckConstraint(condition=Q(label__in=Label.values), name="vote_has_a_label"),
        ]
        indexes = [models.Index(fields=["annotator", "-id"], name="vote_recent")]

    def __str__(self) -> str:
        return f"{self.annotator}: {self.label}"


class Skip(models.Model):
    item = models.ForeignKey(Item, models.CASCADE, related_name="skips", db_index=False)
    annotator = models.ForeignKey(Annotator, models.CASCADE, related_name="skips")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "annotator"], name="one_skip_per_item_and_annotator")]

    def __str__(self) -> str:
        return f"{self.annotator} skipped {self.item_id}"


class Flag(models.Model):
    """Sends an item to the adjudicators."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="flags", db_index=False)
    annotator = models.ForeignKey(Annotator, models.PROTECT, related_name="flags")
    note = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "annotator"], name="one_flag_per_item_and_annotator")]

    def __str__(self) -> str:
        return f"{self.annotator}: {self.note}"


class Ruling(models.Model):
    """An adjudicator's last word on an item. The votes stay as they were cast."""

    item = models.OneToOneField(Item, models.PROTECT, related_name="ruling")
    adjudicator = models.ForeignKey(Annotator, models.PROTECT, related_name="rulings")
    # Empty when the post is ruled out of the corpus.
    label = models.CharField(choices=Label, blank=True)
    note = models.TextField(blank=True)
    made_at = models.DateTimeField(null=True, default=timezone.now)

    def __str__(self) -> str:
        return f"{self.adjudicator}: {self.label}"
