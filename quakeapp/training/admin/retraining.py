"""The pages that start a run."""

import hashlib
from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from quakeapp.training import runs
from quakeapp.training.admin.forms import DamageForm, IntensityForm, RetrainForm, UploadForm
from quakeapp.training.admin.pages import page
from quakeapp.training.models import Job

FORMS: dict[str, type[RetrainForm]] = {Job.DAMAGE: DamageForm, Job.INTENSITY: IntensityForm}


def form_for(job: str, data: Any) -> RetrainForm:
    if job not in FORMS:
        raise Http404
    return FORMS[job](data, label_suffix="")


def readiness_of(job: str, form: RetrainForm) -> Any:
    from quakeapp.training import readiness  # It imports pandas and the models.

    measure: Callable[..., Any] = readiness.for_damage if job == Job.DAMAGE else readiness.for_intensity
    return measure(**form.options())


def retrain(request: HttpRequest, job: str) -> HttpResponse:
    form = form_for(job, request.POST or None)
    if form.is_valid():
        if not (obstacle := readiness_of(job, form).obstacle):
            return redirect(runs.start(Job(job), form.options(), str(request.user)))
        form.add_error(None, obstacle)
    return page(request, "retrain", Job(job).label, form=form, job=job)


def readiness(request: HttpRequest, job: str) -> HttpResponse:
    form = form_for(job, request.GET)
    return render(
        request, "training/readiness.html", {"form": form, "data": form.is_valid() and readiness_of(job, form)}
    )


def upload(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        content = form.cleaned_data["file"]
        options = {"sha256": hashlib.sha256(content).hexdigest()}
        return redirect(runs.start(Job.UPLOAD, options, str(request.user), content))
    return page(request, "upload", "Upload a model", form=form)
