from django.db.models import QuerySet
from rest_framework import generics, serializers
from rest_framework.pagination import CursorPagination

from moderation.comments.models import Comment
from moderation.comments.serializers import CommentSerializer
from moderation.fields import IdField

COMMENTS = Comment.objects.select_related("entry__prediction", "entry__review__moderator")


class InFileOrder(CursorPagination):
    ordering = "id"
    page_size = 200


class CommentFilter(serializers.Serializer):
    upload = IdField(required=False)


class Comments(generics.ListAPIView):
    serializer_class = CommentSerializer
    pagination_class = InFileOrder

    def get_queryset(self) -> QuerySet[Comment]:
        filters = CommentFilter(data=self.request.query_params)
        filters.is_valid(raise_exception=True)
        return COMMENTS.filter(**filters.validated_data)


class CommentDetail(generics.RetrieveAPIView):
    serializer_class = CommentSerializer
    queryset = COMMENTS
