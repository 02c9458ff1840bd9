from typing import Self

from django.contrib.gis.db.models.functions import Distance, GeometryDistance
from django.contrib.gis.geos import Point
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GistIndex
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from quakeapp.runtime.database import point_field


class Country(models.Model):
    code = models.CharField(primary_key=True, max_length=2)
    name = models.CharField()
    neighbours = ArrayField(models.CharField(max_length=2), default=list)

    class Meta:
        verbose_name_plural = "countries"

    def __str__(self) -> str:
        return self.name


class TownQuerySet(models.QuerySet["Town"]):
    def nearest(self, lat: float, lon: float) -> Self:
        here = Point(lon, lat, srid=4326)
        return self.annotate(distance=Distance("point", here)).order_by(GeometryDistance("point", here))


class Town(models.Model):
    """A GeoNames place of 500 people or more."""

    id = models.IntegerField("GeoNames id", primary_key=True)
    name = models.CharField()
    country = models.ForeignKey(Country, models.PROTECT, db_index=False, db_constraint=False)
    population = models.IntegerField()
    timezone = models.CharField()
    lat = models.FloatField()
    lon = models.FloatField()
    point = point_field()

    objects = TownQuerySet.as_manager()

    class Meta:
        indexes = [GistIndex(fields=["point"])]

    def __str__(self) -> str:
        return self.name


class LocalPlace(models.Model):
    """A hamlet or district that GeoNames lacks, or a town's local names. It stands in for a namesake close by."""

    name = models.CharField(max_length=200)
    aliases = ArrayField(
        models.CharField(max_length=200), default=list, blank=True, help_text="Other names, separated by commas."
    )
    lat = models.FloatField("latitude", validators=[MinValueValidator(-90), MaxValueValidator(90)])
    lon = models.FloatField("longitude", validators=[MinValueValidator(-180), MaxValueValidator(180)])
    population = models.PositiveIntegerField(default=0, help_text="0 if unknown.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "lat", "lon"], name="one_local_place_per_spot")]

    def __str__(self) -> str:
        return self.name
