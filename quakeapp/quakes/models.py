from typing import Self
from urllib.parse import quote

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GistIndex
from django.db import models

from quakeapp.runtime.database import point_field

SMALLEST_ASSESSED = 2.0
USGS_VALUES = {
    "cdi_usgs": models.Case(models.When(cdi__gte=1, felt__gte=1, then="cdi")),
    "mmi_usgs": models.Case(models.When(mmi__gte=1, then="mmi")),
}


class Origin(models.Model):
    """When, where and how large: all that a prediction may take from the catalogue."""

    time = models.DateTimeField()
    lat = models.FloatField("latitude")
    lon = models.FloatField("longitude")
    depth = models.FloatField(null=True, blank=True, help_text="In kilometres.")
    mag = models.FloatField("magnitude", null=True, blank=True)
    mag_type = models.CharField("magnitude type", blank=True)

    class Meta:
        abstract = True


class Intensity(models.Model):
    """What USGS reports, exactly as it gives it."""

    cdi = models.FloatField("CDI", null=True, blank=True)
    mmi = models.FloatField("MMI", null=True, blank=True)
    felt = models.IntegerField("felt reports", null=True, blank=True)
    alert = models.CharField("PAGER alert", blank=True)

    class Meta:
        abstract = True


class QuakeQuerySet(models.QuerySet["Quake"]):
    def standing(self) -> Self:
        """Earthquakes that are still in the catalogue under their own name."""
        return self.filter(kind="earthquake", merged_into=None).exclude(status="deleted")

    def assessable(self) -> Self:
        return self.standing().filter(mag__gte=SMALLEST_ASSESSED)

    def with_usgs(self) -> Self:
        """Add `cdi_usgs` and `mmi_usgs`, which are null where the catalogue has only a placeholder."""
        return self.annotate(**USGS_VALUES)


class Quake(Origin, Intensity):
    """An event as it is known now. Its revisions and observations say how it got there."""

    code = models.CharField("catalogue id", help_text="The id that the catalogue prefers at present.")
    epicentre = point_field()
    place = models.CharField(blank=True)
    kind = models.CharField(default="earthquake")
    status = models.CharField(blank=True)
    updated = models.DateTimeField(null=True, blank=True, help_text="By the catalogue's clock.")
    # Kept, not deleted, so that what was issued about it stays on record.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="+", db_index=False)

    objects = QuakeQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["time"]), GistIndex(fields=["epicentre"])]

    def __str__(self) -> str:
        size = "" if self.mag is None else f"M {self.mag:.1f} "
        return size + (self.place or self.code)

    def get_absolute_url(self) -> str:
        return f"/quakes/{quote(self.code)}/"


class Alias(models.Model):
    """A catalogue id that a quake has or once had."""

    code = models.CharField("catalogue id", primary_key=True)
    quake = models.ForeignKey(Quake, models.CASCADE, related_name="aliases")

    class Meta:
        verbose_name_plural = "aliases"

    def __str__(self) -> str:
        return self.code


class Revision(Origin):
    quake = models.ForeignKey(Quake, models.CASCADE, related_name="revisions")
    known_at = models.DateTimeField()
    updated = models.DateTimeField(null=True, help_text="By the catalogue's clock.")

    def __str__(self) -> str:
        return f"Origin as known at {self.known_at:%Y-%m-%d %H:%M:%S}"


class Observation(Intensity):
    quake = models.ForeignKey(Quake, models.CASCADE, related_name="observations")
    known_at = models.DateTimeField()
    updated = models.DateTimeField(null=True, help_text="By the catalogue's clock.")

    def __str__(self) -> str:
        return f"USGS intensity as known at {self.known_at:%Y-%m-%d %H:%M:%S}"


class Cell(models.Model):
    """The intensity that people reported to USGS's "Did You Feel It?" from one UTM box."""

    quake = models.ForeignKey(Quake, models.CASCADE, related_name="cells", db_index=False)
    box = models.CharField()
    size_km = models.SmallIntegerField()
    cdi = models.FloatField("CDI")
    responses = models.IntegerField()
    corners = ArrayField(ArrayField(models.FloatField()), help_text="Four pairs of latitude and longitude.")
    known_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["quake", "box"], name="one_cell_per_quake_and_box")]

    def __str__(self) -> str:
        return f"{self.box}: {self.cdi}"
