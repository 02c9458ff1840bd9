from typing import Any

from django.db.models import QuerySet
from django_filters import rest_framework as filters
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import CursorPagination
from rest_framework.response import Response
from rest_framework.viewsets import ReadOnlyModelViewSet

from quakeapp.api.serializers import QuakeDetailSerializer, QuakeSerializer
from quakeapp.assessment.listing import quakes_with_predictions
from quakeapp.quakes.models import Quake


class QuakeFilter(filters.FilterSet):
    starttime = filters.DateTimeFilter("time", "gte")
    endtime = filters.DateTimeFilter("time", "lte")
    minmagnitude = filters.NumberFilter("mag", "gte")
    maxmagnitude = filters.NumberFilter("mag", "lte")


class FeatureCollectionPagination(CursorPagination):
    ordering = ["-time", "-pk"]
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 2000

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"type": "FeatureCollection", "next": self.get_next_link(), "features": data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "format": "uri", "nullable": True}
        return {"type": "object", "properties": {"type": {"type": "string"}, "next": link, "features": schema}}


class QuakeViewSet(ReadOnlyModelViewSet):
    """Earthquakes as GeoJSON, newest first, with predicted beside USGS intensity."""

    queryset = quakes_with_predictions().defer("epicentre").prefetch_related("aliases")
    filter_backends = [filters.DjangoFilterBackend]
    filterset_class = QuakeFilter
    pagination_class = FeatureCollectionPagination
    lookup_field = "aliases__code"
    lookup_url_kwarg = "id"
    lookup_value_regex = "[^/]+"

    def get_serializer_class(self) -> type[QuakeSerializer]:
        return QuakeSerializer if self.action == "list" else QuakeDetailSerializer

    def filter_queryset(self, queryset: QuerySet[Quake]) -> QuerySet[Quake]:
        # A misspelt filter must not pass for an answer.
        if unknown := set(self.request.query_params) - {*QuakeFilter.base_filters, "cursor", "limit"}:
            raise ValidationError({name: ["There is no such parameter."] for name in sorted(unknown)})
        return super().filter_queryset(queryset)
