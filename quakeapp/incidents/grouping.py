"""Opens an incident for each quake that may have done damage, and gathers its sequence."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import partial

from django.conf import settings
from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet

from quakeapp.assessment.models import Assessment
from quakeapp.changes.models import Change, Kind
from quakeapp.incidents.filing import file_reports
from quakeapp.incidents.models import Entry, Event, Incident, Member, Sighting, Visit
from quakeapp.incidents.review import hand_over
from quakeapp.incidents.sequences import SHAPE, are_one_sequence, distance_km, shape
from quakeapp.quakes.models import Quake

LEAST_P_STRONG = 0.1
STRONG_CDI = 5.5

# Offers the given quakes, and all those in the given incidents' periods, to the nearest incident that covers them.
GATHER = """
    INSERT INTO incidents_member (quake_id, incident_id, leads, added_at)
    SELECT quake.id, nearest.id, false, clock_timestamp()
    FROM quakes_quake quake, LATERAL (
        SELECT id FROM incidents_incident incident, ST_Point(incident.lon, incident.lat, 4326) AS centre
        WHERE tstzrange(started_at, ends_at, '[]') @> quake.time AND joined_to_id IS NULL
          AND abs(incident.lat - quake.lat) * 110 <= radius_km
          AND ST_DWithin(centre::geography, quake.epicentre, radius_km * 1000, false)
        ORDER BY centre::geography <-> quake.epicentre LIMIT 1
    ) AS nearest
    WHERE quake.id = ANY(%(quakes)s::bigint[] || ARRAY(
        SELECT unnest(ARRAY(
            SELECT id FROM quakes_quake
            WHERE time BETWEEN started_at AND ends_at AND abs(incident.lat - lat) * 110 <= radius_km
        ))
        FROM incidents_incident incident WHERE id = ANY(%(incidents)s::bigint[])
    ))
    ON CONFLICT DO NOTHING
    RETURNING incident_id
"""


def may_have_done_damage() -> QuerySet[Quake]:
    predicted = Assessment.objects.current().filter(quake=OuterRef("pk"), p_strong__gte=LEAST_P_STRONG)
    return Quake.objects.standing().filter(Exists(predicted) | Q(cdi__gte=STRONG_CDI, felt__gte=1))


def group(quake_ids: Sequence[int], mode: str, now: datetime) -> None:
    """Take in news of those quakes, in the same few queries however many they are."""
    strong = may_have_done_damage().filter(pk__any=quake_ids).exclude(member__leads=True)
    led = lead(list(strong.defer("epicentre").order_by("time")))
    revised = Member.objects.filter(quake__any=quake_ids, leads=True).values_list("incident", flat=True)
    settle(set(revised), mode, now, offered=quake_ids, new=led)


def lead(quakes: Sequence[Quake], author: str = "") -> list[int]:
    """Have each quake, in order of time, prolong the incident around it or else open one. Returns those opened."""
    if not quakes:
        return []
    current = list(Incident.objects.during(quakes[0].time, quakes[-1].time + settings.AFTERMATH))
    memberships = Member.objects.select_related("incident").in_bulk([quake.pk for quake in quakes])
    opened, members, entries = [], [], []
    for quake in quakes:
        incident = own = shape(Incident(), [quake])
        if quake.pk in memberships:
            incident = memberships[quake.pk].incident
        elif around := [other for other in current if are_one_sequence(other, own)]:
            incident = min(around, key=partial(distance_km, own))
        else:
            current.append(own)
            opened.append(own)
        incident.ends_at = max(incident.ends_at, own.ends_at)
        members.append(Member(quake=quake, incident=incident, leads=True))
        event = Event.OPENED if author else Event.STRONG_QUAKE
        entries.append(Entry(incident=incident, time=quake.time, event=event, detail=str(quake), author=author))
    Incident.objects.bulk_create(opened)
    Member.objects.bulk_create(members, update_conflicts=True, unique_fields=["quake"], update_fields=["leads"])
    Entry.objects.bulk_create(entries)
    return [incident.pk for incident in opened]


def settle(
    ids: Collection[int], mode: str, now: datetime, offered: Sequence[int] = (), new: Collection[int] = ()
) -> None:
    """Bring incidents into line with their leading quakes, and then their other quakes and their reports with them."""
    news = reshape(ids, new)
    while pair := find_twins(news):
        survivor, absorbed = pair
        absorb(survivor, absorbed, mode, now)
        news = {incident: since for incident, since in news.items() if incident not in pair}
        news |= reshape([survivor.pk], new=[survivor.pk])

    changed = {incident.pk for incident in news}
    with connection.cursor() as cursor:
        cursor.execute(GATHER, {"quakes": list(offered), "incidents": list(changed)})
        changed.update(pk for (pk,) in cursor.fetchall())
    Change.objects.append(Kind.INCIDENTS, sorted(changed), mode, now)
    if news:
        spans = [Q(created_at__range=(since, incident.ends_at)) for incident, since in news.items()]
        file_reports(Sighting.objects.filter(Q(*spans, _connector=Q.OR)), mode, now)


def reshape(ids: Collection[int], new: Collection[int]) -> dict[Incident, datetime]:
    """Returns those that are new or have changed, each with the time from which its posts need another look."""
    leaders = defaultdict(list)
    leading = Quake.objects.standing().filter(member__incident__any=ids, member__leads=True)
    for quake in leading.select_related("member").defer("epicentre"):
        leaders[quake.member.incident_id].append(quake)

    news, entries = {}, []
    for incident in Incident.objects.filter(pk__any=leaders):
        before = {field: getattr(incident, field) for field in SHAPE}
        shape(incident, leaders[incident.pk])
        changed = {field for field in SHAPE if getattr(incident, field) != before[field]}
        if incident.pk in new or changed - {"ends_at"}:
            news[incident] = incident.started_at
        elif changed:
            news[incident] = before["ends_at"]
        # A backfill may come upon the main quake after its aftershocks, which is no turn of events.
        if "main_id" in changed and incident.main.time > incident.started_at:
            main = incident.main
            entries.append(Entry(incident=incident, time=main.time, event=Event.MAIN_QUAKE, detail=str(main)))
    Incident.objects.bulk_create(news, update_conflicts=True, unique_fields=["id"], update_fields=SHAPE)
    Entry.objects.bulk_create(entries)
    return news


def find_twins(incidents: Collection[Incident]) -> tuple[Incident, Incident] | None:
    """Two incidents that have grown into one sequence, the elder first."""
    if not incidents:
        return None
    start, end = min(each.started_at for each in incidents), max(each.ends_at for each in incidents)
    for other in Incident.objects.during(start, end).filter(arranged=False):
        for incident in incidents:
            if incident.pk != other.pk and not incident.arranged and are_one_sequence(incident, other):
                return (incident, other) if incident.pk < other.pk else (other, incident)
    return None


def absorb(survivor: Incident, absorbed: Incident, mode: str, now: datetime, author: str = "") -> None:
    Change.objects.append(Kind.INCIDENTS, [absorbed.pk], mode, now)
    heirs = hand_over(absorbed, survivor)
    Change.objects.append(Kind.REPORTS, [*absorbed.reports.values_list("pk", flat=True), *heirs], mode, now)
    absorbed.members.update(incident=survivor)
    absorbed.log.update(incident=survivor)
    # A text that both have stays behind, as the survivor's report counts the same copies.
    absorbed.reports.exclude(key__in=survivor.reports.exclude(key=None).values("key")).update(incident=survivor)
    Incident.objects.filter(Q(pk=absorbed.pk) | Q(joined_to=absorbed)).update(joined_to=survivor)
    # Whoever had read only one of the two has not read the whole.
    Visit.objects.filter(incident=survivor).exclude(user__in=absorbed.visits.values("user")).delete()
    time = now if author else max(survivor.started_at, absorbed.started_at)
    survivor.log.create(time=time, event=Event.JOINED, detail=str(absorbed), author=author)
