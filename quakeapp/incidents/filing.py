"""Turns sightings into reports: one for each text, in the incident that it is most likely about."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from django.db.models import Count, F, Max, Min, OuterRef, Q, QuerySet, Subquery

from quakeapp.changes.models import Change, Kind
from quakeapp.incidents.counting import MEMORY, recount
from quakeapp.incidents.models import TRAPPED, Entry, Event, Incident, Place, Report, Sighting
from quakeapp.incidents.placing import Original, choose, placed_in
from quakeapp.incidents.sightings import LEAST_P_BULLETIN

BATCH_SIZE = 2000
REMEMBERED_INCIDENTS = 3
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

    reports: dict[Original, Report] = {}
    options: dict[Original, list[Incident]] = {}
    for post in originals(spans, start, end):
        first, last = spans[post.key]
        current = {each.pk: each for each in incidents if each.started_at <= last and first <= each.ends_at}
        twins = [report for report in filed[post.key] if report.incident_id in current]
        report = twins[0] if twins else Report(key=post.key, post_id=post.post_id, first_seen=first, last_seen=last)
        if current and not (report.reviewed and report.place):
            stays = report.reviewed or len(twins) > 1
            reports[post], options[post] = report, [current[report.incident_id]] if stays else list(current.values())

    choices = choose(options)
    unplaced = [post for post, (_, place) in choices.items() if not place.place and not reports[post].pk]
    # A call for help must reach an operator, even under the wrong incident.
    strays = about_the_past([post for post in unplaced if not post.is_trapped])
    moved = save_places({post: reports[post] for post in choices if post not in strays}, choices)
    return moved | recount(moved | {report.pk for report in known})


def about_the_past(posts: Sequence[Original]) -> set[Original]:
    """Those about a place whose incident is over. Talk of a disaster goes on, and must not pass for another's."""
    if not posts:
        return set()
    ended = Incident.objects.standing().filter(ends_at__range=(posts[0].created_at - MEMORY, posts[-1].created_at))
    talked_of = ended.filter(reports__lat__isnull=False).alias(placed=Count("reports")).order_by("-placed")
    return {post for incident in talked_of[:REMEMBERED_INCIDENTS] for post in placed_in(posts, incident)}


def save_places(reports: Mapping[Original, Report], choices: Mapping[Original, tuple[Incident, Place]]) -> set[int]:
    """Returns the reports that are new or have moved."""
    moved = []
    for post, report in reports.items():
        incident, place = choices[post]
        if not report.pk or report.incident_id != incident.pk or Place.of(report) != place:
            report.incident = incident
            moved.append(place.give_to(report))
    fields = ["incident", "updated_at", *Place._fields]
    Report.objects.bulk_create(moved, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    ids = {report.pk for report in moved}
    its_incident = Report.objects.filter(pk=OuterRef("report")).values("incident")
    Entry.objects.filter(report__any=ids).update(incident=Subquery(its_incident))
    return ids


def originals(keys: Collection[int], start: datetime, end: datetime) -> Sequence[Original]:
    """The first post of each key, a repost only if there is nothing else."""
    sightings = Sighting.objects.filter(key__any=keys, created_at__range=(start - MEMORY, end)).annotate(
        is_bulletin=Q(post__score__p_bulletin__gte=LEAST_P_BULLETIN),
        is_trapped=Q(post__score__tags__contains=[TRAPPED]),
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
