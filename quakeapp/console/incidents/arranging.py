"""An incident's quakes, and opening, splitting and joining by hand."""

from datetime import timedelta

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from quakeapp.assessment.listing import quakes_with_predictions
from quakeapp.console.access import for_operators
from quakeapp.console.incidents.forms import JoinForm, OpenForm, SplitForm
from quakeapp.console.incidents.shared import get_incident, may_arrange, showing_refusal, valid
from quakeapp.incidents.models import Incident

# Fewer than Django accepts fields in one request.
PAGE = 500
NEIGHBOURS_WITHIN, NEIGHBOURS_KM = timedelta(days=30), 1000


@for_operators
def quakes(request: HttpRequest, pk: int) -> HttpResponse:
    from quakeapp.incidents.sequences import distance_km

    incident = get_incident(pk)
    members = quakes_with_predictions().filter(member__incident=incident).order_by("-time")
    others = Incident.objects.during(incident.started_at - NEIGHBOURS_WITHIN, incident.ends_at + NEIGHBOURS_WITHIN)
    distances = {other: distance_km(incident, other) for other in others.exclude(pk=incident.pk).select_related("main")}
    context = {
        "incident": incident,
        "page": Paginator(members, PAGE).get_page(request.GET.get("page")),
        "neighbours": sorted(
            (pair for pair in distances.items() if pair[1] <= NEIGHBOURS_KM), key=lambda pair: pair[1]
        ),
    }
    return render(request, "console/incidents/quakes.html", context)


@may_arrange
@require_POST
def open_incident(request: HttpRequest) -> HttpResponse:
    from quakeapp.incidents import arranging

    with showing_refusal(request):
        return redirect(arranging.open_incident(valid(OpenForm(request.POST))["quake"], request.user.get_username()))
    return redirect("incidents:list")


@may_arrange
@require_POST
def split(request: HttpRequest, pk: int) -> HttpResponse:
    from quakeapp.incidents import arranging

    incident = get_incident(pk)
    with showing_refusal(request):
        leaving = [quake.pk for quake in valid(SplitForm(request.POST, incident))["quakes"]]
        new = arranging.split(incident, leaving, request.user.get_username())
        messages.success(request, _("These quakes are now an incident of their own."))
        return redirect(new)
    return redirect("incidents:quakes", incident.pk)


@may_arrange
@require_POST
def join(request: HttpRequest, pk: int) -> HttpResponse:
    from quakeapp.incidents import arranging

    incident = get_incident(pk)
    with showing_refusal(request):
        arranging.join(incident, valid(JoinForm(request.POST))["other"], request.user.get_username())
        messages.success(request, _("The two incidents are now one."))
        return redirect(incident)
    return redirect("incidents:quakes", incident.pk)
