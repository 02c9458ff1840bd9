"""One quake reported by two agencies is one quake. Agencies share no ids, so origins are compared."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from enum import IntEnum
from typing import Any

from django.db import connection

from quakeapp.quakes.models import Alias
from quakeapp.quakes.records import QuakeRecord

EMSC_ID = re.compile(r"\d{8}_\d{7}")
# Another agency's origin within all three of these is the same event.
SAME_WITHIN: dict[str, Any] = {"time": timedelta(seconds=16), "metres": 100_000, "mag": 1.0}
NEARBY = """
    SELECT report.number - 1, quake.id, quake.code
    FROM unnest(%(times)s::timestamptz[], %(lats)s::float[], %(lons)s::float[], %(mags)s::float[], %(codes)s::text[])
         WITH ORDINALITY AS report (time, lat, lon, mag, code, number),
    LATERAL (
        SELECT id, code, time FROM quakes_quake
        WHERE time BETWEEN report.time - %(time)s AND report.time + %(time)s
          AND code <> report.code AND merged_into_id IS NULL AND status <> 'deleted'
          AND coalesce(abs(mag - report.mag), 0) <= %(mag)s
          AND ST_Distance(epicentre, ST_Point(report.lon, report.lat, 4326)::geography, false) <= %(metres)s
        OFFSET 0  -- Keeps the plan at one look into the index for each report.
    ) AS quake
    ORDER BY abs(extract(epoch FROM quake.time - report.time))
"""


class Agency(IntEnum):
    """Told by the shape of an id. The first that reports a quake gives its origin: the models learned on USGS's."""

    USGS = 0
    EMSC = 1
    # INGV and other catalogues that merely number their events.
    NUMBERED = 2

    @classmethod
    def of(cls, code: str) -> "Agency":
        if not code[:1].isdecimal():
            return cls.USGS
        return cls.EMSC if EMSC_ID.fullmatch(code) else cls.NUMBERED


def tell_apart(records: Sequence[QuakeRecord]) -> list[QuakeRecord]:
    """Add the date to a number that another catalogue, or an earlier row, already gave to another event."""
    times = dict(Alias.objects.filter(code__any=[r.id for r in records]).values_list("code", "quake__time"))
    return [
        replace(r, id=f"{r.id}-{r.time:%Y%m%dT%H%M}")
        if abs(times.setdefault(r.id, r.time) - r.time) > timedelta(hours=1)
        else r
        for r in records
    ]


def cross_reference(records: Sequence[QuakeRecord], agency: Agency) -> list[QuakeRecord]:
    """Give each of one agency's records the id under which another agency's report of it is stored."""
    columns = {f"{name}s": [getattr(r, name) for r in records] for name in ("time", "lat", "lon", "mag")}
    with connection.cursor() as cursor:
        cursor.execute(NEARBY, SAME_WITHIN | columns | {"codes": [r.id for r in records]})
        pairs = [pair for pair in cursor.fetchall() if Agency.of(pair[2]) != agency]

    own = dict(
        Alias.objects.filter(code__any=[records[index].id for index, _, _ in pairs]).values_list("code", "quake")
    )
    agencies: dict[int | str, set[Agency]] = defaultdict(set)
    for code, pk in Alias.objects.filter(quake__in={*own.values(), *(pk for _, pk, _ in pairs)}).values_list(
        "code", "quake"
    ):
        agencies[pk].add(Agency.of(code))

    linked = list(records)
    for index, pk, code in pairs:
        record = linked[index]
        ours = agencies[own.get(record.id, record.id)]
        ours.add(agency)
        # An agency that lists two events knows them to be two, however close: aftershocks are.
        if ours.isdisjoint(agencies[pk]):
            linked[index] = replace(record, other_ids=(*record.other_ids, code))
            ours |= agencies[pk]
            agencies[pk] = ours
    return linked
