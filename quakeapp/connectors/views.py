from django.conf import settings
from django.contrib.auth.decorators import permission_required
from django.db.models import Count, F, Max, Min, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from quakeapp.connectors.models import Feed, Retention
from quakeapp.posts.models import Source

SOURCES_SHOWN = 50


@permission_required("posts.view_source", raise_exception=True)
def status(request: HttpRequest) -> HttpResponse:
    sources = Source.objects.filter(coverage__isnull=False).annotate(
        first=Min("coverage__start"),
        last=Max("coverage__end"),
        intervals=Count("coverage"),
        listened=Sum(F("coverage__end") - F("coverage__start")),
    )
    context = {
        "feeds": sorted(Feed.objects.all(), key=lambda feed: Feed.Name.values.index(feed.name)),
        "sources": sources.order_by("-last")[:SOURCES_SHOWN],
        "retention": Retention.objects.first(),
        "is_offline": settings.OFFLINE,
    }
    return render(request, "connectors/status.html", context)
