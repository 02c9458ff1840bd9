"""What all of the API's views have in common."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, cast

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from django.utils.decorators import method_decorator
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page
from django_filters.rest_framework import DjangoFilterBackend, FilterSet
from rest_framework import generics, serializers
from rest_framework.exceptions import ErrorDetail, NotFound, ValidationError
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from quakeapp.accounts.models import Scope
from quakeapp.api.access import holds
from quakeapp.api.formats import GeoJSONRenderer, JSONRenderer
from quakeapp.api.paging import FeaturePages, PageQuery, Pages
from quakeapp.api.rows import Row


def unknown(name: str, known: list[str]) -> ErrorDetail:
    alike = [each for each in known if each.startswith(name)] or get_close_matches(name, known, n=1)
    return ErrorDetail("There is no such name." + (f" Did you mean '{alike[0]}'?" if alike else ""), "unknown")


class Strict(serializers.Serializer):
    """A request's body, in which a misspelt field must not be passed over."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (names := data.keys() - self.fields.keys()):
            raise ValidationError({name: [unknown(name, list(self.fields))] for name in sorted(names)})
        return super().to_internal_value(data)


class Batch(serializers.ListField):
    """Refuses a list that is too long before reading its items, where the stock field does so afterwards."""

    def run_child_validation(self, data: Any) -> Any:
        if self.max_length and len(data) > self.max_length:
            self.fail("max_length", max_length=self.max_length)
        return super().run_child_validation(data)


@method_decorator([conditional_page, cache_control(private=True, no_cache=True)], "dispatch")
class View(generics.GenericAPIView):
    summary: str
    scope = Scope.READ
    # For the schema: statuses of this view's own, and what they mean.
    refusals: dict[int, str] = {}
    filter_backends = [DjangoFilterBackend]
    filterset_class: type[FilterSet] | None = None
    # The parameters that are not filters, and their values in this request.
    query: type[serializers.Serializer] = serializers.Serializer
    parameters: dict[str, Any]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        try:
            return super().perform_content_negotiation(request, force)
        except Http404:
            formats = ", ".join(renderer.format for renderer in self.get_renderers())
            raise ValidationError({"format": f"Choose from: {formats}."}) from None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        query = self.query(data=request.query_params.dict())
        self.check_parameters([*query.fields, *getattr(self.filterset_class, "base_filters", []), "format"])
        query.is_valid(raise_exception=True)
        self.parameters = query.validated_data

    def check_parameters(self, known: list[str]) -> None:
        """A filter that was not applied must not pass for one that was."""
        faults = {}
        for name, values in self.request.query_params.lists():
            if name not in known:
                faults[name] = unknown(name, known)
            elif len(values) > 1 or not values[0].strip():
                faults[name] = ErrorDetail("Give exactly one value.", "invalid")
        if faults:
            raise ValidationError(faults)

    def get_serializer_context(self) -> dict[str, Any]:
        return {"may_read_text": self.request is not None and holds(self.request, Scope.TEXT)}

    def select(self, queryset: QuerySet[Any], *others: str) -> QuerySet[Any, Any]:
        """The columns that the view's Row or Feature shows."""
        return cast(Row, self.get_serializer()).select(queryset, *others)

    def body(self) -> dict[str, Any]:
        serializer = self.get_serializer(data=self.request.data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data


class List(View):
    query: type[serializers.Serializer] = PageQuery
    pagination_class = Pages
    ordering = "pk"

    def rows(self) -> QuerySet[Any, Any]:
        return self.select(self.filter_queryset(self.get_queryset()), self.ordering.lstrip("-"))

    def get(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        page = self.paginate_queryset(self.rows())
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class FeatureList(List):
    pagination_class = FeaturePages
    renderer_classes: Sequence[type[BaseRenderer]] = [JSONRenderer, GeoJSONRenderer]


class Detail(View):
    def get(self, request: Request, id: Any) -> Response:
        if not (row := self.select(self.get_queryset().filter(pk=self.key(id))).first()):
            raise NotFound
        return Response(self.get_serializer(row).data)

    def key(self, id: Any) -> int:
        return id
