"""Works out from a report's sightings all that its copies say together."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from quakeapp.incidents.models import TRAPPED, Report, Verdict
from quakeapp.posts.models import Post

# A text seen this long before an incident is still taken for the source of its copies.
MEMORY = timedelta(days=30)

COLUMNS = ["copies", "accounts", "first_seen", "last_seen", "post_id", "p_damage", "tags", "is_old"]
# A report whose posts have all gone keeps what it last had. People trapped by a foreshock are not old news.
RECOUNT = f"""
    UPDATE incidents_report report
    SET ({", ".join(COLUMNS)}, updated_at) = ({", ".join(f"fresh.{column}" for column in COLUMNS)}, clock_timestamp())
    FROM (
        SELECT stale.id, seen.*, known.*,
               seen.first_seen < struck_at AND verdict <> %(confirmed)s
               AND NOT (%(trapped)s = ANY(known.tags) AND seen.first_seen >= started_at) AS is_old
        FROM incidents_report stale
        JOIN incidents_incident incident ON incident.id = stale.incident_id
        CROSS JOIN LATERAL (
            SELECT count(*) AS copies,
                   greatest(count(DISTINCT network || ' ' || author) FILTER (WHERE NOT is_repost), least(count(*), 1))
                       AS accounts,
                   coalesce(min(copy.created_at), stale.first_seen) AS first_seen,
                   coalesce(max(copy.created_at), stale.last_seen) AS last_seen,
                   coalesce((array_agg(post.id ORDER BY is_repost, copy.created_at, post.id))[1], stale.post_id)
                       AS post_id
            FROM incidents_sighting copy JOIN posts_post post ON post.id = copy.post_id
            WHERE copy.key = stale.key AND copy.created_at BETWEEN started_at - %(memory)s AND ends_at
        ) AS seen
        LEFT JOIN posts_score score ON score.post_id = seen.post_id
        CROSS JOIN LATERAL (
            SELECT coalesce(score.p_damage, stale.p_damage) AS p_damage,
                   CASE WHEN seen.copies > 0 AND score.tags IS NOT NULL THEN score.tags ELSE stale.tags END AS tags
        ) AS known
        WHERE stale.id = ANY(%(ids)s::bigint[])
    ) AS fresh
    WHERE report.id = fresh.id
      AND ({", ".join(f"report.{column}" for column in COLUMNS)})
          IS DISTINCT FROM ({", ".join(f"fresh.{column}" for column in COLUMNS)})
    RETURNING report.id
"""


def copies_of(report: Report) -> QuerySet[Post]:
    if report.key is None:
        return Post.objects.none()
    return Post.objects.filter(sighting__key=report.key, created_at__range=(report.first_seen, report.last_seen))


def recount(report_ids: Collection[int]) -> set[int]:
    """Returns those that changed."""
    if not report_ids:
        return set()
    values: dict[str, Any] = {"memory": MEMORY, "confirmed": Verdict.CONFIRMED.value, "trapped": TRAPPED}
    with connection.cursor() as cursor:
        cursor.execute(RECOUNT, values | {"ids": list(report_ids)})
        return {pk for (pk,) in cursor.fetchall()}
