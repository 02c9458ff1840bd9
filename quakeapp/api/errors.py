"""Every refusal has one shape, which names the field at fault."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from django.http import Http404, JsonResponse
from rest_framework import exceptions, serializers
from rest_framework.settings import api_settings

MOST_FAULTS = 100


class Gone(exceptions.APIException):
    status_code = 410
    default_code = "deleted"


class TooLarge(exceptions.APIException):
    status_code = 413
    default_code = "too_large"


class Unavailable(exceptions.APIException):
    status_code = 503
    default_code = "unavailable"


class FaultSerializer(serializers.Serializer):
    field = serializers.CharField(allow_null=True, help_text="Such as `starttime` or `posts[3].lat`.")
    code = serializers.CharField()
    message = serializers.CharField()


class RefusalSerializer(serializers.Serializer):
    errors = FaultSerializer(many=True)  # type: ignore[assignment]


def faults(detail: Any, field: str = "") -> Iterator[dict[str, str | None]]:
    if isinstance(detail, str):
        yield {"field": field or None, "code": getattr(detail, "code", None) or "invalid", "message": detail}
        return
    for key, inner in detail.items() if isinstance(detail, dict) else enumerate(detail):
        if key == api_settings.NON_FIELD_ERRORS_KEY or (isinstance(detail, list) and isinstance(inner, str)):
            yield from faults(inner, field)
        else:
            yield from faults(inner, f"{field}[{key}]" if isinstance(key, int) else f"{field}.{key}".lstrip("."))


def respond(error: Exception, context: dict[str, Any]) -> JsonResponse | None:
    """In JSON, whatever format was asked for."""
    if isinstance(error, Http404):
        error = exceptions.NotFound(*error.args)
    if not isinstance(error, exceptions.APIException):
        return None
    response = JsonResponse({"errors": list(islice(faults(error.detail), MOST_FAULTS))}, status=error.status_code)
    if challenge := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    if wait := getattr(error, "wait", None):
        response["Retry-After"] = wait
    return response
