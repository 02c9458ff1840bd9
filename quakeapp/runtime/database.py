"""What the apps need from PostgreSQL beyond the ORM."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.contrib.gis.db import models
from django.contrib.postgres.fields import ArrayField
from django.db import connection
from django.db.models.functions import Cast


def copy_rows(table: str, columns: Iterable[str], rows: Iterable[Sequence[Any]]) -> None:
    names = ", ".join(map(connection.ops.quote_name, columns))
    statement = f"COPY {connection.ops.quote_name(table)} ({names}) FROM STDIN"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row(row)


def id_array(ids: Iterable[int]) -> Any:
    """A value for an array of ids, sent as text: the field and the driver would each convert them one by one."""
    return Cast(models.Value(f"{{{','.join(map(str, ids))}}}"), ArrayField(models.BigIntegerField()))


def lock_key(name: str) -> int:
    return zlib.crc32(name.encode())


def lock_until_commit(name: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(%s)", [lock_key(name)])


def claim(name: str, ids: Sequence[int], most: int) -> list[int]:
    """The first ids that no other transaction has claimed under that name. Unlike a row lock, it stops no write."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT id FROM unnest(%s::bigint[]) AS id "
            "WHERE pg_try_advisory_xact_lock(hashint8extended(id, %s)) LIMIT %s",
            [list(ids), lock_key(name), most],
        )
        return [pk for (pk,) in cursor.fetchall()]


@contextmanager
def session_lock(name: str) -> Iterator[None]:
    """A lock that spans transactions, and machines."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [lock_key(name)])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [lock_key(name)])


def refresh_statistics() -> None:
    """Analyse the tables that have grown much, or queries would be planned for empty ones.

    Autovacuum does this within a minute, but a private server may not run for that long at a time.
    """
    with connection.cursor() as cursor:
        cursor.execute(
            """
            SELECT oid::regclass::text FROM pg_class
            WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace AND pg_has_role(relowner, 'USAGE')
              AND pg_relation_size(oid) / 8192 > 1.5 * relpages + 20
            """
        )
        if grown := [name for (name,) in cursor.fetchall()]:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(grown)}")


def point_field(lon: str = "lon", lat: str = "lat") -> models.GeneratedField:
    """A geography column that PostgreSQL keeps in step with two plain ones, which are quicker to write and read."""
    point = models.PointField(geography=True)
    expression = models.Func(
        lon, lat, function="ST_Point", template="%(function)s(%(expressions)s, 4326)::geography", output_field=point
    )
    return models.GeneratedField(expression=expression, output_field=point, db_persist=True)


@models.Field.register_lookup
@models.ForeignObject.register_lookup
class AnyOf(models.Lookup):
    """`field__any=[...]` is `field__in`, sent as one array: far quicker to build and to plan for a long list."""

    lookup_name = "any"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s)", (*parameters, list(self.rhs))
