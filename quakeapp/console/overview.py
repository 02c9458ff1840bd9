"""The live map: its page, the quakes that it draws, and their export."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from datetime import timedelta
from functools import lru_cache
from hashlib import sha256
from typing import Any

import orjson
from django.contrib import messages
from django.core.cache.backends.locmem import LocMemCache
from django.db.models import BigIntegerField, F, Func, Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from quakeapp.assessment.listing import EXPORTED
from quakeapp.changes.models import Change, Kind
from quakeapp.connectors.output import table_lines
from quakeapp.console.access import for_operators
from quakeapp.console.banner import unconfirmed_events
from quakeapp.console.filters import PERIODS, QuakeFilterForm
from quakeapp.console.models import HomeArea
from quakeapp.console.regions import WORLD
from quakeapp.places.boxes import Box
from quakeapp.quakes.models import Quake, QuakeQuerySet

MOST_QUAKES = 30_000
MOST_CHANGES = 200
SHARED_SECONDS, MOST_SHARED_BYTES = 0.2, 100_000
COLUMNS = [
    *("pk", "code", "lat", "lon", "mag", "place", "posts", "basis"),
    *("cdi_predicted", "mmi_predicted", "p_felt", "p_strong", "cdi_usgs", "mmi_usgs"),
]
MILLISECONDS = Func(
    "time", template="(date_part('epoch', %(expressions)s) * 1000)::bigint", output_field=BigIntegerField()
)

recent_answers = LocMemCache("map", {"TIMEOUT": 1})


def overview(request: HttpRequest) -> HttpResponse:
    if not request.user.has_perm("quakes.view_quake") and request.user.has_perm("annotation.vote"):
        return redirect("annotation:home")
    return map_page(request)


@for_operators
def map_page(request: HttpRequest) -> HttpResponse:
    latest = Quake.objects.standing().order_by("-time").values_list("time", flat=True).first()
    # An install that holds only an archive should not open on an empty map.
    is_archive = latest and latest < timezone.now() - PERIODS["week"]
    form = QuakeFilterForm(request, period="all" if is_archive else "week")
    context = {
        "form": form,
        "first_view": form.regions["home"].box if "home" in form.regions else WORLD,
        "is_empty": latest is None,
        "most": MOST_QUAKES,
        "levels": range(1, 11),
    }
    return render(request, "console/overview.html", context)


@for_operators
@never_cache
def quakes(request: HttpRequest) -> HttpResponse:
    """All quakes that match, with their `total`; or, `after` a position in the change log, those that have changed."""
    if "after" not in request.GET or request.GET.get("region") == "home":
        return answer(request, Change.objects.last_position())
    # A room of consoles asks the same thing every second, so those that ask at about the same time share one answer.
    position = position_at(int(time.monotonic() / SHARED_SECONDS))
    name = sha256(f"{position} {get_language()} {request.GET.urlencode()}".encode()).hexdigest()
    if not (shared := recent_answers.get(name)):
        response = answer(request, position)
        if response.status_code != 200 or len(response.content) > MOST_SHARED_BYTES:
            return response
        recent_answers.set(name, shared := response.content)
    return HttpResponse(shared, "application/json")


@lru_cache(maxsize=1)
def position_at(tick: int) -> int:
    return Change.objects.last_position()


def answer(request: HttpRequest, position: int) -> HttpResponse:
    form = QuakeFilterForm(request)
    if not form.is_valid():
        return HttpResponse(form.refusal, "text/plain", status=400)
    changed = changed_after(request.GET.get("after", ""))
    matching = form.quakes() if changed is None else form.quakes().filter(pk__any=changed)
    is_recent = Q(time__gte=timezone.now() - timedelta(days=7))
    foremost = matching.alias(is_recent=is_recent).order_by("-is_recent", F("p_strong").desc(nulls_last=True), "-mag")
    rows = list(foremost.values_list(*COLUMNS, MILLISECONDS)[:MOST_QUAKES]) if changed != set() else []
    news = {
        "position": position,
        "since": form.since and form.since.timestamp() * 1000,
        "columns": [*COLUMNS, "time"],
        "rows": rows,
        "changed": list(changed or []),
        "total": None if changed is not None else len(rows) if len(rows) < MOST_QUAKES else matching.count(),
        "detections": detections(),
    }
    return HttpResponse(orjson.dumps(news), "application/json")


def detections() -> list[dict[str, Any]]:
    return [
        {"lat": each.lat, "lon": each.lon, "radius_km": each.radius_km, "label": _("Felt, not yet catalogued")}
        for each in unconfirmed_events()
        if each.lat is not None
    ]


def changed_after(position: str) -> set[int] | None:
    """None where starting afresh is less work."""
    if not position.isdecimal() or len(position) > 18:
        return None
    changes = Change.objects.filter(position__gt=position, kind__in=[Kind.QUAKES, Kind.OBSERVED, Kind.ASSESSED])
    batches = list(changes.values_list("ids", flat=True)[:MOST_CHANGES])
    ids = {pk for batch in batches for pk in batch}
    return ids if len(batches) < MOST_CHANGES and len(ids) < MOST_QUAKES else None


@for_operators
def export(request: HttpRequest, format: str) -> HttpResponseBase:
    form = QuakeFilterForm(request)
    if not form.is_valid():
        return HttpResponse(form.refusal, "text/plain", status=400)
    matching = form.quakes().order_by("-time")
    if format == "csv":
        lines = table_lines(["id", *EXPORTED], matching.values_list("code", *EXPORTED).iterator())
        response = StreamingHttpResponse(lines, "text/csv; charset=utf-8")
    else:
        response = StreamingHttpResponse(geojson(matching), "application/geo+json")
    response["Content-Disposition"] = f'attachment; filename="quakes.{format}"'
    return response


def geojson(matching: QuakeQuerySet) -> Iterator[bytes]:
    yield b'{"type":"FeatureCollection","features":['
    properties: dict[str, Any]
    for index, properties in enumerate(matching.values("code", *EXPORTED).iterator()):
        geometry = {"type": "Point", "coordinates": [properties.pop("lon"), properties.pop("lat")]}
        feature = {"type": "Feature", "id": properties.pop("code"), "geometry": geometry, "properties": properties}
        yield (b",\n" if index else b"\n") + orjson.dumps(feature, option=orjson.OPT_UTC_Z)
    yield b"]}\n"


@for_operators
@require_POST
def set_home(request: HttpRequest) -> HttpResponse:
    try:
        box = Box.parse(request.POST.get("box", ""))
    except ValueError as error:
        return HttpResponse(str(error), "text/plain", status=400)
    HomeArea.objects.update_or_create(pk=request.user.pk, defaults=asdict(box))
    messages.success(request, _("Saved. The map will open here, and strong quakes in or near this area are announced."))
    target = request.POST.get("next", "")
    return redirect(target if target.startswith("/") and url_has_allowed_host_and_scheme(target, None) else "/")
