from django.db.models import F

from moderation.dashboard.statistics import statistics
from moderation.dashboard.tallies import DAY, store_next_tally
from moderation.models import Comment, ModelVersion, QueueEntry, Review, Tally
from moderation.reviews.submitting import submit_review
from spans_model import Span
from tests.comments import waiting


def test_stored_tallies_change_no_figure(api, person, version):
    ids = list(waiting(version, {f"text {number}": 0.5 for number in range(6)}).values())
    for spans, comments in (([], ids[:1]), ([Span(0, 1)], ids[1:3]), ([], ids[3:])):
        Review.objects.update(created_at=F("created_at") - 2 * DAY)
        Comment.objects.update(received_at=F("received_at") - 2 * DAY)
        for comment in comments:
            submit_review(person("moderator"), comment, spans, "keep", seconds=len(comments))
            api("service").post("/api/v1/comments/", {"text": "posted"})

    before = statistics()
    while store_next_tally():
        pass
    assert [tally.posted for tally in Tally.objects.order_by("day")][:3] == [1, 0, 2]
    assert statistics() == before
    days = [(day["reviews"], day.get("f1"), day.get("review_seconds")) for day in before["by_day"]]
    assert days[-5::2] == [(1, 0, 1), (2, 1, 2), (3, 0, 3)]
    assert before["by_version"][0]["unchanged"] == 2 / 6


def test_the_backlog_is_split_by_the_version_that_scored_it(version):
    ids = list(waiting(version, {f"text {number}": 0.5 for number in range(5)}).values())
    newer = ModelVersion.objects.create(name="newer", recipe={})
    QueueEntry.objects.filter(pk__in=ids[:2]).update(scored_by=newer)
    assert [row["backlog"] for row in statistics()["by_version"]] == [3, 2]
