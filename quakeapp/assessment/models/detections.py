from typing import Self

from django.db import models

from quakeapp.changes.models import Mode
from quakeapp.quakes.models import Quake


class DetectionQuerySet(models.QuerySet["Detection"]):
    def unconfirmed(self) -> Self:
        return self.filter(quake=None)


class Detection(models.Model):
    """A burst of eyewitness posts: an unconfirmed event, until the catalogue has a quake that explains it."""

    started_at = models.DateTimeField(help_text="When the first of its posts was written.")
    detected_at = models.DateTimeField(help_text="When the post that raised the alarm was written.")
    # Where the witnesses are, which may be far from the epicentre. Unknown if none of them says.
    lat = models.FloatField("latitude", null=True)
    lon = models.FloatField("longitude", null=True)
    radius_km = models.FloatField(null=True)
    place = models.CharField(blank=True)
    posts = models.IntegerField(help_text="Independent eyewitness posts in the burst's first minutes, up to 1,000.")
    mode = models.CharField(choices=Mode)
    quake = models.ForeignKey(Quake, models.PROTECT, null=True, related_name="detections")

    objects = DetectionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["detected_at"])]

    def __str__(self) -> str:
        return f"Shaking felt at {self.started_at:%Y-%m-%d %H:%M:%S}"
