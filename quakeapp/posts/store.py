"""Writes batches of posts. A post is stored once, however often and by however many sources it is seen."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from operator import attrgetter

from django.db import connection, transaction

from quakeapp.changes.models import Change, Kind
from quakeapp.posts.models import Description, Source, TextVector
from quakeapp.posts.records import PostRecord
from quakeapp.runtime.database import copy_rows

CONTENT = ["text", "author", "author_location", "lang", "lat", "lon", "permalink", "repost_of"]
COLUMNS = ["key", "network", "external_id", "created_at", *CONTENT, "media"]
values_of = attrgetter("network", "id", "created_at", *CONTENT)

# The first content stands, unless the post was known only by its id or its author has edited it.
IS_NEWER = "post.text <> excluded.text AND (post.text = '' OR post.key = ANY(%(edited)s::uuid[]))"
FILL_IN = ", ".join(
    f"{column} = CASE WHEN {IS_NEWER} THEN excluded.{column} ELSE post.{column} END" for column in [*CONTENT, "media"]
)
UPSERT = f"""
    INSERT INTO posts_post AS post ({", ".join(COLUMNS)}, sources, received_at)
    SELECT *, ARRAY[%(source)s], %(now)s FROM incoming_posts ORDER BY created_at, key
    ON CONFLICT (key) DO UPDATE
    SET sources = array_remove(post.sources, %(source)s) || %(source)s, {FILL_IN}
    WHERE post.erased_at IS NULL AND (NOT post.sources @> excluded.sources OR {IS_NEWER})
    RETURNING id, created_at, xmax = 0 AS is_new
"""


def key_of(*identity: str) -> str:
    return hashlib.blake2b("\0".join(identity).encode(), digest_size=16).hexdigest()


def identify(record: PostRecord, source: Source) -> str:
    if not record.id:
        return key_of(record.created_at.astimezone(UTC).isoformat(), record.author, record.text)
    # A plain table's ids may be mere row numbers.
    return key_of(record.network or f"source {source.pk}", record.id)


@transaction.atomic
def store_posts(source: Source, records: Sequence[PostRecord], mode: str, now: datetime) -> Counter[str]:
    """Count each record as added, updated or skipped."""
    distinct: dict[str, PostRecord] = {}
    for record in records:
        key = identify(record, source)
        if key not in distinct or not distinct[key].text or record.edited:
            distinct[key] = record

    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMP TABLE incoming_posts AS SELECT {', '.join(COLUMNS)} FROM posts_post WITH NO DATA")
        copy_rows("incoming_posts", COLUMNS, ((key, *values_of(r), list(r.media)) for key, r in distinct.items()))
        edited = [key for key, record in distinct.items() if record.edited]
        cursor.execute(UPSERT, {"source": source.pk, "now": now, "edited": edited})
        written = cursor.fetchall()
        cursor.execute("DROP TABLE incoming_posts")

    added = 0
    if written:
        ids, times, are_new = zip(*written, strict=True)
        added = sum(are_new)
        if edited:
            # Once a post is described anew, nothing leads to the vector of its old text.
            outdated = Description.objects.filter(pk__any=list(ids), post__key__in=edited)
            TextVector.objects.filter(fingerprint__in=outdated.values("fingerprint")).delete()
        Change.objects.append(Kind.POSTS, ids, mode, now, (min(times), max(times)))
    return Counter(added=added, updated=len(written) - added, skipped=len(records) - len(written))
