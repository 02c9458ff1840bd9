from datetime import datetime
from typing import Self

from django.contrib.postgres.fields import DateTimeRangeField
from django.contrib.postgres.indexes import GistIndex
from django.db import models
from django.utils import timezone

from quakeapp.posts.models import Coverage
from quakeapp.quakes.models import Quake

PERIOD = models.Func(
    "started_at", "ends_at", models.Value("[]"), function="tstzrange", output_field=DateTimeRangeField()
)


class IncidentQuerySet(models.QuerySet["Incident"]):
    def standing(self) -> Self:
        """Those that have not been joined to another."""
        return self.filter(joined_to=None)

    def during(self, start: datetime, end: datetime) -> Self:
        return self.standing().filter(started_at__lte=end, ends_at__gte=start)

    def of(self, quake: Quake) -> "Incident | None":
        return self.filter(members__quake=quake).select_related("main").first()


class Incident(models.Model):
    """A sequence of nearby quakes, at least one of which may have done damage."""

    main = models.ForeignKey(Quake, models.PROTECT, related_name="+", help_text="The largest quake.")
    lat = models.FloatField()
    lon = models.FloatField()
    radius_km = models.FloatField(help_text="Quakes this near the main one belong to its sequence.")
    started_at = models.DateTimeField()
    struck_at = models.DateTimeField(help_text="Reports first seen earlier are not about the main quake.")
    ends_at = models.DateTimeField(help_text="Later quakes and posts are not followed.")
    arranged = models.BooleanField(default=False, help_text="Split or joined by hand, so never joined automatically.")
    # Kept, so that its links and its situation reports stay good.
    joined_to = models.ForeignKey("self", models.PROTECT, null=True, related_name="absorbed")

    objects = IncidentQuerySet.as_manager()

    class Meta:
        indexes = [GistIndex(PERIOD, name="incident_period")]

    def __str__(self) -> str:
        return str(self.main)

    def get_absolute_url(self) -> str:
        return f"/incidents/{self.pk}/"

    @property
    def reach_km(self) -> float:
        """How far from the epicentre a place can be and still be taken for a site of this incident's damage."""
        return 4 * self.radius_km

    def quakes(self) -> models.QuerySet[Quake]:
        return Quake.objects.standing().filter(member__incident=self)

    def was_listened_to(self) -> bool:
        """If not, a lack of reports means nothing."""
        return Coverage.objects.filter(start__lte=self.ends_at, end__gt=self.struck_at).exists()


class Member(models.Model):
    """A quake's place in an incident."""

    quake = models.OneToOneField(Quake, models.CASCADE, primary_key=True, related_name="member")
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="members")
    leads = models.BooleanField(help_text="It opened the incident or prolonged it.")
    added_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Quake {self.pk} in incident {self.incident_id}"
