"""An incident's one page, and its log."""

from datetime import datetime
from typing import Any, cast

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quakeapp.assessment.listing import quakes_with_predictions
from quakeapp.changes.models import Change, Kind, Mode
from quakeapp.console.access import for_operators
from quakeapp.console.incidents import drawing
from quakeapp.console.incidents.forms import NoteForm, ReadForm
from quakeapp.console.incidents.selection import Selection, with_posts
from quakeapp.console.incidents.shared import get_incident, go_back, may_arrange, showing_refusal, valid
from quakeapp.console.names import TAG_NAMES
from quakeapp.incidents.models import Entry, Event, Incident, Reason, Situation, Visit

# How many of each the board shows.
TOWNS, PINNED, REPORTS, ENTRIES, QUAKES, POSTS = 10, 3, 20, 15, 5, 10
MOST_TOWNS = LOG_PAGE = 250


@for_operators
@never_cache
def board(request: HttpRequest, pk: int) -> HttpResponse:
    from quakeapp.incidents.priorities import find_town, posts_from, priorities

    incident, user, now = get_incident(pk), cast(User, request.user), timezone.now()
    if incident.pk != pk:
        return redirect(incident)
    read_until = Visit.objects.get_or_create(user=user, incident=incident, defaults={"read_until": now})[0].read_until
    selection = Selection(incident, request.GET, user, read_until)
    asked = selection.asked("towns")
    length = min(int(asked[:4]), MOST_TOWNS) if asked.isdecimal() else TOWNS
    towns = priorities(incident, length)
    town = find_town(incident, selection.asked("town"))
    quakes = quakes_with_predictions().filter(member__incident=incident).annotate(added_at=F("member__added_at"))
    main = quakes.filter(pk=incident.main_id).first()
    news = news_since(incident, read_until, user)
    is_catching_up = selection.view == "unread"
    entries = news["entries"][:LOG_PAGE] if is_catching_up else brief_log(incident)[:ENTRIES]
    listed_quakes = quakes.filter(added_at__gt=read_until) if is_catching_up else quakes

    context = {
        "incident": incident,
        "main": main,
        "now": now,
        "read_until": read_until,
        "news": {name: rows.count() for name, rows in news.items()},
        "listened": incident.was_listened_to(),
        "tally": incident.reports.tally(),
        "pinned": with_posts(incident.reports.pinned()).most_pressing_first()[:PINNED],
        "towns": towns,
        "has_more_towns": towns.has_more and length < MOST_TOWNS,
        "length": length,
        "town": town,
        "town_posts": posts_from(incident, town, POSTS) if town else [],
        "selection": selection,
        "page": Paginator(with_posts(selection.reports()), REPORTS).get_page(request.GET.get("page")),
        "tags": TAG_NAMES,
        "reasons": Reason.choices,
        "entries": entries.select_related("report"),
        "quake_count": quakes.count(),
        "quakes": listed_quakes.order_by(F("mag").desc(nulls_last=True))[:QUAKES],
        "situations": Situation.objects.of(incident).defer("facts").order_by("-issued_at"),
        "marks": {
            "epicentre": drawing.epicentre_mark(incident),
            "quakes": drawing.quake_marks(incident),
            "towns": drawing.town_marks([*towns.first, *towns.not_heard_from]),
            "sites": drawing.site_marks(selection.reports()),
            "focus": town,
            "shaking": shaking_address(incident, getattr(main, "as_of", None)),
        },
    }
    return render(request, "console/incidents/board.html", context)


def brief_log(incident: Incident) -> QuerySet[Entry]:
    """Reports of trapped people are pinned already, and would crowd out what colleagues have done."""
    return incident.log.exclude(event=Event.TRAPPED)


def news_since(incident: Incident, read_until: datetime, user: User) -> dict[str, QuerySet[Any]]:
    return {
        "reports": incident.reports.counting().filter(filed_at__gt=read_until),
        "quakes": incident.quakes().filter(member__added_at__gt=read_until),
        "entries": brief_log(incident).filter(~Q(author=user.get_username()), written_at__gt=read_until),
    }


def shaking_address(incident: Incident, assessed_at: datetime | None) -> str:
    """It changes with the prediction, which tells the map when to ask again."""
    version = f"{incident.main_id}-{assessed_at.timestamp() if assessed_at else ''}"
    return reverse("incidents:shaking", args=[incident.pk], query={"version": version})


@for_operators
def shaking(request: HttpRequest, pk: int) -> HttpResponse:
    from quakeapp.incidents.priorities import shaken_cells

    return JsonResponse(shaken_cells(get_incident(pk)), safe=False)


@for_operators
@never_cache
def log(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_incident(pk)
    page = Paginator(incident.log.select_related("report"), LOG_PAGE).get_page(request.GET.get("page"))
    return render(request, "console/incidents/log.html", {"incident": incident, "page": page})


@may_arrange
@require_POST
def add_note(request: HttpRequest, pk: int) -> HttpResponse:
    incident = get_incident(pk)
    with showing_refusal(request), transaction.atomic():
        note = valid(NoteForm(request.POST))["note"]
        Entry.objects.create(incident=incident, event=Event.NOTE, note=note, author=request.user.get_username())
        Change.objects.append(Kind.INCIDENTS, [incident.pk], Mode.LIVE)
    return go_back(request, incident.get_absolute_url())


@for_operators
@require_POST
def mark_read(request: HttpRequest, pk: int) -> HttpResponse:
    """Up to when the page was drawn, so that what has come in since stays new."""
    incident = get_incident(pk)
    with showing_refusal(request):
        until = min(valid(ReadForm(request.POST))["until"], timezone.now())
        Visit.objects.filter(user=request.user.pk, incident=incident, read_until__lt=until).update(read_until=until)
    return go_back(request, incident.get_absolute_url())
