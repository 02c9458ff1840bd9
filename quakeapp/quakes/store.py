"""Brings catalogue records into the store, keeping every id, revision and observation."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from operator import attrgetter

from django.db import connection, transaction

from quakeapp.changes.models import Change, Kind
from quakeapp.quakes.agencies import Agency, cross_reference, tell_apart
from quakeapp.quakes.models import Alias, Observation, Quake, Revision
from quakeapp.quakes.records import QuakeRecord
from quakeapp.runtime.database import copy_rows, lock_until_commit

ORIGIN = ["time", "lat", "lon", "depth", "mag", "mag_type"]
INTENSITY = ["cdi", "mmi", "felt", "alert"]
LISTING = ["place", "kind", "status"]
CONTENT = ["updated", *ORIGIN, *INTENSITY, *LISTING]
NO_INTENSITY = (None, None, None, "")

content_of, intensity_of = attrgetter(*CONTENT), attrgetter(*INTENSITY)


@transaction.atomic
def store_quakes(records: Sequence[QuakeRecord], mode: str, now: datetime) -> Counter[str]:
    """Count each record as added, updated or skipped."""
    # One writer at a time, or two feeds could each create the same quake under different ids.
    lock_until_commit("quakes")
    by_agency = defaultdict(list)
    for record in records:
        by_agency[Agency.of(record.id)].append(record)
    counts = Counter(added=0, updated=0, skipped=0)
    for agency, reports in sorted(by_agency.items()):
        distinct = tell_apart(reports) if agency == Agency.NUMBERED else reports
        counts.update(store_reports(cross_reference(distinct, agency), mode, now))
    return counts


def store_reports(records: Sequence[QuakeRecord], mode: str, now: datetime) -> Counter[str]:
    codes = [code for record in records for code in codes_of(record)]
    quake_ids = dict(Alias.objects.filter(code__any=codes).values_list("code", "quake"))
    stored = Quake.objects.filter(pk__any=list(quake_ids.values())).values_list("pk", "code", *CONTENT)
    contents = {row[0]: row[1:] for row in stored}
    seen = set(quake_ids)
    new: list[QuakeRecord] = []
    known: list[QuakeRecord] = []
    for record in records:
        ids = {quake_ids.get(code) for code in codes_of(record)}
        # Feeds and files mostly repeat what is stored, which is told without building a model.
        if len(ids) == 1 and contents.pop(ids.pop(), None) == (record.id, *content_of(record)):
            continue
        (new if seen.isdisjoint(codes_of(record)) else known).append(record)
        seen.update(codes_of(record))

    revised = set(add(new, now))
    observed = set()
    counts = Counter(added=len(new), skipped=len(records) - len(new) - len(known))
    aliases = Alias.objects.filter(code__any=[code for record in known for code in codes_of(record)])
    quake_ids = dict(aliases.values_list("code", "quake"))
    quakes = Quake.objects.filter(pk__any=list(quake_ids.values())).defer("epicentre").in_bulk()
    for record in known:
        same = {quakes[quake_ids[code]] for code in codes_of(record) if code in quake_ids}
        quake, *twins = sorted(same, key=lambda each: (Agency.of(each.code), each.pk))
        renamed = unite(quake, twins, record, quake_ids)
        moved, changed = revise(quake, record, now)
        if moved or twins:
            revised.update(each.pk for each in (quake, *twins))
        elif changed or renamed:
            observed.add(quake.pk)
        counts["updated" if renamed or moved or changed else "skipped"] += 1

    Change.objects.append(Kind.QUAKES, sorted(revised), mode, now)
    Change.objects.append(Kind.OBSERVED, sorted(observed - revised), mode, now)
    return counts


def codes_of(record: QuakeRecord) -> set[str]:
    return {record.id, *record.other_ids}


def add(records: Sequence[QuakeRecord], now: datetime) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT nextval('quakes_quake_id_seq') FROM generate_series(1, %s)", [len(records)])
        ids = [pk for (pk,) in cursor.fetchall()]
    numbered = list(zip(ids, records, strict=True))

    copy_rows(Quake._meta.db_table, ["id", "code", *CONTENT], ((pk, r.id, *content_of(r)) for pk, r in numbered))
    copy_rows(Alias._meta.db_table, ["quake_id", "code"], ((pk, code) for pk, r in numbered for code in codes_of(r)))
    with connection.cursor() as cursor:
        origin = ", ".join(["updated", *ORIGIN])
        cursor.execute(
            f"INSERT INTO quakes_revision (quake_id, known_at, {origin}) "
            f"SELECT id, %s, {origin} FROM quakes_quake WHERE id = ANY(%s)",
            [now, ids],
        )
    keep_history(Observation, INTENSITY, ((pk, r) for pk, r in numbered if intensity_of(r) != NO_INTENSITY), now)
    return ids


def keep_history(
    model: type[Revision | Observation], fields: list[str], records: Iterable[tuple[int, QuakeRecord]], now: datetime
) -> None:
    values_of = attrgetter("updated", *fields)
    rows = ((pk, now, *values_of(record)) for pk, record in records)
    copy_rows(model._meta.db_table, ["quake_id", "known_at", "updated", *fields], rows)


def unite(quake: Quake, twins: list[Quake], record: QuakeRecord, quake_ids: dict[str, int]) -> bool:
    """Point all of the record's ids at the quake, which absorbs stored events that turn out to be the same one."""
    if twins:
        twin_ids = {twin.pk for twin in twins}
        Alias.objects.filter(quake__in=twin_ids).update(quake=quake)
        Quake.objects.filter(pk__in=twin_ids).update(merged_into=quake)
        quake_ids.update({code: quake.pk for code, pk in quake_ids.items() if pk in twin_ids})
    if unknown := [code for code in codes_of(record) if code not in quake_ids]:
        Alias.objects.bulk_create(Alias(code=code, quake=quake) for code in unknown)
        quake_ids.update(dict.fromkeys(unknown, quake.pk))
    return bool(twins or unknown)


def revise(quake: Quake, record: QuakeRecord, now: datetime) -> tuple[bool, bool]:
    """Apply the record. Returns whether the quake needs assessing again, and whether anything changed."""
    news = {}
    agency, giver = Agency.of(record.id), Agency.of(quake.code)
    if agency < giver or (agency == giver and supersedes(record, quake)):
        # One agency's date says nothing about another's records.
        news = {"code": record.id, "updated": record.updated or (quake.updated if agency == giver else None)}
        # The catalogue says little about an event that it has deleted.
        fields = ["status"] if record.status == "deleted" else ORIGIN + LISTING
        news |= {field: getattr(record, field) for field in fields}
    if record.has_intensity and record.status != "deleted" and intensity_of(record) != intensity_of(quake):
        # A newer file without intensities must not hide those of an older one.
        last_observed = quake.observations.order_by("pk").values_list("updated", flat=True).last()
        if not is_older(record.updated, last_observed):
            news |= {field: getattr(record, field) for field in INTENSITY}

    changed = {field: value for field, value in news.items() if getattr(quake, field) != value}
    if not changed:
        return False, False
    needs_assessing = not changed.keys().isdisjoint([*ORIGIN, "kind"]) or "deleted" in (quake.status, record.status)
    for field, value in changed.items():
        setattr(quake, field, value)
    quake.save(update_fields=changed)
    for model, fields in ((Revision, ORIGIN), (Observation, INTENSITY)):
        if not changed.keys().isdisjoint(fields):
            keep_history(model, fields, [(quake.pk, record)], now)
    return needs_assessing, True


def supersedes(record: QuakeRecord, quake: Quake) -> bool:
    """An undated record may be of any age, so it gives way to a dated one, unless it is a withdrawal."""
    if record.updated is None:
        return quake.updated is None or record.status == "deleted"
    return not is_older(record.updated, quake.updated)


def is_older(offered: datetime | None, stored: datetime | None) -> bool:
    return offered is not None and stored is not None and offered < stored
