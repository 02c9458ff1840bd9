"""Model versions: their list, their pages, and what an admin can do with one."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from modeling.errors import UserError
from quakeapp.accounts.administration.lists import ReadOnlyAdmin
from quakeapp.accounts.models import audit
from quakeapp.registry.models import ModelVersion, Task
from quakeapp.training import archives, promotion, runs
from quakeapp.training.admin import describing
from quakeapp.training.admin.pages import ACT, LOOK, page, route
from quakeapp.training.models import Job

PAPER_MODELS = ModelVersion.objects.filter(task__in=[Task.PAPER_CDI, Task.PAPER_MMI])


@contextmanager
def refusals_shown(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))


def version(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(ModelVersion, pk=pk)
    return page(request, "version", str(found), **describing.describe(found))


@require_POST
def promote(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(ModelVersion, pk=pk)
    with refusals_shown(request):
        promotion.promote(found, str(request.user), request.POST.get("override", "").replace("\0", ""))
        messages.success(request, f"{found} is now active, on every worker.")
    return redirect("admin:training_version", pk)


@require_POST
def roll_back(request: HttpRequest, pk: int) -> HttpResponse:
    with refusals_shown(request):
        previous = promotion.roll_back(get_object_or_404(ModelVersion, pk=pk), str(request.user))
        messages.success(request, f"{previous} is active again." if previous else "That model is out of service.")
    return redirect("admin:index")


@require_POST
def compare(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(ModelVersion, pk=pk)
    return redirect(runs.start(Job.COMPARE, {"version": found.pk}, str(request.user)))


@require_POST
def take_step(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(PAPER_MODELS, pk=pk)
    try:
        step = int(request.POST["step"])
    except (KeyError, ValueError) as error:
        raise BadRequest from error
    return redirect(runs.start(Job.STEP, {"version": found.pk, "step": step}, str(request.user)))


def download(request: HttpRequest, pk: int) -> HttpResponse:
    if settings.EXERCISE:
        raise PermissionDenied("An exercise's models may have learnt from simulated data.")
    found = get_object_or_404(ModelVersion, pk=pk)
    audit(request.user, "downloaded model", found)
    disposition = content_disposition_header(True, f"{slugify(str(found))}.zip")
    return HttpResponse(archives.pack(found), "application/zip", headers={"Content-Disposition": disposition})


@cache_control(private=True, max_age=3600)
def figure(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    from modeling.intensity import figures, paper

    model = paper.PaperModel.load(get_object_or_404(PAPER_MODELS, pk=pk).folder())
    if kind not in figures.kinds(model):
        raise Http404
    return HttpResponse(figures.png(model, kind), "image/png")


def scoreboard(request: HttpRequest) -> HttpResponse:
    from quakeapp.training import scoreboard

    return page(
        request, "scoreboard", "Scoreboard", **({} if settings.EXERCISE else scoreboard.scoreboard(timezone.now()))
    )


@admin.register(ModelVersion)
class ModelVersionAdmin(ReadOnlyAdmin):
    list_display = ["__str__", "method", "status", "made_by", "created_at"]
    list_filter = ["task", "is_active"]

    def status(self, version: ModelVersion) -> str:
        if version.is_active:
            return "Active"
        comparison = promotion.current_comparison(version)
        return f"{comparison.get_verdict_display()} (not active)" if comparison else "Not active"

    def made_by(self, version: ModelVersion) -> str:
        return "(shipped)" if version.is_starter else version.created_by

    def get_urls(self) -> list[URLPattern]:
        return [
            route("scoreboard/", scoreboard, LOOK),
            route("<int:pk>/change/", version, LOOK),
            route("<int:pk>/figures/<kind>.png", figure, LOOK, cacheable=True),
            route("<int:pk>/download/", download, ACT),
            route("<int:pk>/promote/", promote, ACT),
            route("<int:pk>/roll-back/", roll_back, ACT),
            route("<int:pk>/compare/", compare, ACT),
            route("<int:pk>/step/", take_step, ACT),
            *super().get_urls(),
        ]
