"""USGS "Did You Feel It?" cells: UTM boxes with their intensity, as GeoJSON or as the cdi_geo.txt table."""

import math
import re
from typing import Any

from quakeapp.connectors import values
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import Row
from quakeapp.quakes.records import CellRecord

COLUMNS = {
    "name": ("columns zip location", "zip location", "columns geocoded box", "geocoded box"),
    "cdi": (),
    "nresp": ("no of responses",),
    "lat": ("latitude",),
    "lon": ("longitude",),
}
BOX = re.compile(r"UTM:\s*\((\d\d?[A-Z] \d{1,7} \d{1,7} (1000|10000))\)", re.IGNORECASE)
KM_PER_DEGREE = 111.2


def recognises(feature: Row) -> bool:
    return isinstance(feature.get("properties"), dict) and "nresp" in feature["properties"]


def parse_feature(feature: Row, conventions: Conventions) -> CellRecord:
    box, size = _box(feature["properties"].get("name"))
    corners = [conventions.epicentre(lat, lon) for lon, lat, *_ in feature["geometry"]["coordinates"][0][:4]]
    if len(corners) < 4:
        raise ValueError("the cell has fewer than four corners")
    return _cell(box, size, feature["properties"], corners)


def parse_row(row: Row, conventions: Conventions) -> CellRecord:
    """The table gives only a cell's centre, so its box is drawn along the meridian."""
    box, size = _box(row["name"])
    lat, lon = conventions.epicentre(row["lat"], row["lon"])
    north = size / 2 / KM_PER_DEGREE
    east = north / max(math.cos(math.radians(lat)), 0.01)
    return _cell(box, size, row, [(lat + y * north, lon + x * east) for y, x in ((-1, -1), (-1, 1), (1, 1), (1, -1))])


def _box(name: Any) -> tuple[str, int]:
    if not (match := BOX.match(" ".join(values.text(name).split()))):
        raise ValueError(f"{values.shown(name)} is not a UTM box of 1 km or 10 km")
    return match[1].upper(), int(match[2]) // 1000


def _cell(box: str, size: int, fields: Row, corners: list[tuple[float, float]]) -> CellRecord:
    cdi, responses = values.number(fields["cdi"], "cdi", 1, 12), values.count(fields["nresp"], "the count of responses")
    if cdi is None or responses is None:
        raise ValueError("the cell lacks its cdi or its count of responses")
    return CellRecord(box=box, size_km=size, cdi=cdi, responses=responses, corners=corners)
