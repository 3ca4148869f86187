from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.http import HttpRequest, JsonResponse
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.parsers import JSONParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from moderation.accounts.access import api_for, caller
from moderation.accounts.models import UPLOADERS
from moderation.api.authentication import TokenAuthentication
from moderation.api.inputs import valid
from moderation.audit.models import Action, record
from moderation.comments.intake import Incoming, post_comments, source_named
from moderation.comments.models import Source
from moderation.learning.models import ModelVersion
from moderation.perspective.analysis import analyse, unknown_attribute
from moderation.perspective.errors import Invalid, google_error_response
from moderation.perspective.messages import AnalyzeRequest, SuggestRequest
from moderation.prepared import Prepared, Slot
from moderation.queue.keys import key_of
from moderation.queue.models import SCORED, UNSCORED, QueueEntry
from moderation.scoring.live import score_now

VERSION = "v1alpha1"
# Clients give up long before this, and should not leave work queued behind them.
DEADLINE_SECONDS = 10
_MODEL = Prepared(ModelVersion.objects.filter(pk=Slot("pk")))


class KeyAuthentication(TokenAuthentication):
    def authenticate(self, request: Request) -> Any:
        key = request.query_params.get("key") or request.headers.get("X-Goog-Api-Key")
        try:
            return (
                self.authenticate_credentials(key.encode())
                if key
                else super().authenticate(request)
            )
        except AuthenticationFailed as error:
            raise Invalid("API key not valid. Please pass a valid API key.") from error


class AnyTypeAsJson(JSONParser):
    """Many clients send no content type, or a wrong one."""

    media_type = "*/*"


class _Method(APIView):
    authentication_classes = [KeyAuthentication]
    permission_classes = [api_for(UPLOADERS)]
    parser_classes = [AnyTypeAsJson]
    schema = None

    def get_exception_handler(self) -> Callable[..., Response | None]:
        return google_error_response

    def source(self) -> Source:
        return source_named(caller(self.request).username)

    def store(self, fields: dict[str, Any]) -> int:
        # A client token is opaque and may repeat, so it cannot serve as the comment's id.
        columns = {name: fields[name] for name in ("clientToken", "communityId") if fields[name]}
        return post_comments(self.source(), [Incoming(fields["comment"], columns)])[0].id


class Analyze(_Method):
    permission_classes = [IsAuthenticated]

    def post(self, request: Request) -> Response:
        fields = valid(AnalyzeRequest, request.data)
        if not fields["doNotStore"] and caller(request).role not in UPLOADERS:
            raise PermissionDenied("This key cannot add comments. Send doNotStore, or a service’s.")
        if not fields["requestedAttributes"]:
            raise Invalid("Missing requested_attributes", "NO_REQUESTED_ATTRIBUTES")
        scored = score_now([fields["comment"]], DEADLINE_SECONDS)
        [version], [result] = _MODEL.all(pk=scored["model"]), scored["results"]
        # A text that the model cannot read gets an error, and needs a person all the more.
        if not fields["doNotStore"] and not result["readable"]:
            self.store(fields)
        reply = analyse(fields, result, version.languages)
        if not fields["doNotStore"] and result["readable"]:
            self.store(fields)
        return Response(reply)


class SuggestScore(_Method):
    @transaction.atomic
    def post(self, request: Request) -> Response:
        """It joins the comment's history. With no spans, it is nothing to train on."""
        fields = valid(SuggestRequest, request.data)
        if not (suggested := fields["attributeScores"]):
            raise Invalid("Missing attribute_scores")
        if refusal := next(filter(None, map(unknown_attribute, suggested)), None):
            raise refusal
        scores = {name: s["summaryScore"]["value"] for name, s in suggested.items() if s}
        comment_id = self._latest(fields["comment"]) or self.store(fields)
        if comment_id:
            record(request.user, Action.SUGGESTED, comment_id, **scores)
        return Response({"clientToken": fields["clientToken"]} if fields["clientToken"] else {})

    def _latest(self, text: str) -> int | None:
        same = QueueEntry.objects.filter(
            text_key=key_of(text), source_key=self.source().pk, comment__text=text
        ).values_list("pk", flat=True)
        return same.filter(UNSCORED).last() or same.filter(SCORED).last()


def discovery(request: HttpRequest) -> JsonResponse:
    """What Google's client libraries build their methods from."""
    root = request.build_absolute_uri("/")
    messages = {"analyze": "AnalyzeComment", "suggestscore": "SuggestCommentScore"}
    methods = {
        name: {
            "id": f"commentanalyzer.comments.{name}",
            "path": f"{VERSION}/comments:{name}",
            "httpMethod": "POST",
            "parameters": {},
            "parameterOrder": [],
            "request": {"$ref": f"{message}Request"},
            "response": {"$ref": f"{message}Response"},
        }
        for name, message in messages.items()
    }
    schemas = [
        f"{message}{part}" for message in messages.values() for part in ("Request", "Response")
    ]
    document = {
        "kind": "discovery#restDescription",
        "discoveryVersion": "v1",
        "id": f"commentanalyzer:{VERSION}",
        "name": "commentanalyzer",
        "version": VERSION,
        "title": "Toxmark's stand-in for the Perspective API",
        "protocol": "rest",
        "rootUrl": root,
        "baseUrl": root,
        "servicePath": "",
        "parameters": {name: {"type": "string", "location": "query"} for name in ("key", "alt")},
        "resources": {"comments": {"methods": methods}},
        "schemas": {name: {"id": name, "type": "object", "properties": {}} for name in schemas},
    }
    return JsonResponse(document)
