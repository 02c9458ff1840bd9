from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.views.decorators.http import require_POST

from quakeapp.accounts.administration.lists import ReadOnlyAdmin
from quakeapp.training import runs
from quakeapp.training.admin import retraining
from quakeapp.training.admin.pages import ACT, LOOK, page, route
from quakeapp.training.models import Run


def run(request: HttpRequest, pk: int) -> HttpResponse:
    # Here too, since whatever stopped the worker may have stopped the scheduler.
    Run.objects.fail_abandoned()
    found = get_object_or_404(Run.objects.defer("upload"), pk=pk)
    ahead = Run.objects.unfinished().filter(pk__lt=pk).count()
    comparison = found.version and found.version.comparisons.filter(created_at__gte=found.created_at).first()
    return page(request, "run", str(found), run=found, ahead=ahead, comparison=comparison)


@require_POST
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Run.objects.defer("upload"), pk=pk)
    runs.cancel(found, str(request.user))
    return redirect(found)


@admin.register(Run)
class RunAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "state", "outcome", "started_by", "created_at"]
    list_filter = ["state", "job"]
    list_select_related = ["version"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("upload", "log")

    def outcome(self, run: Run) -> str:
        return run.cause or (str(run.version) if run.is_finished else run.stage)

    def get_urls(self) -> list[URLPattern]:
        return [
            route("retrain/<job>/", retraining.retrain, ACT),
            route("retrain/<job>/readiness/", retraining.readiness, ACT),
            route("upload/", retraining.upload, ACT),
            route("<int:pk>/change/", run, LOOK),
            route("<int:pk>/cancel/", cancel, ACT),
            *super().get_urls(),
        ]
