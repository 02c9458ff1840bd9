"""What the training pages share."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

LOOK, ACT = "registry.view_modelversion", "registry.change_modelversion"


def route(pattern: str, view: Callable[..., Any], permission: str, cacheable: bool = False) -> URLPattern:
    guarded = admin.site.admin_view(permission_required(permission, raise_exception=True)(view), cacheable)
    return path(pattern, guarded, name=f"training_{view.__name__}")


def page(request: HttpRequest, template: str, title: str, **context: Any) -> TemplateResponse:
    shared = {**admin.site.each_context(request), "title": title, "may_act": request.user.has_perm(ACT)}
    return TemplateResponse(request, f"training/{template}.html", shared | context)
