"""Pages that begin after a row and not at a count, so that rows which come or go meanwhile shift nothing."""

from typing import Any

from django.core.signing import BadSignature, Signer
from django.db.models import Q, QuerySet
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

NEXT = {"type": "string", "format": "uri", "nullable": True, "description": "The next page, or null on the last."}


class PageQuery(serializers.Serializer):
    limit = serializers.IntegerField(min_value=1, max_value=20_000, default=100, help_text="Rows in a page.")
    cursor = serializers.CharField(required=False, help_text="Set in the `next` address.")


def in_order(rows: QuerySet[Any, Any], ordering: str) -> QuerySet[Any, Any]:
    return rows.order_by(ordering, "-pk" if ordering.startswith("-") else "pk")


class Pages(BasePagination):
    """Pages rows of `values()` by the view's `ordering`, one column that is never null."""

    heading: dict[str, str] = {}
    key = "results"

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        limit, column = view.parameters["limit"], view.ordering.lstrip("-")
        signer = Signer(salt=f"page by {view.ordering}")
        if cursor := view.parameters.get("cursor"):
            try:
                value, pk = signer.unsign_object(cursor)
            except BadSignature:
                raise ValidationError({"cursor": "This is not a cursor of this list."}) from None
            beyond = "lt" if view.ordering.startswith("-") else "gt"
            queryset = queryset.filter(Q((f"{column}__{beyond}e", value))).filter(
                Q((f"{column}__{beyond}", value)) | Q((f"pk__{beyond}", pk))
            )
        rows = list(in_order(queryset, view.ordering)[: limit + 1])
        self.next = None
        if len(rows) > limit:
            last = rows[limit - 1]
            cursor = signer.sign_object([str(last[column]), last["pk"]])
            self.next = replace_query_param(request.build_absolute_uri(), "cursor", cursor)
        return rows[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({**self.heading, "next": self.next, self.key: data})

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        properties = {name: {"type": "string", "enum": [value]} for name, value in self.heading.items()}
        properties |= {"next": NEXT, self.key: schema}
        return {"type": "object", "properties": properties, "required": list(properties)}


class FeaturePages(Pages):
    heading = {"type": "FeatureCollection"}
    key = "features"
