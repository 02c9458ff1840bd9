"""Writes batches of posts. A post is stored once, however often and by however many sources it is seen."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import Any, NamedTuple

from django.db import IntegrityError, connection, transaction

from quakeapp.changes.models import Change, Kind
from quakeapp.posts.models import Description, Source, TextVector
from quakeapp.posts.records import NETWORKS, PostRecord
from quakeapp.runtime.database import copy_rows

CONTENT = ["text", "author", "author_location", "lang", "lat", "lon", "permalink", "repost_of"]
COLUMNS = ["key", "network", "external_id", "created_at", *CONTENT, "media"]
CREATED_AT = COLUMNS.index("created_at")
values_of = attrgetter("network", "id", "created_at", *CONTENT)

# The first content stands, unless the post was known only by its id or its author has edited it.
IS_NEWER = "post.text <> excluded.text AND (post.text = '' OR post.key = ANY(%(edited)s::uuid[]))"
FILL_IN = ", ".join(
    f"{column} = CASE WHEN {IS_NEWER} THEN excluded.{column} ELSE post.{column} END" for column in [*CONTENT, "media"]
)
UPSERT = f"""
    WITH written AS (
        INSERT INTO posts_post AS post ({", ".join(COLUMNS)}, sources, received_at)
        SELECT *, ARRAY[%(source)s], %(now)s FROM incoming_posts ORDER BY created_at, key
        ON CONFLICT (key) DO UPDATE
        SET sources = array_remove(post.sources, %(source)s) || %(source)s, {FILL_IN}
        WHERE post.erased_at IS NULL AND (NOT post.sources @> excluded.sources OR {IS_NEWER})
        RETURNING id, created_at, xmax = 0 AS is_new
    )
    SELECT array_agg(id), count(*) FILTER (WHERE is_new), min(created_at), max(created_at) FROM written
"""
NEXT_IDS = "SELECT array_agg(nextval('posts_post_id_seq')) FROM generate_series(1, %s)"

Rows = list[tuple[Any, ...]]


class Written(NamedTuple):
    ids: list[int]
    new: int
    span: tuple[datetime, datetime] | None


def key_of(*identity: str) -> str:
    return hashlib.blake2b("\0".join(identity).encode(), digest_size=16).hexdigest()


def identify(record: PostRecord, source: Source) -> str:
    if not record.id:
        return key_of(record.created_at.astimezone(UTC).isoformat(), record.author, record.text)
    return key_of(record.network or scope_of(source), record.id)


def scope_of(source: Source) -> str:
    """A plain table's ids may be mere row numbers, and so hold only within its source."""
    return f"source {source.pk}"


def keys_for(post_id: str) -> list[str]:
    """Every key that a post with that id can have."""
    return [key_of(scope, post_id) for scope in (*NETWORKS, *map(scope_of, Source.objects.all()))]


@transaction.atomic
def store_posts(source: Source, records: Sequence[PostRecord], mode: str, now: datetime) -> Counter[str]:
    """Count each record as added, updated or skipped."""
    distinct: dict[str, PostRecord] = {}
    for record in records:
        key = identify(record, source)
        if key not in distinct or not distinct[key].text or record.edited:
            distinct[key] = record

    # In one order for every writer, so that two with the same posts cannot deadlock.
    ordered = sorted(distinct.items(), key=lambda each: (each[1].created_at, each[0]))
    rows = [(key, *values_of(record), list(record.media) or "{}") for key, record in ordered]
    edited = [key for key, record in ordered if record.edited]
    try:
        written = insert(rows, source, now)
    except IntegrityError:
        written = merge(rows, edited, source, now)

    if edited:
        # Once a post is described anew, nothing leads to the vector of its old text.
        outdated = Description.objects.filter(pk__any=written.ids, post__key__in=edited)
        TextVector.objects.filter(fingerprint__in=outdated.values("fingerprint")).delete()
    Change.objects.append(Kind.POSTS, written.ids, mode, now, written.span)
    return Counter(added=written.new, updated=len(written.ids) - written.new, skipped=len(records) - len(written.ids))


@transaction.atomic
def insert(rows: Rows, source: Source, now: datetime) -> Written:
    """Nearly every batch is wholly new, and then a plain COPY takes half the time of a merge."""
    if not rows:
        return Written([], 0, None)
    with connection.cursor() as cursor:
        cursor.execute(NEXT_IDS, [len(rows)])
        (ids,) = cursor.fetchone()
    arrival = f"{{{source.pk}}}", now.isoformat()
    numbered = ((*row, *arrival, pk) for row, pk in zip(rows, ids, strict=True))
    copy_rows("posts_post", [*COLUMNS, "sources", "received_at", "id"], numbered)
    return Written(ids, len(ids), (rows[0][CREATED_AT], rows[-1][CREATED_AT]))


def merge(rows: Rows, edited: list[str], source: Source, now: datetime) -> Written:
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMP TABLE incoming_posts AS SELECT {', '.join(COLUMNS)} FROM posts_post WITH NO DATA")
        copy_rows("incoming_posts", COLUMNS, rows)
        cursor.execute(UPSERT, {"source": source.pk, "now": now, "edited": edited})
        ids, new, start, end = cursor.fetchone()
        cursor.execute("DROP TABLE incoming_posts")
    return Written(ids or [], new, (start, end))
