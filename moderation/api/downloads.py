from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request


@extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
class Download(GenericAPIView):
    """A call that answers with a file. Pages link to these too."""

    pagination_class = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # `Accept: text/csv` is right for such a call, though only its errors use a renderer.
        return super().perform_content_negotiation(request, force=True)
