"""USGS GeoJSON: the features of summary feeds, queries and detail replies."""

from datetime import datetime, timedelta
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
        "time": _time(properties.get("time")),
        "updated": _time(properties.get("updated")),
        "lat": lat,
        "lon": lon,
        "depth": depth,
        "mag_type": properties.get("magType"),
    }
    return catalogue.parse(row, conventions)


def _time(value: Any) -> datetime | Any:
    """USGS counts milliseconds, also around 1970, where their size would not show it."""
    return EPOCH + timedelta(milliseconds=value) if isinstance(value, int | float) else value


def cell_addresses(detail: Row) -> list[str]:
    """Where the preferred "Did You Feel It?" product of a detail reply keeps its 1 km and 10 km cells."""
    products = detail["properties"].get("products", {}).get("dyfi", [])
    contents = products[0]["contents"] if products else {}
    return [contents[name]["url"] for name in ("dyfi_geo_1km.geojson", "dyfi_geo_10km.geojson") if name in contents]
