"""USGS GeoJSON: the features of summary feeds, queries and detail replies."""

from datetime import timedelta
from typing import Any

from quakeapp.connectors.conventions import EPOCH, Conventions
from quakeapp.connectors.files import Row
from quakeapp.connectors.formats import catalogue
from quakeapp.connectors.records import QuakeWithdrawal
from quakeapp.quakes.records import QuakeRecord


def recognises(feature: Row) -> bool:
    return isinstance(feature.get("properties"), dict)


def parse(feature: Row, conventions: Conventions) -> QuakeRecord | QuakeWithdrawal:
    properties = feature["properties"]
    # A deleted event may have no geometry, and any event no depth.
    lon, lat, depth = [*((feature.get("geometry") or {}).get("coordinates") or ()), None, None, None][:3]
    row = properties | {
        "id": feature.get("id") or properties.get("id"),
        "time": _time(properties),
        "lat": lat,
        "lon": lon,
        "depth": depth,
        "mag_type": properties.get("magType"),
    }
    return catalogue.parse(row, conventions)


def _time(properties: Row) -> Any:
    """A small number is USGS's milliseconds around 1970, unless the event's update is counted in seconds too."""
    time, updated = properties.get("time"), properties.get("updated")
    if isinstance(time, int | float) and isinstance(updated, int | float) and updated >= 1e11:
        return EPOCH + timedelta(milliseconds=time)
    return time


def cell_addresses(detail: Row) -> list[str]:
    """Where the preferred "Did You Feel It?" product of a detail reply keeps its 1 km and 10 km cells."""
    products = detail["properties"].get("products", {}).get("dyfi", [])
    contents = products[0]["contents"] if products else {}
    return [contents[name]["url"] for name in ("dyfi_geo_1km.geojson", "dyfi_geo_10km.geojson") if name in contents]
