"""A table of earthquakes: USGS CSV, FDSN text, or anybody's spreadsheet."""

import re
from functools import lru_cache
from typing import Any

from modeling.text.cleaning import WORD, fold
from quakeapp.connectors import values
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import Row
from quakeapp.connectors.records import QuakeWithdrawal
from quakeapp.quakes.records import QuakeRecord

COLUMNS = {
    "id": ("event id", "unid", "quake id", "earthquake id", "evid"),
    "ids": (),
    "time": ("origin time", "datetime", "timestamp", "time utc", "datetime utc", "utc", "event time", "hora", "ora"),
    "date": ("origin date", "date utc", "fecha", "data"),
    "lat": ("latitude", "latitud", "latitudine"),
    "lon": ("longitude", "long", "lng", "longitud", "longitudine"),
    "depth": ("depth km", "profundidad", "profondita", "profondita km"),
    "mag": ("magnitude", "magnitud", "magnitudo"),
    "mag_type": ("magnitude type",),
    "place": ("event location name", "flynn region", "region name", "region", "location"),
    "type": ("event type",),
    "status": (),
    "updated": ("last update",),
    "cdi": (),
    "mmi": (),
    "felt": (),
    "alert": (),
}
# An id is part of the quake's address on the site.
QUAKE_ID = re.compile(r"(?!\.)[\w.:=+-]{1,64}")
# Other words for an earthquake, with the IASPEI codes for a known, suspected, felt and damaging one.
EARTHQUAKE = {
    *("", "eq", "quake", "earthquakes", "tectonic", "tectonic earthquake", "not reported", "ke", "se", "fe", "de"),
    *("terremoto", "sismo", "temblor", "sisma", "seisme", "tremblement de terre", "erdbeben", "deprem", "gempa"),
}
# Many tables mean the magnitude's type by "type".
MAGNITUDE_TYPE = re.compile(r"m([bcdhjlsw][a-z]?|b ?lg)?|mw[a-z]{2}")


def parse(row: Row, conventions: Conventions) -> QuakeRecord | QuakeWithdrawal:
    """Read an event from fields under our names. The other earthquake parsers all end here."""
    ids = [conventions.identifier(row.get("id")), *values.text(row.get("ids")).split(",")]
    ids = list(dict.fromkeys(filter(None, map(str.strip, ids))))
    if bad := [each for each in ids if not QUAKE_ID.fullmatch(each)]:
        raise ValueError(f"the id {values.shown(bad[0])} is not up to 64 letters, digits and _.:=+-")
    status, updated = _keyword(row.get("status")), conventions.optional_time(row.get("updated"))
    if status == "deleted" and ids:
        return QuakeWithdrawal(ids=tuple(ids), updated=updated)
    time = conventions.row_time(row.get("date"), row.get("time"))
    lat, lon = conventions.epicentre(row.get("lat"), row.get("lon"))
    kind, mag_type = _keyword(row.get("type")), _keyword(row.get("mag_type"))
    if MAGNITUDE_TYPE.fullmatch(kind):
        kind, mag_type = "", mag_type or kind
    return QuakeRecord(
        id=ids[0] if ids else f"{time:%Y%m%dT%H%M%S}{lat:+.3f}{lon:+.3f}",
        other_ids=tuple(ids[1:]),
        time=time,
        lat=lat,
        lon=lon,
        depth=values.number(row.get("depth"), "depth in km", -20, 1000),
        mag=values.number(row.get("mag"), "magnitude", -10, 10),
        mag_type=mag_type.replace(" ", "_"),
        place=values.label(row.get("place"))[:200],
        kind="earthquake" if kind in EARTHQUAKE else kind,
        status=status,
        updated=updated,
        has_intensity="cdi" in row or "mmi" in row,
        cdi=values.number(row.get("cdi"), "cdi", 0, 12),
        mmi=values.number(row.get("mmi"), "mmi", 0, 12),
        felt=values.count(row.get("felt"), "felt"),
        alert=_keyword(row.get("alert")),
    )


def _keyword(cell: Any) -> str:
    return _spelling(values.label(cell))


@lru_cache(256)
def _spelling(term: str) -> str:
    """One spelling for a catalogue's own terms: it has both "quarry_blast" and "quarry blast"."""
    return " ".join(WORD.findall(fold(term)))[:40]
