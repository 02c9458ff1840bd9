"""The API's description of itself."""

from typing import Any

from django.urls import reverse
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.views import APIView

from quakeapp.api.access import AsksForPassword, HasAnyScope


class OpenAPI(AsksForPassword, SpectacularAPIView):
    permission_classes = [HasAnyScope]


class Docs(AsksForPassword, SpectacularSwaggerSplitView):
    permission_classes = [HasAnyScope]
    url_name = "api:schema"
    template_name = "api/docs.html"


@extend_schema(exclude=True)
class Nowhere(APIView):
    """A mistyped address is refused in the same shape as anything else."""

    permission_classes = [HasAnyScope]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        raise NotFound(f"There is no such address. They are listed at {reverse('api:docs')}.")
