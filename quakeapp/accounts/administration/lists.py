"""What the admin's lists share."""

from functools import cached_property
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.http import HttpRequest

MOST_COUNTED = 10_000


class BoundedPaginator(Paginator):
    """Stops counting early. Rows beyond the limit are reached by searching or filtering."""

    @cached_property
    def count(self) -> int:
        return self.object_list.values("pk")[:MOST_COUNTED].count()  # type: ignore[attr-defined]

    @property
    def is_cut_short(self) -> bool:
        return self.count == MOST_COUNTED


class LongListAdmin(admin.ModelAdmin):
    paginator = BoundedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50


class ReadOnlyAdmin(LongListAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
