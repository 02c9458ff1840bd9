"""Stored quakes and posts as the frames that `modeling` takes. Training and serving both read through here."""

from collections.abc import Sequence
from datetime import datetime
from itertools import islice
from typing import Any

import pandas as pd
from django.db import connection
from django.db.models import IntegerField, Model, QuerySet

from modeling.intensity.stream import Stream
from quakeapp.assessment.backlog import POSTS_READER
from quakeapp.quakes.models import Quake
from quakeapp.runtime.database import copy_rows

TIME = "datetime64[us, UTC]"
# Rows take several times the memory of the frame that they become.
ROWS_AT_ONCE = 50_000
ORIGIN = {"time": TIME, "lat": float, "lon": float, "depth": float, "mag": float}
INTENSITY = {"cdi": float, "mmi": float, "felt": float}
INTERVALS = {"source": int, "start": TIME, "end": TIME}

# Column: (how PostgreSQL selects it, its type in the frame).
HISTORY: dict[str, tuple[str, Any]] = {
    "source": ("unnest(post.sources)", int),
    # As a number, which is several times quicker to read.
    "time": ("(extract(epoch FROM post.created_at) * 1000000)::bigint", TIME),
    "lang": ("description.lang", str),
    "has_text": ("has_text", bool),
}
POSTS: dict[str, tuple[str, Any]] = {
    "post": ("post.id", int),
    **HISTORY,
    "account": ("hashtextextended(post.network || ' ' || nullif(author, ''), 0) >> 12", "Int64"),
    **{name: (name, object) for name in ["words", "hashtags"]},
    **{name: (name, float) for name in ["lat", "lon", "home_lat", "home_lon", "word_count", "char_count"]},
    **{name: (name, float) for name in ["capital_share", "punctuation_share"]},
    **{name: (name, float) for name in ["p_damage", "p_not_relevant", "p_eyewitness", "p_bulletin"]},
    "fingerprint": ("coalesce(fingerprint, 0)", int),
    "home_country": ("home_country", str),
    "home_town": ("home_town_id", "Int64"),
    "is_repost": ("coalesce(is_repost, false) OR repost_of <> ''", bool),
}
# All that the default method reads, without the words that take most of the memory.
VOICES = {name: POSTS[name] for name in POSTS if not name.endswith(("words", "hashtags", "_count", "_share"))}
# OFFSET 0 keeps a subquery as a lookup. PostgreSQL cannot tell how little a span holds, and would read whole tables.
WITHIN_SPANS = """
    FROM unnest((
        SELECT range_agg(tstzrange(start, "end", '[]') * tstzrange(NULL, %(now)s, '[]'))
        FROM unnest(%(starts)s::timestamptz[], %(ends)s::timestamptz[]) AS given(start, "end")
    )) AS span
    CROSS JOIN LATERAL (SELECT * FROM posts_post WHERE created_at BETWEEN lower(span) AND upper(span) OFFSET 0) AS post
"""
BY_ID = "FROM unnest(%(ids)s::bigint[]) AS wanted JOIN posts_post post ON post.id = wanted"
DESCRIBED = """
    CROSS JOIN LATERAL (SELECT * FROM posts_description WHERE post_id = post.id OFFSET 0) AS description
    LEFT JOIN LATERAL (SELECT * FROM posts_score WHERE post_id = post.id OFFSET 0) AS score ON true
"""
# Where posts still wait to be scored, the stream would pass for quiet: that time is not yet heard.
COVERAGE = """
    SELECT source_id, lower(heard), upper(heard)
    FROM posts_coverage, unnest(
        tstzmultirange(tstzrange(start, "end", '[]') * tstzrange(NULL, %(now)s, '[]'))
        - (SELECT coalesce(range_agg(tstzrange(start, "end", '[]')), '{}') FROM (
            SELECT start, "end" FROM assessment_pendingbatch WHERE error = ''
            UNION ALL
            SELECT start, "end" FROM changes_change WHERE kind = 'posts' AND (position IS NULL OR position > coalesce(
                (SELECT position FROM changes_cursor WHERE reader = %(reader)s), 0
            ))
        ) AS waiting)
    ) AS heard
    ORDER BY 1, 2
"""


def frame_of(rows: Sequence[tuple[Any, ...]], types: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame.from_records(rows, columns=list(types)).astype(types)


def query(sql: str, parameters: dict[str, Any], types: dict[str, Any]) -> pd.DataFrame:
    # Streamed, so that PostgreSQL finds the next rows while these are converted.
    with connection.cursor() as cursor, connection.wrap_database_errors:
        rows = cursor.stream(sql, parameters, size=100)
        parts = [frame_of(part, types) for part in iter(lambda: list(islice(rows, ROWS_AT_ONCE)), [])]
    return pd.concat(parts, ignore_index=True) if parts else frame_of([], types)


def quake_frame(quakes: QuerySet[Quake], with_intensity: bool = False, **extra: Any) -> pd.DataFrame:
    """Quakes by catalogue id, in order of time. `extra` names further fields or annotations, with their types."""
    types = {"code": str, **ORIGIN, **(INTENSITY if with_intensity else {}), **extra}
    return frame_of(list(quakes.order_by("time", "pk").values_list(*types)), types).set_index("code").rename_axis("id")


def load_coverage(now: datetime | None = None) -> pd.DataFrame:
    return query(COVERAGE, {"now": now, "reader": POSTS_READER}, INTERVALS)


def select_posts(columns: dict[str, tuple[str, Any]], which: str, **parameters: Any) -> pd.DataFrame:
    selection = ", ".join(expression for expression, _ in columns.values())
    types = {name: kind for name, (_, kind) in columns.items()}
    posts = query(f"SELECT {selection} {which} {DESCRIBED}", parameters, types)
    # Here, since PostgreSQL would sort such wide rows on disk.
    return posts.sort_values([name for name in ("time", "post") if name in columns], kind="stable", ignore_index=True)


def load_posts(columns: dict[str, tuple[str, Any]], spans: pd.DataFrame | None, now: datetime | None) -> pd.DataFrame:
    if spans is None or spans.empty:
        return select_posts(columns, BY_ID, ids=[])
    # Joined first, since a long catalogue gives many more spans than PostgreSQL should be sent.
    spans = spans.sort_values("start")
    joined = spans.groupby((spans["start"] > spans["end"].cummax().shift()).cumsum()).agg(
        {"start": "min", "end": "max"}
    )
    starts, ends = (list(joined[edge].dt.to_pydatetime()) for edge in ("start", "end"))
    return select_posts(columns, WITHIN_SPANS, starts=starts, ends=ends, now=now)


def load_posts_by_id(ids: list[int]) -> pd.DataFrame:
    return select_posts(POSTS, BY_ID, ids=ids)


def load_stream(
    post_spans: pd.DataFrame,
    history_spans: pd.DataFrame | None = None,
    now: datetime | None = None,
    columns: dict[str, tuple[str, Any]] = POSTS,
) -> Stream:
    """What had been heard by `now` within those spans."""
    # Coverage first: a batch that is scored meanwhile then adds posts to a gap, and does not leave a false silence.
    coverage = load_coverage(now)
    return Stream(load_posts(columns, post_spans, now), load_posts(HISTORY, history_spans, now), coverage)


def rows_of(frame: pd.DataFrame) -> list[list[Any]]:
    """Plain Python values, with None for whatever is missing."""
    return frame.astype(object).where(frame.notna(), None).to_numpy().tolist()


def save_frame(model: type[Model], frame: pd.DataFrame) -> None:
    """Insert a row for each of the frame's, from the columns that are named as the model's fields."""
    fields = [field for field in model._meta.fields if field.name in frame]
    whole = {field.name: "Int64" for field in fields if field.is_relation or isinstance(field, IntegerField)}
    rows = rows_of(frame[[field.name for field in fields]].astype(whole))
    copy_rows(model._meta.db_table, [str(field.column) for field in fields], rows)
