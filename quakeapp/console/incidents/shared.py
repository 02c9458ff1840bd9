from collections.abc import Iterator
from contextlib import contextmanager

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme

from modeling.errors import UserError
from quakeapp.incidents.models import Incident

may_arrange = permission_required("incidents.change_incident", raise_exception=True)
may_review = permission_required("incidents.change_report", raise_exception=True)


def get_incident(pk: int) -> Incident:
    """That incident, or the one that it has been joined to."""
    incident = get_object_or_404(Incident.objects.select_related("main", "joined_to__main"), pk=pk)
    return incident.joined_to or incident


def go_back(request: HttpRequest, fallback: str) -> HttpResponse:
    address = request.POST.get("next", "")
    is_ours = address.startswith("/") and url_has_allowed_host_and_scheme(address, None)
    return redirect(address if is_ours else fallback)


def valid(form: forms.Form) -> dict:
    if not form.is_valid():
        raise UserError(" ".join(str(error) for errors in form.errors.values() for error in errors))
    return form.cleaned_data


@contextmanager
def showing_refusal(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        messages.error(request, str(error))
