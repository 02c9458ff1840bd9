"""The page of one quake."""

from itertools import groupby
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from quakeapp.assessment.models import Features
from quakeapp.console.access import for_operators
from quakeapp.console.activity import activity
from quakeapp.console.hindsight import Hindsight
from quakeapp.incidents.models import Incident
from quakeapp.posts.models import Score
from quakeapp.quakes.models import Quake

MOST_GEOTAGS = 2000


class MinuteForm(forms.Form):
    minute = forms.IntegerField(min_value=0, max_value=1_000_000)


def hindsight(request: HttpRequest, code: str) -> Hindsight:
    form = MinuteForm(request.GET)
    quake = get_object_or_404(Quake, aliases__code=code.replace("\0", ""))
    return Hindsight(quake, form.cleaned_data["minute"] if form.is_valid() else None)


@for_operators
@never_cache
def page(request: HttpRequest, code: str) -> HttpResponse:
    known = hindsight(request, code)
    quake = known.quake
    features = Features.objects.filter(quake=quake).select_related("proto_words").first()
    context = {
        "quake": quake,
        "known": known,
        "assessment": known.assessment,
        "incident": Incident.objects.of(quake),
        "charts": {"history": known.history(), "activity": activity(quake.time, known.posts_until)},
        "features": features,
        "feature_classes": features and by_class(features),
    }
    return render(request, "console/quake.html", context)


def by_class(features: Features) -> list[tuple[str, list[tuple[str, str, str]]]]:
    from modeling.intensity.features import DESCRIPTIONS  # Brings in pandas, which most pages do without.

    return [
        (kind, [(name.upper(), DESCRIPTIONS[name][1], figure(value)) for name, value in members])
        for kind, members in groupby(features.by_name().items(), lambda feature: DESCRIPTIONS[feature[0]][0])
    ]


def figure(value: float | None) -> str:
    return "–" if value is None else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


@for_operators
@never_cache
def layers(request: HttpRequest, code: str) -> HttpResponse:
    """What the page's map draws. It takes longer than the rest, which therefore does not wait for it."""
    from quakeapp.assessment.local import local_field
    from quakeapp.console import shaking

    known = hindsight(request, code)
    field = known.assessment and local_field(known.quake, None if known.minute is None else known.moment)
    # A bulletin's geotag is the epicentre, not a witness.
    geotagged = known.first_posts().filter(lat__isnull=False, score__p_bulletin__lt=0.5)
    geotags = geotagged.exclude(Score.is_labelled("not_relevant")).annotate(is_damage=Score.is_labelled("damage"))
    # USGS's own maps leave out cells with fewer than three responses.
    dyfi = known.quake.cells.filter(size_km=10, responses__gte=3, known_at__lte=known.moment)
    drawn: dict[str, Any] = {
        "cells": shaking.cells(field) if field else [],
        "dyfi": list(dyfi.values_list("corners", "cdi")),
        "geotags": list(
            geotags.order_by("-score__p_damage").values_list("lat", "lon", "is_damage", "text")[:MOST_GEOTAGS]
        ),
    }
    context = {"is_assessed": bool(field), **(shaking.exposure(field) if field else {})}
    return JsonResponse(drawn | {"exposure": render_to_string("console/exposure.html", context)})
