"""The map that needs no network: country outlines and town names."""

from importlib.resources import files

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import cache_control

from quakeapp.places.boxes import Box
from quakeapp.places.models import Town

MOST_TOWNS = 120

keep_for_a_day = cache_control(private=True, max_age=86_400)


@keep_for_a_day
def countries(request: HttpRequest) -> HttpResponse:
    return HttpResponse(files("modeling.geo").joinpath("countries-50m.json").read_bytes(), "application/json")


@keep_for_a_day
def towns(request: HttpRequest) -> HttpResponse:
    try:
        box = Box.parse(request.GET.get("box", ""))
    except ValueError as error:
        return HttpResponse(str(error), "text/plain", status=400)
    largest = Town.objects.filter(box.holds()).order_by("-population")[:MOST_TOWNS]
    return JsonResponse(list(largest.values_list("name", "lat", "lon")), safe=False)
