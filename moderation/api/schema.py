"""The OpenAPI schema, and a page that shows it with no outside resource."""

from typing import Any

from drf_spectacular.contrib.knox_auth_token import KnoxTokenScheme
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from moderation.api.errors import CODES


class TokenScheme(KnoxTokenScheme):
    target_class = "moderation.api.authentication.TokenAuthentication"
    name = "token"


def add_errors(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Error"] = {
        "type": "object",
        "required": ["detail", "code"],
        "properties": {"detail": {"type": "string"}, "code": {"enum": list(CODES.values())}},
        "description": "A malformed request also has a list of messages under each field's name.",
    }
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    for path in result["paths"].values():
        for operation in path.values():
            operation["responses"]["default"] = {"description": "An error", "content": content}
    return result


schema = SpectacularJSONAPIView.as_view(authentication_classes=[])
docs = SpectacularSwaggerSplitView.as_view(url_name="api-schema", title="API · Toxmark")
