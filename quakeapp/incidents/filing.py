"""Turns sightings into reports: one for each text, in the incident that it is most likely about."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from django.db.models import F, Max, Min, OuterRef, QuerySet, Subquery

from quakeapp.changes.models import Change, Kind
from quakeapp.incidents.counting import MEMORY, recount
from quakeapp.incidents.models import Entry, Event, Incident, Place, PlacedBy, Report, Sighting
from quakeapp.incidents.placing import Original, choose

BATCH_SIZE = 2000
Span = tuple[datetime, datetime]


def file_reports(sightings: QuerySet[Sighting], mode: str, now: datetime) -> None:
    """Filing the same sightings twice changes nothing."""
    spans = list(
        sightings.values_list("key").annotate(first=Min("created_at"), last=Max("created_at")).order_by("first")
    )
    for start in range(0, len(spans), BATCH_SIZE):
        batch = {key: (first, last) for key, first, last in spans[start : start + BATCH_SIZE]}
        announce(file_batch(batch), mode, now)


def file_batch(spans: dict[int, Span]) -> set[int]:
    """Takes the times between which each key was sighted, and returns the reports that changed."""
    start, end = min(first for first, _ in spans.values()), max(last for _, last in spans.values())
    incidents = list(Incident.objects.during(start, end).select_related("main").order_by("pk"))
    if not incidents:
        return set()
    # Locked, so that an operator's review is not overwritten.
    known = Report.objects.filter(key__any=spans, incident__in=incidents).select_for_update(no_key=True).order_by("pk")
    filed = defaultdict(list)
    for report in known:
        filed[report.key].append(report)

    reports: dict[int, Report] = {}
    options: dict[Original, list[Incident]] = {}
    for original in originals(spans, start, end):
        first, last = spans[original.key]
        current = {each.pk: each for each in incidents if each.started_at <= last and first <= each.ends_at}
        report, *others = [each for each in filed[original.key] if each.incident_id in current] or [None]
        if not report:
            report = Report(key=original.key, post_id=original.post_id, first_seen=first, last_seen=last)
        elif report.placed_by == PlacedBy.OPERATOR or (report.reviewed and report.place):
            continue
        elif report.reviewed or others:
            current = {report.incident_id: current[report.incident_id]}
        if current:
            reports[original.key], options[original] = report, list(current.values())

    moved = []
    for original, (incident, place) in choose(options).items():
        report = reports[original.key]
        if not report.pk or report.incident_id != incident.pk or Place.of(report) != place:
            report.incident = incident
            moved.append(place.give_to(report))
    fields = ["incident", "updated_at", *Place._fields]
    Report.objects.bulk_create(moved, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    moved_ids = {report.pk for report in moved}
    new_home = Report.objects.filter(pk=OuterRef("report")).values("incident")
    Entry.objects.filter(report__any=moved_ids).update(incident=Subquery(new_home))
    return moved_ids | recount(moved_ids | {report.pk for report in known})


def originals(keys: Collection[int], start: datetime, end: datetime) -> Sequence[Original]:
    """The first post of each key, a repost only if there is nothing else."""
    sightings = Sighting.objects.filter(key__any=keys, created_at__range=(start - MEMORY, end)).annotate(
        text=F("post__text"),
        lat=F("post__lat"),
        lon=F("post__lon"),
        lang=F("post__description__lang"),
        home_lat=F("post__description__home_lat"),
        home_lon=F("post__description__home_lon"),
    )
    firsts = sightings.order_by("key", "is_repost", "created_at", "post_id").distinct("key")
    return sorted(map(Original._make, firsts.values_list(*Original._fields)), key=lambda each: each.created_at)


def announce(report_ids: Collection[int], mode: str, now: datetime) -> None:
    """Tell the followers, and log each report of trapped people once."""
    if not report_ids:
        return
    unlogged = Report.objects.pinned().filter(pk__any=report_ids).exclude(log__event=Event.TRAPPED)
    Entry.objects.bulk_create(
        Entry(incident_id=incident, report_id=pk, time=time, event=Event.TRAPPED)
        for pk, incident, time in unlogged.values_list("pk", "incident", "first_seen")
    )
    Change.objects.append(Kind.REPORTS, sorted(report_ids), mode, now)
