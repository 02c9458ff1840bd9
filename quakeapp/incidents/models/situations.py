from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from quakeapp.assessment.models import Assessment
from quakeapp.incidents.models.incidents import Incident
from quakeapp.incidents.models.reports import PlacedBy, Report, State, Verdict
from quakeapp.incidents.privacy import mask_phone_numbers
from quakeapp.posts.models import Post
from quakeapp.quakes.models import Quake


class SituationQuerySet(models.QuerySet["Situation"]):
    def of(self, incident: Incident) -> Self:
        """Its own, and those of the incidents that were joined to it."""
        return self.filter(models.Q(incident=incident) | models.Q(incident__joined_to=incident))


class Situation(models.Model):
    """A situation report, as it was issued."""

    incident = models.ForeignKey(Incident, models.PROTECT, related_name="situations", db_index=False)
    number = models.IntegerField()
    issued_at = models.DateTimeField(default=timezone.now)
    author = models.CharField()
    quake = models.ForeignKey(Quake, models.PROTECT, related_name="+", db_index=False)
    assessment = models.ForeignKey(Assessment, models.PROTECT, null=True, related_name="+", db_index=False)
    facts = models.JSONField(encoder=DjangoJSONEncoder, help_text="The quakes, counts, towns and map at the time.")

    objects = SituationQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["incident", "number"], name="situations_are_numbered")]

    def __str__(self) -> str:
        return f"Situation report {self.serial}"

    def get_absolute_url(self) -> str:
        return f"/incidents/{self.incident_id}/situation/{self.number}/"

    @property
    def serial(self) -> str:
        """With its incident's number, so that no two papers on a desk bear the same."""
        return f"{self.incident_id}-{self.number}"


class Quote(models.Model):
    """A damage report as a situation report gave it. The text stays in the post, where its author can erase it."""

    situation = models.ForeignKey(Situation, models.CASCADE, related_name="quotes")
    report = models.ForeignKey(Report, models.PROTECT, related_name="+", db_index=False)
    post = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="+")
    first_seen = models.DateTimeField()
    accounts = models.IntegerField()
    tags = ArrayField(models.CharField())
    place = models.CharField(blank=True)
    placed_by = models.CharField(choices=PlacedBy, blank=True)
    lat = models.FloatField(null=True)
    lon = models.FloatField(null=True)
    is_pinned = models.BooleanField()
    state = models.CharField(choices=State)
    verdict = models.CharField(choices=Verdict, blank=True)

    def __str__(self) -> str:
        return f"Report {self.report_id} in situation report {self.situation_id}"

    @property
    def text(self) -> str:
        return mask_phone_numbers(self.post.text) if self.post else ""
