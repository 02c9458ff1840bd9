"""One damage report: its copies, its history, and what an operator can do to it."""

from typing import cast

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from modeling.errors import UserError
from quakeapp.console.access import for_operators
from quakeapp.console.incidents import drawing
from quakeapp.console.incidents.forms import GONE, DismissForm, MoveForm, NoteForm, StateForm, TakeForm
from quakeapp.console.incidents.selection import with_posts
from quakeapp.console.incidents.shared import get_incident, go_back, may_review, showing_refusal, valid
from quakeapp.incidents.counting import copies_of
from quakeapp.incidents.models import Incident, Place, Reason, Report
from quakeapp.incidents.review import Review, reviewing

COPIES, SUGGESTED_TOWNS = 20, 300


@for_operators
@never_cache
def report(request: HttpRequest, pk: int) -> HttpResponse:
    from quakeapp.incidents.towns import surroundings

    report = get_object_or_404(with_posts(Report.objects.all()), pk=pk)
    incident = get_incident(report.incident_id)
    context = {
        "report": report,
        "incident": incident,
        "quake": incident.main,
        "copies": copies_of(report).select_related("score", "description").order_by("created_at")[:COPIES],
        "entries": report.log.all(),
        "reasons": Reason.choices,
        "town_names": sorted(set(surroundings(incident).towns["name"][:SUGGESTED_TOWNS])),
        "marks": {
            "epicentre": drawing.epicentre_mark(incident),
            "sites": drawing.site_marks(Report.objects.filter(pk=pk)),
        },
    }
    return render(request, "console/incidents/report.html", context)


@may_review
@require_POST
def review(request: HttpRequest, pk: int) -> HttpResponse:
    report = get_object_or_404(Report, pk=pk)
    with showing_refusal(request), reviewing(pk, cast(User, request.user)) as under_review:
        act(under_review, request.POST)
    return go_back(request, report.get_absolute_url())


def act(review: Review, data: QueryDict) -> None:
    match data.get("action"):
        case "take":
            review.take(**valid(TakeForm(data)))
        case "release":
            review.release()
        case "state":
            review.set_state(**valid(StateForm(data)))
        case "confirm":
            review.confirm()
        case "dismiss":
            review.dismiss(**valid(DismissForm(data)))
        case "reopen":
            review.reopen()
        case "move":
            review.move(find(valid(MoveForm(data))["place"], review.report.incident))
        case "note":
            review.annotate(**valid(NoteForm(data)))
        case _unknown:
            raise UserError(GONE)


def find(text: str, incident: Incident) -> Place:
    from quakeapp.incidents.placing import look_up

    if place := look_up(text, incident):
        return place
    refusal = _("“%(text)s” was not found within %(km)d km of the epicentre. Check the spelling, or click on the map.")
    raise UserError(refusal % {"text": text, "km": incident.reach_km})
