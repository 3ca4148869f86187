from datetime import timedelta

from django.forms import model_to_dict

from moderation.models import Comment
from moderation.prepared import Prepared, Slot
from tests.comments import waiting


def test_it_gives_what_the_orm_gives_for_each_value(version, django_assert_num_queries):
    def whole(comments):
        return [
            [model_to_dict(part) for part in (each, each.entry, each.entry.prediction)]
            for each in comments
        ]

    def query(text, since):
        related = Comment.objects.select_related("entry__prediction")
        return related.filter(text=text, received_at__gte=since, entry__priority__gt=0.1)

    waiting(version, {"100%s 'sure'": 0.9, "other": 0.5, "calm": 0.05})
    prepared, now = (
        Prepared(query(Slot("text"), Slot("since"))),
        Comment.objects.first().received_at,
    )
    for text, since, count in (
        ("100%s 'sure'", now, 1),
        ("other", now, 1),
        ("other", now + timedelta(microseconds=1), 0),
        ("calm", now, 0),
    ):
        expected = whole(query(text, since))
        with django_assert_num_queries(1):
            assert whole(prepared.all(text=text, since=since)) == expected
        assert len(expected) == count
