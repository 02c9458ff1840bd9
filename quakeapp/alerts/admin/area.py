"""The map on which a rule's area is drawn. django-leaflet's own widget has inline scripts, which the site forbids."""

import math
from typing import Any

from django import forms
from django.contrib.gis.forms import GeometryField
from django.contrib.gis.geos import GEOSGeometry, MultiPolygon, Polygon


class AreaWidget(forms.Textarea):
    def format_value(self, value: Any) -> str | None:
        return value.geojson if isinstance(value, GEOSGeometry) else value


class AreaField(GeometryField):
    """GeoJSON in a text box, which static/alerts/area.js keeps in step with the map."""

    widget = AreaWidget(attrs={"rows": 2, "placeholder": "Or paste a GeoJSON polygon here"})

    def __init__(self, **options: Any) -> None:
        options["geom_type"] = "GEOMETRY"
        super().__init__(**options)

    def to_python(self, value: Any) -> MultiPolygon | None:
        if not value or not value.strip():
            return None
        try:
            shape = GEOSGeometry(value)
        except Exception:  # GEOS and GDAL each have errors of their own.
            raise forms.ValidationError("This is not a GeoJSON geometry.") from None
        if not isinstance(shape, Polygon | MultiPolygon) or shape.empty or shape.hasz:
            raise forms.ValidationError("An area is a polygon, or several, of longitudes and latitudes.")
        polygons = list(map(on_first_world, [shape] if isinstance(shape, Polygon) else shape))
        union: Any = MultiPolygon(polygons).unary_union
        return MultiPolygon([union] if isinstance(union, Polygon) else list(union), srid=4326)


def on_first_world(polygon: Any) -> Polygon:
    """The map repeats to either side, and the area may have been drawn on any copy."""
    west, south, _, north = polygon.extent
    if not polygon.valid or south < -90 or north > 90:
        raise forms.ValidationError("The outline crosses itself or goes beyond a pole.")
    shift = 360 * math.floor((west + 180) / 360)
    return Polygon(*([(lon - shift, lat) for lon, lat in ring] for ring in polygon.coords))
