from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from quakeapp.changes.models import Change, Kind
from quakeapp.quakes.models import Cell, Quake
from quakeapp.quakes.records import CellRecord


@transaction.atomic
def store_cells(quake: Quake, records: Sequence[CellRecord], mode: str, now: datetime) -> Counter[str]:
    """Count each record as added, updated or skipped."""
    stored = {box: values for box, *values in quake.cells.values_list("box", "cdi", "responses")}
    news = {record.box: record for record in records if stored.get(record.box) != [record.cdi, record.responses]}
    Cell.objects.bulk_create(
        (
            Cell(
                quake=quake,
                box=r.box,
                size_km=r.size_km,
                cdi=r.cdi,
                responses=r.responses,
                corners=r.corners,
                known_at=now,
            )
            for r in news.values()
        ),
        update_conflicts=True,
        unique_fields=["quake", "box"],
        update_fields=["cdi", "responses", "corners", "known_at"],
    )
    Change.objects.append(Kind.OBSERVED, [quake.pk] if news else [], mode, now)
    added = len(news.keys() - stored.keys())
    return Counter(added=added, updated=len(news) - added, skipped=len(records) - len(news))
