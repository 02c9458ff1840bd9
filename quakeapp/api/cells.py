"""A quake's local intensity, as GeoJSON cells."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from quakeapp.api.base import FeatureList
from quakeapp.api.quakes import OfQuake


class OutlineSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["Polygon", "MultiPolygon"])
    coordinates = serializers.ListField(help_text="A cell on the antimeridian is cut in two.")


class CellPropertiesSerializer(serializers.Serializer):
    intensity = serializers.FloatField()
    witnesses = serializers.IntegerField()


class CellSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["Feature"])
    geometry = OutlineSerializer()
    properties = CellPropertiesSerializer()


class CellsSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["FeatureCollection"])
    features = CellSerializer(many=True)


def outline(west: float, south: float, east: float, north: float) -> dict[str, Any]:
    def rectangle(left: float, right: float) -> list[list[list[float]]]:
        corners = [(left, south), (right, south), (right, north), (left, north), (left, south)]
        return [[[round(lon, 5), round(lat, 5)] for lon, lat in corners]]

    left = (west + 180) % 360 - 180
    right = left + east - west
    if right <= 180:
        return {"type": "Polygon", "coordinates": rectangle(left, right)}
    return {"type": "MultiPolygon", "coordinates": [rectangle(left, 180), rectangle(-180, right - 360)]}


class Cells(OfQuake):
    """The estimated intensity around the epicentre. Empty until the quake has been assessed."""

    summary = "Get a quake's local intensity"
    serializer_class = CellsSerializer
    renderer_classes = FeatureList.renderer_classes

    def get(self, request: Request, id: str) -> Response:
        from quakeapp.assessment.local import local_field

        field = local_field(self.quake())
        features = [
            {
                "type": "Feature",
                "geometry": outline(cell["west"], cell["south"], cell["east"], cell["north"]),
                "properties": {"intensity": round(cell["intensity"], 1), "witnesses": int(cell["witnesses"])},
            }
            for cell in (field.cells.to_dict("records") if field else [])
        ]
        return Response({"type": "FeatureCollection", "features": features})
