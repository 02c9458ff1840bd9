"""Alerts of predicted shaking, and their cancellation."""

from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.db.models import Max, Q

from quakeapp.alerts import wording
from quakeapp.alerts.models import Alert, Rule, Topic
from quakeapp.alerts.models.alerts import AlertQuerySet
from quakeapp.alerts.threads import Thread
from quakeapp.assessment.models import Assessment
from quakeapp.assessment.scale import level
from quakeapp.incidents.models import Incident
from quakeapp.quakes.models import Quake

STRONG_ITSELF = 0.5


def tell_of_shaking(quake_ids: Sequence[int], rules: Sequence[Rule], now: datetime) -> None:
    # A catalogue goes on revising quakes for years.
    recent = Quake.objects.standing().filter(pk__any=quake_ids, time__gte=now - settings.AFTERMATH)
    for assessment in Assessment.objects.current().filter(quake__in=recent).select_related("quake").order_by("-cdi"):
        quake = assessment.quake
        for rule in rules:
            if rule.is_met_by(assessment) and rule.reaches(quake.lat, quake.lon):
                tell_if_news(Thread(rule, quake), assessment)


def tell_if_news(thread: Thread, assessment: Assessment) -> None:
    """Compared with the worst yet told, so that a prediction that wavers pages nobody twice."""
    told = thread.alerts.standing().filter(topic=Topic.SHAKING)
    worst = told.aggregate(level=Max("level"))["level"]
    own = told.about(assessment.quake).aggregate(level=Max("level"))["level"]
    intensity = level(assessment.cdi)
    if worst is None:
        lead = ""
    elif intensity > worst or (assessment.p_strong >= STRONG_ITSELF and intensity > (own or 0)):
        lead = "Revised upwards. " if own else "Another quake. "
    else:
        return
    thread.post(Topic.SHAKING, wording.of_shaking(assessment, lead))


def cancel_deleted(quake_ids: Sequence[int], rules: Sequence[Rule], now: datetime) -> None:
    """A quake that was merged into another did happen, so its alerts stand."""
    gone = Quake.objects.filter(Q(status="deleted") | ~Q(kind="earthquake"), pk__any=quake_ids, merged_into=None)
    for quake in gone:
        for rule in rules:
            told = falling_with(quake).filter(rule=rule)
            if told.exists():
                told.update(cancelled_by=Thread(rule, quake).post(Topic.CANCEL, wording.of_deletion(quake)))


def falling_with(quake: Quake) -> AlertQuerySet:
    """Alerts of reports belong to the incident, and stand for as long as any of its quakes does."""
    standing = Alert.objects.standing()
    if not (incident := Incident.objects.of(quake)):
        return standing.about(quake)
    if incident.quakes().exists():
        return standing.about(quake).filter(topic=Topic.SHAKING)
    of_reports = standing.filter(quake__in=incident.members.values("quake")).exclude(topic=Topic.SHAKING)
    return standing.about(quake) | of_reports
