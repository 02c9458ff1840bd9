"""Issues situation reports. Each keeps the figures as they stood, whatever is learnt later."""

from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from quakeapp.assessment.backlog import Backlog
from quakeapp.assessment.listing import quakes_with_predictions
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.incidents.models import Event, Incident, Quote, Report, Situation, Verdict
from quakeapp.incidents.models.reports import PINNED
from quakeapp.incidents.priorities import priorities, shaken_cells
from quakeapp.quakes.models import Quake

TOWNS, QUAKES, REPORTS, MOST_TRAPPED = 12, 5, 10, 50
DOUBLE_CLICK = timedelta(seconds=3)
QUOTED = ["post_id", "first_seen", "accounts", "tags", "place", "placed_by", "lat", "lon", "state", "verdict"]


def issue(incident: Incident, author: str) -> Situation:
    clicked_at = timezone.now()
    facts = gather_facts(incident)
    with transaction.atomic():
        Incident.objects.select_for_update(no_key=True).get(pk=incident.pk)
        last = incident.situations.order_by("number").last()
        if last and last.author == author and clicked_at - last.issued_at < DOUBLE_CLICK:
            return last
        situation = incident.situations.create(
            number=last.number + 1 if last else 1,
            author=author,
            quake=incident.main,
            assessment=incident.main.assessments.filter(is_latest=True).first(),
            facts=facts,
        )
        Quote.objects.bulk_create(
            Quote(
                situation=situation,
                report=report,
                is_pinned=report.is_pinned,
                **{field: getattr(report, field) for field in QUOTED},
            )
            for report in worth_quoting(incident)
        )
        incident.log.create(event=Event.SITUATION, detail=situation.serial, author=author)
        Change.objects.append(Kind.INCIDENTS, [incident.pk], Mode.LIVE)
    return situation


def gather_facts(incident: Incident) -> dict[str, Any]:
    quakes = quakes_with_predictions().filter(member__incident=incident)
    largest = quakes.order_by(F("mag").desc(nulls_last=True), "time")[:QUAKES]
    return {
        "main": summary(Quake.objects.with_usgs().get(pk=incident.main_id)),
        "quakes": quakes.count(),
        "largest": [summary(quake) for quake in largest],
        "reports": incident.reports.tally(),
        "towns": asdict(priorities(incident, TOWNS)),
        "cells": shaken_cells(incident),
        "listened": incident.was_listened_to(),
        "unscored_posts": Backlog.measure().posts,
    }


def summary(quake: Quake) -> dict[str, Any]:
    fields = ["code", "time", "lat", "lon", "depth", "mag", "cdi_usgs", "cdi_predicted"]
    return {"name": str(quake), **{field: getattr(quake, field, None) for field in fields}}


def worth_quoting(incident: Incident) -> list[Report]:
    """People trapped, and then what is confirmed, placed and most widely told."""
    reports = incident.reports.counting().alias(confirmed=Q(verdict=Verdict.CONFIRMED), vague=Q(towns=[]))
    best = reports.order_by("-confirmed", "vague", "-accounts", "-copies", "-p_damage")
    return [*best.filter(PINNED)[:MOST_TRAPPED], *best.exclude(PINNED)[:REPORTS]]
