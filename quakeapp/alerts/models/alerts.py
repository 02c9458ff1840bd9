"""What was said, and whether it arrived."""

import uuid
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from quakeapp.alerts.models.rules import Channel, Rule
from quakeapp.incidents.models import Report
from quakeapp.quakes.models import Quake


class Topic(models.TextChoices):
    SHAKING = "shaking"
    TRAPPED = "trapped", "Trapped people"
    CONFIRMED = "confirmed_damage"
    UNCONFIRMED = "unconfirmed_damage"
    CORRECTION = "correction"
    CANCEL = "cancel"
    TEST = "test"


class AlertQuerySet(models.QuerySet["Alert"]):
    def standing(self) -> Self:
        return self.filter(cancelled_by=None).exclude(topic=Topic.CANCEL)

    def about(self, quake: Quake) -> Self:
        """Those about a twin that it has absorbed too."""
        return self.filter(Q(quake=quake) | Q(quake__merged_into=quake))


class Alert(models.Model):
    """One message. It holds no post: reports are quoted as it is sent, so a deleted post is not sent on."""

    uid = models.UUIDField("id", default=uuid.uuid4, unique=True)
    thread = models.UUIDField(db_index=True, help_text="The id of the first alert of this incident and rule.")
    # A test has neither.
    rule = models.ForeignKey(Rule, models.PROTECT, null=True, related_name="alerts")
    quake = models.ForeignKey(Quake, models.PROTECT, null=True, related_name="+")
    topic = models.CharField(choices=Topic)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    headline = models.CharField()
    description = models.TextField()
    link = models.CharField()
    facts = models.JSONField(default=dict, help_text="The quake and its prediction, as they stood.")
    level = models.SmallIntegerField("predicted intensity", null=True)
    reports = ArrayField(models.BigIntegerField(), default=list)
    cancelled_by = models.ForeignKey("self", models.PROTECT, null=True, related_name="cancels")

    objects = AlertQuerySet.as_manager()

    def __str__(self) -> str:
        return self.headline


class Notice(models.Model):
    """A report that a rule has to tell of, or has told of. Those that wait go out together, in one alert."""

    rule = models.ForeignKey(Rule, models.CASCADE, related_name="notices", db_index=False)
    report = models.ForeignKey(Report, models.CASCADE, related_name="+")
    topic = models.CharField(choices=Topic)
    noted_at = models.DateTimeField(default=timezone.now)
    is_told = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["rule", "report", "topic"], name="told_once")]
        indexes = [models.Index(fields=["noted_at"], condition=Q(is_told=False), name="waiting_notice")]

    def __str__(self) -> str:
        return f"{self.get_topic_display()}: report {self.report_id}"


class DeliveryQuerySet(models.QuerySet["Delivery"]):
    def due(self) -> Self:
        """A cancel or a correction waits for the earlier alerts of its thread, or the false news would come last."""
        waiting = Delivery.objects.filter(state=Delivery.State.PENDING)
        earlier = waiting.filter(
            channel=models.OuterRef("channel"),
            alert__thread=models.OuterRef("alert__thread"),
            pk__lt=models.OuterRef("pk"),
        )
        return self.filter(state=Delivery.State.PENDING, next_attempt_at__lte=timezone.now()).exclude(
            Q(alert__topic__in=[Topic.CANCEL, Topic.CORRECTION]) & models.Exists(earlier)
        )


class Delivery(models.Model):
    """One alert on its way to one channel."""

    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="deliveries", db_index=False)
    channel = models.ForeignKey(Channel, models.PROTECT, related_name="deliveries")
    state = models.CharField(choices=State, default=State.PENDING)
    attempts = models.SmallIntegerField(default=0)
    last_attempt_at = models.DateTimeField(null=True)
    next_attempt_at = models.DateTimeField(null=True, default=timezone.now)
    outcome = models.CharField(blank=True)

    objects = DeliveryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [models.UniqueConstraint(fields=["alert", "channel"], name="one_delivery_per_channel")]
        indexes = [models.Index(fields=["channel"], condition=Q(state="pending"), name="pending_delivery")]

    def __str__(self) -> str:
        return f"Delivery {self.pk} to {self.channel}"
