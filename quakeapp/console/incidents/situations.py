from datetime import datetime

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from quakeapp.console.access import for_operators
from quakeapp.console.incidents import drawing
from quakeapp.console.incidents.shared import get_incident, may_arrange
from quakeapp.incidents.models import Situation


@may_arrange
@require_POST
def issue(request: HttpRequest, pk: int) -> HttpResponse:
    from quakeapp.incidents import issuing

    return redirect(issuing.issue(get_incident(pk), request.user.get_username()))


@for_operators
def situation(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    situations = Situation.objects.select_related("incident", "quake", "assessment")
    situation = get_object_or_404(situations, incident=pk, number=number)
    facts = situation.facts
    for quake in [facts["main"], *facts["largest"]]:
        quake["time"] = datetime.fromisoformat(quake["time"])
    quotes = situation.quotes.select_related("post").order_by("pk")
    context = {
        "situation": situation,
        "facts": facts,
        "assessment": situation.assessment,
        "trapped": [quote for quote in quotes if quote.is_pinned],
        "others": [quote for quote in quotes if not quote.is_pinned],
        "later": Situation.objects.of(get_incident(pk)).filter(issued_at__gt=situation.issued_at).defer("facts").last(),
        "marks": {
            "epicentre": {field: facts["main"][field] for field in ["name", "lat", "lon"]},
            "towns": drawing.town_marks(facts["towns"]["first"]),
            "cells": facts["cells"],
        },
    }
    return render(request, "console/incidents/situation.html", context)
