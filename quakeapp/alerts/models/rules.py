"""Who is to be told of what."""

import base64
import secrets
from functools import cached_property
from typing import Any

from django.contrib.gis.db import models
from django.contrib.gis.geos import LineString, Point
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator

from quakeapp.assessment.models import Assessment
from quakeapp.assessment.scale import NUMERALS, level

# The predicted intensity supposes that someone feels the quake, which far out at sea nobody does.
LIKELY_FELT = 0.5


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


class Channel(models.Model):
    """One place that alerts go to."""

    class Kind(models.TextChoices):
        EMAIL = "email"
        WEBHOOK = "webhook"
        CHAT = "chat"

    name = models.CharField(max_length=100, unique=True)
    kind = models.CharField(choices=Kind, default=Kind.EMAIL)
    address = models.CharField(
        max_length=2000,
        help_text="An email address, a webhook's URL, or a chat's Apprise URL such as slack://… or tgram://…",
    )
    allow_private = models.BooleanField(
        "allow a private host", default=False, help_text="This address may lead into the site's own network."
    )
    quotes_posts = models.BooleanField(
        default=True, help_text="Turn it off for a partner to whom the networks' terms forbid passing posts."
    )
    is_enabled = models.BooleanField("enabled", default=True)
    secret = models.CharField("signing secret", default=new_secret, editable=False)

    def __str__(self) -> str:
        return self.name


class Rule(models.Model):
    """Any one of its conditions, met in its area, raises an alert."""

    class Damage(models.TextChoices):
        CONFIRMED = "confirmed", "Once an operator confirms it"
        ANY = "any", "Confirmed or not"

    name = models.CharField(max_length=100, unique=True)
    is_enabled = models.BooleanField("enabled", default=True)
    area = models.MultiPolygonField(null=True, blank=True, help_text="Draw nothing for the whole world.")
    margin_km = models.PositiveSmallIntegerField(
        "margin in km", default=50, help_text="A quake this near the area counts too: one offshore shakes the coast."
    )
    least_intensity = models.PositiveSmallIntegerField(
        "predicted intensity",
        null=True,
        blank=True,
        choices=[(number, f"{NUMERALS[number - 1]} or more") for number in range(3, 10)],
    )
    least_p_strong = models.FloatField(
        "chance of VI or more",
        null=True,
        blank=True,
        validators=[MinValueValidator(0.01), MaxValueValidator(1)],
        help_text="From 0.01 to 1. For example, 0.3.",
    )
    damage = models.CharField(choices=Damage, blank=True)
    least_reports = models.PositiveSmallIntegerField(
        "unconfirmed reports needed",
        default=3,
        validators=[MinValueValidator(1)],
        help_text="For the first alert. Another follows each time that their number doubles.",
    )
    trapped = models.BooleanField("reports of trapped people", default=False)
    channels = models.ManyToManyField(Channel, blank=True, related_name="rules")
    in_feed = models.BooleanField("publish in the CAP feed", default=False)

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        if not (self.least_intensity or self.least_p_strong or self.damage or self.trapped):
            raise ValidationError("Set at least one condition.")

    def is_met_by(self, assessment: Assessment) -> bool:
        intense = self.least_intensity and level(assessment.cdi) >= self.least_intensity
        likely = self.least_p_strong and assessment.p_strong >= self.least_p_strong
        return bool(likely or (intense and assessment.p_felt >= LIKELY_FELT))

    @cached_property
    def prepared_area(self) -> Any:
        return self.area and self.area.prepared

    def covers(self, lat: float, lon: float) -> bool:
        return self.area is None or any(map(self.prepared_area.intersects, copies(lat, lon)))

    def reaches(self, lat: float, lon: float) -> bool:
        """Whether an epicentre lies in the area or its margin."""
        from modeling.geo.distance import haversine

        if self.area is None or self.covers(lat, lon):
            return True
        rings = [LineString(ring) for polygon in self.area.coords for ring in polygon]
        nearest = (ring.interpolate(ring.project(point)) for ring in rings for point in copies(lat, lon))
        return any(haversine(lat, lon, point.y, point.x) <= self.margin_km for point in nearest)


def copies(lat: float, lon: float) -> list[Point]:
    """An area across the antimeridian runs on past 180, so a point is tried on the worlds to either side too."""
    return [Point(lon + shift, lat) for shift in (0, 360, -360)]
