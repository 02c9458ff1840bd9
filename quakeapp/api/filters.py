"""Filters under the names that seismologists know from FDSN's event service. All bounds are inclusive."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.contrib.gis.geos import Point
from django.contrib.gis.measure import Distance
from django.db.models import Q, QuerySet
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field

from modeling.damage.labels import LABELS, TAGS
from quakeapp.incidents.models import State, Verdict
from quakeapp.places.boxes import KM_PER_DEGREE, Box

WORLD = {"minlongitude": -180, "minlatitude": -90, "maxlongitude": 180, "maxlatitude": 90}


@extend_schema_field(OpenApiTypes.DOUBLE)
class Number(filters.Filter):
    field_class = forms.FloatField


@extend_schema_field(OpenApiTypes.INT)
class Integer(filters.Filter):
    field_class = forms.IntegerField


class TimeField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        """In UTC, since ISO 8601 allows larger offsets than PostgreSQL does."""
        try:
            return (time := super().to_python(value)) and time.astimezone(UTC)
        except (OverflowError, forms.ValidationError):
            raise forms.ValidationError(
                "Give a time such as 2026-03-01T10:00:00Z. A + must be escaped.", "invalid"
            ) from None


@extend_schema_field(OpenApiTypes.DATETIME)
class Time(filters.Filter):
    field_class = TimeField


@extend_schema_field({"type": "string", "enum": ["true", "false"]})
class Flag(filters.TypedChoiceFilter):
    """Unlike the stock one, it refuses what it cannot read."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, choices=[("true", ""), ("false", "")], coerce="true".__eq__, **options)


def choice(values: Any, *args: Any, **options: Any) -> filters.Filter:
    made = filters.ChoiceFilter(*args, choices=[(value, value) for value in values], **options)
    return extend_schema_field({"type": "string", "enum": list(values)})(made)


def part(meaning: str, least: float, most: float) -> Number:
    """A parameter that only filters together with others."""
    return Number(method=lambda queryset, *_: queryset, min_value=least, max_value=most, help_text=meaning)


class QuakeForm(forms.Form):
    def clean(self) -> None:
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        if self.errors:
            return
        for bound in ("latitude", "magnitude", "depth"):
            self.check_order(given, f"min{bound}", f"max{bound}")
        self.check_order(given, "starttime", "endtime")
        if given.keys() >= {"maxradius", "maxradiuskm"}:
            self.add_error("maxradius", "Give the radius in degrees or in kilometres, not both.")
        circle = {"latitude", "longitude", "maxradius" if "maxradius" in given else "maxradiuskm"}
        if circle & given.keys():
            for name in sorted(circle - given.keys()):
                self.add_error(name, forms.ValidationError("A circle needs its centre and its radius.", "required"))

    def check_order(self, given: dict[str, Any], low: str, high: str) -> None:
        if low in given and high in given and given[low] > given[high]:
            self.add_error(high, f"It must not be less than {low}.")


class QuakeFilter(filters.FilterSet):
    starttime = Time("time", "gte")
    endtime = Time("time", "lte")
    updatedafter = Time(method="updated_since", help_text="Revised by the catalogue, or assessed, since then.")
    minmagnitude = Number("mag", "gte")
    maxmagnitude = Number("mag", "lte")
    mindepth = Number("depth", "gte")
    maxdepth = Number("depth", "lte")
    minlatitude = part("The box's southern edge.", -90, 90)
    maxlatitude = part("Its northern edge.", -90, 90)
    minlongitude = part("Its western edge.", -360, 360)
    maxlongitude = part("Its eastern edge. Across the antimeridian, write 170 to 190 or 170 to -170.", -360, 360)
    latitude = part("The circle's centre.", -90, 90)
    longitude = part("The circle's centre.", -360, 360)
    maxradiuskm = part("Its radius in kilometres.", 0, 20_100)
    maxradius = part("Its radius in degrees.", 0, 180)
    mincdi = Number("cdi_usgs", "gte", help_text="USGS's CDI.")
    minmmi = Number("mmi_usgs", "gte", help_text="USGS's MMI.")
    minpredicted = Number("cdi_predicted", "gte", help_text="The predicted CDI.")
    minpstrong = Number("p_strong", "gte", min_value=0, max_value=1, help_text="The chance of VI or more.")

    class Meta:
        form = QuakeForm

    def updated_since(self, quakes: QuerySet[Any], name: str, time: datetime) -> QuerySet[Any]:
        return quakes.filter(Q(updated__gte=time) | Q(as_of__gte=time))

    def filter_queryset(self, queryset: QuerySet[Any]) -> QuerySet[Any]:
        given = {name: value for name, value in self.form.cleaned_data.items() if value is not None}
        if given.keys() & WORLD.keys():
            edges = ",".join(str(given.get(name, edge)) for name, edge in WORLD.items())
            queryset = queryset.filter(Box.parse(edges).holds())
        if "latitude" in given:
            km = given["maxradius"] * KM_PER_DEGREE if "maxradius" in given else given["maxradiuskm"]
            centre = Point((given["longitude"] + 180) % 360 - 180, given["latitude"], srid=4326)
            queryset = queryset.filter(epicentre__dwithin=(centre, Distance(km=km)))
        return super().filter_queryset(queryset)


class IncidentFilter(filters.FilterSet):
    starttime = Time("ends_at", "gte", help_text="Still followed then, or later.")
    endtime = Time("started_at", "lte", help_text="Begun by then.")


class ReportFilter(filters.FilterSet):
    incident = Integer("incident", min_value=0, max_value=2**63 - 1)
    state = choice(State.values)
    verdict = choice(Verdict.values)
    tag = choice(TAGS, method=lambda reports, _, tag: reports.filter(tags__contains=[tag]))
    updatedafter = Time("updated_at", "gte")


class DetectionFilter(filters.FilterSet):
    starttime = Time("detected_at", "gte")
    endtime = Time("detected_at", "lte")
    unconfirmed = Flag("quake", "isnull", help_text="No catalogued quake explains it.")


class PostFilter(filters.FilterSet):
    starttime = Time("created_at", "gte")
    endtime = Time("created_at", "lte")
    label = choice(LABELS)
