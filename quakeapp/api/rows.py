"""Serializers that read `values()` rows. Models and per-field conversion would make a large page ten times slower.

A field's `source` is the column or lookup that it shows.
"""

from functools import cached_property
from typing import Any, cast

from django.db.models import QuerySet
from rest_framework import serializers

from quakeapp.incidents.privacy import mask_phone_numbers


def number(meaning: str, **options: Any) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=meaning, **options)


class Restricted(serializers.CharField):
    """What the networks' terms let only some partners have. For the others it is not even fetched."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, allow_null=True, help_text="Only with the scope `text`.", **options)


class Row(serializers.Serializer):
    @cached_property
    def columns(self) -> dict[str, str]:
        hidden = () if self.context["may_read_text"] else Restricted
        return {name: str(field.source) for name, field in self.fields.items() if not isinstance(field, hidden)}

    def select(self, queryset: QuerySet[Any], *others: str) -> QuerySet[Any, Any]:
        return queryset.values(*dict.fromkeys(["pk", *self.columns.values(), *others]))

    def to_representation(self, row: Any) -> dict[str, Any]:
        shown = {name: row[column] for name, column in self.columns.items()}
        if shown.get("text"):
            shown["text"] = mask_phone_numbers(shown["text"])
        return shown


class PointSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["Point"])
    coordinates = serializers.ListField(child=serializers.FloatField(), help_text="Longitude and latitude.")


class Feature(serializers.Serializer):
    """A GeoJSON point. A subclass gives its `properties`, a Row with an `id`."""

    type = serializers.ChoiceField(["Feature"])
    id: serializers.Field = serializers.IntegerField()
    geometry = PointSerializer(allow_null=True)

    def select(self, queryset: QuerySet[Any], *others: str) -> QuerySet[Any, Any]:
        return cast(Row, self.fields["properties"]).select(queryset, "lat", "lon", *others)

    def to_representation(self, row: Any) -> dict[str, Any]:
        properties = self.fields["properties"].to_representation(row)
        point = None if row["lat"] is None else {"type": "Point", "coordinates": [row["lon"], row["lat"]]}
        return {"type": "Feature", "id": properties["id"], "geometry": point, "properties": properties}
