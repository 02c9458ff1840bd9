"""Adds to the OpenAPI schema what the base views do for every operation."""

from typing import Any

from drf_spectacular.openapi import AutoSchema

from quakeapp.api.errors import RefusalSerializer

REFUSALS = {
    400: "A parameter or a field is wrong.",
    401: "The token is missing, unknown, revoked or expired.",
    403: "The token lacks the scope.",
    429: "Too many requests: wait for `Retry-After` seconds.",
}


class Schema(AutoSchema):
    view: Any

    def get_description(self) -> str:  # type: ignore[override]
        return f"{super().get_description()}\n\nScope: `{self.view.scope}`."

    def get_summary(self) -> str:
        return self.view.summary

    def get_operation_id(self) -> str:
        return self.view.summary.lower().replace("'s", "").replace(" ", "_")

    def get_override_parameters(self) -> list[Any]:
        return [self.view.query] if self.view.query().fields else []

    def _is_list_view(self, serializer: Any = None) -> bool:
        return self.view.pagination_class is not None

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if not (operation := super().get_operation(*args, **kwargs)):
            return None
        refusals = REFUSALS | self.view.refusals
        if "{id}" in self.path:
            refusals[404] = "Nothing has this id."
        if self.method == "POST":
            refusals |= {413: "The body is too large.", 415: "The body is of another type."}
        else:
            operation["responses"]["304"] = {"description": "Nothing has changed since `If-None-Match`."}
        content = {"application/json": {"schema": self.resolve_serializer(RefusalSerializer, "response").ref}}
        for status, meaning in sorted(refusals.items()):
            operation["responses"][str(status)] = {"description": meaning, "content": content}
        return operation
