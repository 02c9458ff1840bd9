from django.conf import settings
from django.db import models

from quakeapp.places.boxes import Box
from quakeapp.quakes.models import Quake


class HomeArea(models.Model):
    """Where an operator's map opens, and whose strong quakes are announced to them."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    west = models.FloatField()
    south = models.FloatField()
    east = models.FloatField()
    north = models.FloatField()

    def __str__(self) -> str:
        return f"Home area of {self.user}"

    @property
    def box(self) -> Box:
        return Box(self.west, self.south, self.east, self.north)


class Acknowledgement(models.Model):
    """Someone has seen a strong quake, so it is announced no longer, to anyone."""

    quake = models.OneToOneField(Quake, models.CASCADE, primary_key=True)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.quake}, by {self.user}"


class WarningCentre(models.Model):
    """Where coastal quakes' pages send operators for tsunami warnings."""

    name = models.CharField(max_length=100)
    url = models.URLField("address")

    def __str__(self) -> str:
        return self.name
