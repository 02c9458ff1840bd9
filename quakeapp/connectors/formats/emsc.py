"""EMSC's JSON, which is GeoJSON with other properties than USGS's."""

from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import Row
from quakeapp.connectors.formats import catalogue
from quakeapp.connectors.records import QuakeWithdrawal
from quakeapp.quakes.records import QuakeRecord

# The second letter of an IASPEI event type; the first says whether it is known, suspected or felt.
KINDS = {
    "e": "earthquake",
    "k": "earthquake",
    "i": "induced or triggered event",
    "h": "chemical explosion",
    "m": "mining explosion",
    "n": "nuclear explosion",
    "r": "rock burst",
    "x": "experimental explosion",
}


def recognises(feature: Row) -> bool:
    return isinstance(feature.get("properties"), dict) and "unid" in feature["properties"]


def parse(feature: Row, conventions: Conventions) -> QuakeRecord | QuakeWithdrawal:
    properties = feature["properties"]
    # The geometry is left alone: its depth is negative.
    row = {name: properties.get(name) for name in ("time", "lat", "lon", "depth", "mag")} | {
        "id": properties["unid"],
        "updated": properties.get("lastupdate"),
        "mag_type": properties.get("magtype"),
        "place": properties.get("flynn_region"),
        "type": KINDS.get((properties.get("evtype") or "ke")[1:], "other event"),
    }
    return catalogue.parse(row, conventions)
