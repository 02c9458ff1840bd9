"""Reads a table of hamlets, districts and local names into the gazetteer."""

import re
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError

from modeling.errors import UserError
from quakeapp.connectors import values
from quakeapp.connectors.tables import read_table
from quakeapp.places.models import LocalPlace

MOST_PLACES = 10_000
COLUMNS = {
    "name": ["place", "town"],
    "lat": ["latitude"],
    "lon": ["longitude", "lng", "long"],
    "aliases": ["alias", "alternate names"],
    "population": ["pop"],
}


def import_places(path: Path) -> list[LocalPlace]:
    """Store every row, or none if one is faulty. A place of the same name and position is brought up to date."""
    with read_table(path, COLUMNS, required=["name", "lat", "lon"]) as table:
        places = [_place(line, row) for line, row in islice(table, MOST_PLACES + 1)]
        given = [name for name in ("aliases", "population") if name in table.header]
    if len(places) > MOST_PLACES:
        raise UserError(f"{path.name} has more than the limit of {MOST_PLACES:,} places.")
    distinct = {(place.name, place.lat, place.lon): place for place in places}
    return LocalPlace.objects.bulk_create(
        distinct.values(), update_conflicts=True, unique_fields=["name", "lat", "lon"], update_fields=["name", *given]
    )


def _place(line: int, row: dict[str, Any]) -> LocalPlace:
    try:
        listed = row.get("aliases")
        aliases = listed if isinstance(listed, list) else re.split("[|,;]", values.text(listed))
        place = LocalPlace(
            name=values.text(row.get("name")),
            aliases=list(filter(None, map(values.text, aliases))),
            lat=values.degrees(row.get("lat"), "latitude"),  # type: ignore[misc]
            lon=values.degrees(row.get("lon"), "longitude"),
            population=values.count(row.get("population"), "population") or 0,
        )
        place.clean_fields()
    except ValueError as error:
        raise UserError(f"Line {line}: {error}.") from None
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise UserError(f"Line {line}, {field}: {messages[0]}") from None
    return place
