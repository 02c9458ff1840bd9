"""Alerts of damage reports. News of a report is first noted, and then told together with whatever else is waiting."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from quakeapp.alerts import wording
from quakeapp.alerts.models import Alert, Notice, Rule, Topic
from quakeapp.alerts.threads import Thread
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.incidents.models import Incident, Report, Verdict
from quakeapp.runtime.database import lock_until_commit

# The first alert on a topic goes at once. In a surge, the next gathers this long.
PAUSE = timedelta(minutes=1)
LOCK = "alert notices"


def note_reports(report_ids: Sequence[int], rules: Sequence[Rule], now: datetime) -> None:
    lock_until_commit(LOCK)
    changed = Report.objects.filter(pk__any=report_ids)
    note_dismissals(changed)
    # Reviewing an old incident is no emergency.
    reports = list(changed.counting().filter(incident__ends_at__gte=now).select_related("incident"))
    notices = (
        Notice(rule=rule, report=report, topic=topic)
        for rule in rules
        for report in reports
        for topic in topics(rule, report)
        if is_in_area(rule, report) and not is_old_news(rule, report)
    )
    Notice.objects.bulk_create(notices, ignore_conflicts=True)


def note_dismissals(changed: QuerySet[Report]) -> None:
    """What was told of a dismissed report is corrected and forgotten, so that it is news again if it is reopened."""
    notices = Notice.objects.filter(report__in=changed)
    notices.filter(topic=Topic.CORRECTION).exclude(report__verdict=Verdict.DISMISSED).delete()
    notices.filter(report__verdict=Verdict.DISMISSED).exclude(topic=Topic.CORRECTION).delete()
    for report in changed.filter(verdict=Verdict.DISMISSED):
        last_words = Alert.objects.filter(reports__contains=[report.pk]).order_by("rule", "-pk").distinct("rule")
        for rule, topic in last_words.values_list("rule", "topic"):
            if topic != Topic.CORRECTION:
                Notice.objects.get_or_create(rule_id=rule, report=report, topic=Topic.CORRECTION)


def topics(rule: Rule, report: Report) -> Iterator[Topic]:
    is_confirmed = report.verdict == Verdict.CONFIRMED
    if rule.trapped and report.is_pinned:
        yield Topic.TRAPPED
    if rule.damage and is_confirmed:
        yield Topic.CONFIRMED
    if rule.damage == Rule.Damage.ANY and not is_confirmed:
        yield Topic.UNCONFIRMED


def is_old_news(rule: Rule, report: Report) -> bool:
    """An operator's work is live, but only a confirmation makes news of a report that came in an import."""
    if not report.reviewed or report.verdict == Verdict.CONFIRMED:
        return False
    if rule.alerts.filter(reports__contains=[report.pk]).exists():
        return False
    filing = Change.objects.filter(kind=Kind.REPORTS, ids__contains=[report.pk]).earliest("position")
    return filing.mode != Mode.LIVE


def is_in_area(rule: Rule, report: Report) -> bool:
    """One that names no place, or only a region, may be anywhere around the epicentre."""
    if report.lat is None or report.lon is None:
        return rule.reaches(report.incident.lat, report.incident.lon)
    if rule.covers(report.lat, report.lon):
        return True
    return bool(report.area_km) and rule.reaches(report.incident.lat, report.incident.lon)


@transaction.atomic
def tell_of_reports() -> None:
    lock_until_commit(LOCK)
    recent = Notice.objects.filter(is_told=False, noted_at__gte=timezone.now() - settings.AFTERMATH)
    waiting = recent.filter(rule__is_enabled=True).values_list("rule", "report__incident", "topic").distinct()
    for rule, incident, topic in sorted(waiting, key=lambda group: Topic.values.index(group[2])):
        tell_if_due(Rule.objects.get(pk=rule), Incident.objects.get(pk=incident), Topic(topic))


def tell_if_due(rule: Rule, incident: Incident, topic: Topic) -> None:
    reports = incident.reports.all() if topic == Topic.CORRECTION else incident.reports.counting()
    notices = rule.notices.filter(topic=topic, report__in=reports)
    # The best attested come first, since only the first few are quoted.
    untold = notices.filter(is_told=False).order_by("-report__accounts", "-report__p_damage", "report")
    count, total = untold.count(), notices.count()
    if not count or (topic == Topic.UNCONFIRMED and total < max(rule.least_reports, 2 * (total - count))):
        return
    # The main quake, unless the catalogue has withdrawn it.
    if not (quake := incident.quakes().exclude(mag=None).order_by("-mag", "time").first()):
        return
    thread = Thread(rule, quake)
    if not thread.alerts.filter(topic=topic, created_at__gt=timezone.now() - PAUSE).exists():
        ids = list(untold.values_list("report", flat=True))
        thread.post(topic, wording.of_reports(topic, quake, len(ids), total), ids)
        untold.filter(report__any=ids).update(is_told=True)
