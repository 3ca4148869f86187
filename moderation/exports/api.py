from django.http import Http404, StreamingHttpResponse
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request

from moderation.accounts.access import api_for
from moderation.accounts.models import LEADS
from moderation.api.downloads import Download
from moderation.audit.models import Action, record
from moderation.comments.filters import CommentFilter
from moderation.comments.models import Comment
from moderation.exports.formats import FORMATS


class Export(Download):
    """The comments that pass the filters, as a file."""

    permission_classes = [api_for(LEADS)]
    queryset = Comment.objects.all()
    filterset_class = CommentFilter

    @extend_schema(
        filters=True, parameters=[OpenApiParameter("name", str, "path", enum=list(FORMATS))]
    )
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        if name not in FORMATS:
            raise Http404(f"The formats are {', '.join(FORMATS)}.")
        chosen, comments = FORMATS[name], self.filter_queryset(self.get_queryset())
        used = [key for key in CommentFilter.base_filters if request.query_params.get(key)]
        record(request.user, Action.EXPORTED, format=name, filters=", ".join(used))
        return StreamingHttpResponse(
            chosen.write(comments),
            content_type=chosen.content_type,
            headers={"Content-Disposition": f'attachment; filename="toxmark-{chosen.file_name}"'},
        )
