from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from quakeapp.assessment.models import Basis
from quakeapp.changes.models import Mode
from quakeapp.quakes.models import Quake


def number(meaning: str) -> serializers.FloatField:
    return serializers.FloatField(allow_null=True, help_text=meaning)


class PointSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["Point"])
    coordinates = serializers.ListField(child=serializers.FloatField(), help_text="Longitude and latitude.")


class QuakePropertiesSerializer(serializers.Serializer):
    """The prediction's fields are null until the quake has been assessed."""

    ids = serializers.ListField(source="aliases.all", child=serializers.CharField(), help_text="Every catalogue id.")
    time = serializers.DateTimeField()
    mag = number("Magnitude.")
    depth = number("In kilometres.")
    place = serializers.CharField(allow_blank=True)
    cdi_predicted = number("Predicted CDI, supposing that someone reports the quake.")
    cdi_low = number("Lower end of the 80% interval.")
    cdi_high = number("Upper end of the 80% interval.")
    p_felt = number("The chance that someone reports the quake.")
    p_strong = number("The chance of intensity VI or more.")
    mmi_predicted = number("Predicted ShakeMap intensity.")
    cdi_from_posts = number("CDI by the paper's model, where the quake's group has one.")
    cdi_usgs = number("The highest Did You Feel It? intensity.")
    mmi_usgs = number("The highest ShakeMap intensity.")
    basis = serializers.ChoiceField(Basis.values, allow_null=True)
    posts = serializers.IntegerField(allow_null=True, help_text="Posts in the quake's window.")
    explanation = serializers.CharField(allow_null=True)
    as_of = serializers.DateTimeField(allow_null=True)
    mode = serializers.ChoiceField(Mode.values, allow_null=True)
    model_version = serializers.IntegerField(allow_null=True)
    in_sample = serializers.BooleanField(allow_null=True, help_text="The model was trained on this quake.")


class QuakeSerializer(serializers.Serializer):
    """A GeoJSON feature."""

    type = serializers.CharField(default="Feature")
    id = serializers.CharField(source="code")
    geometry = serializers.SerializerMethodField()
    properties = QuakePropertiesSerializer(source="*")

    @extend_schema_field(PointSerializer)
    def get_geometry(self, quake: Quake) -> dict[str, Any]:
        return {"type": "Point", "coordinates": [quake.lon, quake.lat]}


class QuakeDetailPropertiesSerializer(QuakePropertiesSerializer):
    features = serializers.DictField(
        source="features.by_name",
        child=serializers.FloatField(allow_null=True),
        allow_null=True,
        help_text="The paper's f1 to f45, or null if no source was listening.",
    )


class QuakeDetailSerializer(QuakeSerializer):
    properties = QuakeDetailPropertiesSerializer(source="*")
