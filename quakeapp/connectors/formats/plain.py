"""The plain table of posts, which is also what `export posts` writes."""

import re
from collections.abc import Collection
from typing import Any

from quakeapp.connectors import values
from quakeapp.connectors.conventions import Conventions
from quakeapp.connectors.files import Row
from quakeapp.connectors.formats import twitter
from quakeapp.connectors.output import restore_cell
from quakeapp.posts.records import NETWORKS, PostRecord

COLUMNS = {
    "id": ("id str", "tweet id", "post id", "status id", "message id"),
    "created_at": (
        *("timestamp", "datetime", "created", "posted at", "published", "published at", "tweet created at"),
        *("created at utc", "time utc", "date utc", "fecha hora", "time", "hora", "ora"),
    ),
    "date": ("fecha", "data"),
    "text": (
        *("full text", "tweet text", "post text", "tweet", "content", "raw content", "message", "body", "post"),
        *("texto", "testo"),
    ),
    "user": ("username", "screen name", "user screen name", "author", "handle", "usuario", "user id", "author id"),
    "user_location": ("author location", "profile location", "location"),
    "lat": ("latitude", "latitud", "latitudine"),
    "lon": ("longitude", "long", "lng", "longitud", "longitudine"),
    "lang": ("language", "idioma", "lingua"),
    "permalink": ("tweet url", "post url", "url", "link"),
    "media": (),
    "repost_of": ("retweet id", "retweeted status id"),
    "network": (),
}
ADDRESS = re.compile(r"https?://[^\s\"'|]+")


def is_export(columns: Collection[str]) -> bool:
    return "network" in columns and "received_at" in columns


def parse_guarded(row: Row, conventions: Conventions) -> PostRecord:
    """A row of an export in CSV, where cells that look like formulas have been made safe."""
    return parse({name: restore_cell(c) if isinstance(c, str) else c for name, c in row.items()}, conventions)


def parse(row: Row, conventions: Conventions) -> PostRecord:
    post_id = conventions.identifier(row.get("id"))
    network = row["network"] if row.get("network") in NETWORKS else ""
    if "created_at" in row or "date" in row:
        created_at = conventions.row_time(row.get("date"), row.get("created_at"))
    else:
        network, created_at = twitter.NETWORK, twitter.time_of(post_id)
        conventions.notes.add("The file has no times, so they were read from the tweets' ids.")
    lat, lon = conventions.geotag(row.get("lat"), row.get("lon"))
    return PostRecord(
        network=network,
        id=post_id,
        created_at=created_at,
        # An export's entities were resolved when its posts came in.
        text=values.text(row.get("text")) if is_export(row) else values.post_text(row.get("text")),
        author=values.handle(row.get("user")),
        author_location=values.label(row.get("user_location")),
        lat=lat,
        lon=lon,
        lang=values.language(row.get("lang")),
        permalink=values.link(row.get("permalink")),
        media=_media(row.get("media")),
        repost_of=conventions.identifier(row.get("repost_of")),
    )


def _media(cell: Any) -> tuple[str, ...]:
    """The addresses in a list, however it is written."""
    return tuple(ADDRESS.findall(values.text(str(cell)))) if cell else ()
