"""Quakes, and all that is known of each."""

from typing import Any

from django.conf import settings
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from quakeapp.api import filters, resources
from quakeapp.api.base import Detail, FeatureList, List, View
from quakeapp.api.errors import Gone
from quakeapp.api.formats import CSV, download
from quakeapp.api.paging import PageQuery, in_order
from quakeapp.assessment.listing import EXPORTED, PREDICTION
from quakeapp.assessment.models import Assessment, Features
from quakeapp.connectors.output import table_lines
from quakeapp.quakes.models import Quake

ORDERINGS = {"time": "-time", "time-asc": "time", "magnitude": "-size", "magnitude-asc": "size"}
# Sorts a quake without a magnitude below all others.
NO_MAGNITUDE = -99.0


class QuakeQuery(PageQuery):
    orderby = serializers.ChoiceField(list(ORDERINGS), default="time", help_text="Latest or largest first, or `-asc`.")


class QuakeList(FeatureList):
    """Earthquakes as GeoJSON, with predicted beside USGS intensity. CSV is not paged: it has every match."""

    summary = "List quakes"
    queryset = resources.quakes().annotate(size=Coalesce("mag", NO_MAGNITUDE))
    serializer_class = resources.QuakeSerializer
    filterset_class = filters.QuakeFilter
    query = QuakeQuery
    renderer_classes = [*FeatureList.renderer_classes, CSV]

    @extend_schema(responses={200: serializer_class, (200, CSV.media_type): {"type": "string"}})
    def get(self, request: Request, **kwargs: Any) -> HttpResponseBase:
        self.ordering = ORDERINGS[self.parameters["orderby"]]
        if request.accepted_renderer.format != CSV.format:
            return super().get(request)
        if "cursor" in self.parameters:
            raise ValidationError({"cursor": "CSV is not paged."})
        rows = in_order(self.filter_queryset(self.get_queryset()), self.ordering).values_list("code", *EXPORTED)
        if "limit" in request.query_params:
            rows = rows[: self.parameters["limit"]]
        return download("quakes", table_lines(["id", *EXPORTED], rows.iterator()), request.accepted_renderer)


class OfQuake(View):
    """A view whose address has any of a quake's catalogue ids."""

    refusals = {410: "The catalogue has deleted the quake."}

    def quake(self) -> Quake:
        code = self.kwargs["id"]
        named = Quake.objects.none() if "\0" in code else Quake.objects.filter(aliases=code)
        if quake := named.standing().first():
            return quake
        if named.filter(status="deleted").exists():
            raise Gone("The catalogue has deleted this quake.")
        raise NotFound("No earthquake has this id.")


class QuakeDetail(OfQuake, Detail):
    """By any id that it has ever had."""

    summary = "Get a quake"
    queryset = resources.quakes()
    serializer_class = resources.QuakeSerializer
    renderer_classes = FeatureList.renderer_classes

    def key(self, id: str) -> int:
        return self.quake().pk


class AssessmentSerializer(resources.PredictionSerializer):
    id = serializers.IntegerField(source="pk")
    mag = serializers.FloatField(source="revision__mag", allow_null=True, help_text="As it was known then.")


class AssessmentList(OfQuake, List):
    """Every prediction as it was issued, oldest first."""

    summary = "List a quake's assessments"
    queryset = Assessment.objects.annotate(**{name: F(field) for name, field in PREDICTION.items() if name != field})
    serializer_class = AssessmentSerializer

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        return queryset.filter(quake=self.quake())


class FeaturesSerializer(serializers.Serializer):
    as_of = serializers.DateTimeField(allow_null=True)
    features = serializers.DictField(child=serializers.FloatField(allow_null=True), allow_null=True)


class FeaturesDetail(OfQuake):
    """The paper's f1 to f45. One that is undefined is null, and so is the whole if no source was listening."""

    summary = "Get a quake's features"
    serializer_class = FeaturesSerializer

    def get(self, request: Request, id: str) -> Response:
        found = Features.objects.filter(quake=self.quake()).first()
        return Response({"as_of": found and found.as_of, "features": found and found.by_name()})


class QuakeReportList(OfQuake, FeatureList):
    """The reports of the incident that the quake belongs to: posts cannot tell which quake of a sequence did what."""

    summary = "List a quake's damage reports"
    queryset = resources.reports()
    serializer_class = resources.ReportSerializer
    filterset_class = filters.ReportFilter

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        return super().filter_queryset(queryset.filter(incident__members__quake=self.quake()))


class PostList(OfQuake, List):
    """All that the sources heard in the quake's aftermath, oldest first. Not every post is about this quake."""

    summary = "List a quake's posts"
    queryset = resources.posts()
    serializer_class = resources.PostSerializer
    filterset_class = filters.PostFilter
    ordering = "created_at"

    def filter_queryset(self, queryset: QuerySet[Any, Any]) -> QuerySet[Any, Any]:
        time = self.quake().time
        return super().filter_queryset(queryset.filter(created_at__range=(time, time + settings.AFTERMATH)))
