"""Django's admin site, with the rules that hold for every page on it."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.utils import NestedObjects
from django.db.models import Model, QuerySet
from django.http import HttpRequest

from quakeapp.accounts.models import audit

# Pages are listed by what they are for, and not by the package that holds them.
SECTIONS = {
    "Models": ["registry", "training"],
    "Quakes and posts": ["quakes", "posts", "places", "console", "connectors", "assessment", "incidents"],
    "Alerts": ["alerts"],
    "People and access": ["auth", "accounts", "axes"],
}


class Accountable(admin.ModelAdmin):
    """Every change reaches the audit log, and no deletion takes other rows with it."""

    def log_addition(self, request: HttpRequest, obj: Any, message: Any) -> LogEntry:
        audit(request.user, f"added {self.opts.verbose_name}", obj)
        return super().log_addition(request, obj, message)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> LogEntry:
        entry = super().log_change(request, obj, message)
        audit(request.user, f"changed {self.opts.verbose_name}", obj, entry.get_change_message())
        return entry

    def log_deletions(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        for each in queryset:
            audit(request.user, f"deleted {self.opts.verbose_name}", each)
        return super().log_deletions(request, queryset)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        listed, counts, lacking, protected = super().get_deleted_objects(objs, request)
        collector: Any = NestedObjects(using="default")
        collector.collect(objs)
        dependants = [
            f"{len(rows):,} {model._meta.verbose_name_plural}"
            for model, rows in collector.model_objs.items()
            if model is not self.model and not model._meta.auto_created
        ]
        return listed, counts, lacking, [*protected, *dependants]


class Site(admin.AdminSite):
    def register(
        self, model_or_iterable: type[Model] | Iterable[type[Model]], admin_class: Any = None, **options: Any
    ) -> None:
        """Mixes the rules in here, so that they also bind the pages that libraries bring."""
        bases = (admin_class, Accountable) if admin_class else (Accountable,)
        super().register(model_or_iterable, type(bases[0].__name__, bases, {}), **options)

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        if app_label:
            return super().get_app_list(request, app_label)
        apps = {app["app_label"]: app for app in super().get_app_list(request)}
        sections = []
        for name, labels in SECTIONS.items():
            if members := [apps.pop(label) for label in labels if label in apps]:
                sections.append(members[0] | {"name": name, "models": [m for app in members for m in app["models"]]})
        return [*sections, *apps.values()]
