"""Tells a file's format from its content."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from modeling.errors import UserError
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.documents import is_json, read_objects
from quakeapp.connectors.files import InputFile, Reject, Row, ignore
from quakeapp.connectors.formats import bluesky, catalogue, dyfi, emsc, mastodon, plain, quakeml, twitter, usgs, x
from quakeapp.connectors.tables import Table

GLANCE = 50
DYFI_CELLS = "DYFI cells"
BARE_ID = re.compile(r"""['"=]*\d{15,20}(?:"|\.0)?|\d[.,]\d+[eE]\+\d\d""")

Parser = Callable[[Any, Conventions], Any]


@dataclass
class Contents:
    """A file's rows, still raw, and the parser that makes a record, several or none of each."""

    format: str
    rows: Iterable[tuple[int, Any]]
    parse: Parser
    # What the rows' numbers count.
    unit: str = "line"


def quake_contents(file: InputFile, reject: Reject) -> Contents:
    if quakeml.recognises(file):
        return Contents("QuakeML", quakeml.events(file), quakeml.parse, "event")
    if is_json(file):
        first = _first_objects(file)
        if any(map(dyfi.recognises, first)):
            return Contents(DYFI_CELLS, read_objects(file, reject), dyfi.parse_feature)
        if any(map(emsc.recognises, first)):
            return Contents("EMSC JSON", read_objects(file, reject), emsc.parse)
        if any(map(usgs.recognises, first)) or not first:
            return Contents("USGS GeoJSON", read_objects(file, reject), usgs.parse)
    table = Table(file, catalogue.COLUMNS | dyfi.COLUMNS, ("lat", "lon"), reject)
    if "nresp" in table.header and "time" not in table.header:
        table.require("name", "cdi")
        return Contents(DYFI_CELLS, table, dyfi.parse_row)
    table.require("date" if "date" in table.header else "time", "mag")
    return Contents("table of quakes", table, catalogue.parse)


def post_contents(file: InputFile, reject: Reject) -> Contents:
    if is_json(file):
        first = _first_objects(file)
        if any(map(bluesky.recognises, first)):
            return Contents("Bluesky Jetstream", read_objects(file, reject), bluesky.parse)
        if any(map(mastodon.recognises, first)):
            return Contents("Mastodon", read_objects(file, reject), mastodon.parse)
        if any(map(twitter.recognises, first)):
            return Contents("Twitter v1.1", read_objects(file, reject), twitter.parse)
        if any(map(x.recognises, first)):
            tweets = ((line, tweet) for line, reply in read_objects(file, reject) for tweet in x.split(reply))
            return Contents("X API v2", tweets, x.parse)
        if any(map(usgs.recognises, first)):
            raise UserError(f"{file.name} is GeoJSON, not posts; import it as quakes.")
        if not first:
            return Contents("JSON", read_objects(file, reject), plain.parse)
    return _post_table(Table(file, plain.COLUMNS, (), reject))


def _post_table(table: Table) -> Contents:
    line, titles = table.title_row
    if len(table.header) == 1 and titles and BARE_ID.fullmatch(str(titles[0]).strip()):
        # No header: the first line is an id already.
        ids = chain([(line, titles[0])], ((line, row[table.header[0]]) for line, row in table))
        return Contents("tweet ids", ((line, {"id": cell}) for line, cell in ids), plain.parse)
    first = list(islice(table, GLANCE))
    rows = chain(first, table)
    if "text" not in table.header and _holds_only_ids([row for _, row in first]):
        return Contents("tweet ids", rows, plain.parse)
    table.require("text")
    if not {"created_at", "date"} & set(table.header) and not any(_has_tweet_id(row) for _, row in first):
        table.require("created_at")
    is_guarded = plain.is_export(table.header) and not table.is_json
    return Contents("table of posts", rows, plain.parse_guarded if is_guarded else plain.parse)


def _holds_only_ids(rows: list[Row]) -> bool:
    """Whether a table without a text column has none to lose, under a name that we do not know."""
    unknown = (str(cell) for row in rows for name, cell in row.items() if name not in plain.COLUMNS)
    return any(map(_has_tweet_id, rows)) and not any(" " in cell.strip() for cell in unknown)


def _has_tweet_id(row: Row) -> bool:
    return bool(BARE_ID.fullmatch(str(row.get("id")).strip()))


def _first_objects(file: InputFile) -> list[Row]:
    return [record for _, record in islice(read_objects(file, ignore), GLANCE)]
