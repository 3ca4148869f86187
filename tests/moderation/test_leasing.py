from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from moderation.models import QueueEntry, Review
from moderation.queue.leasing import lease_next
from moderation.reviews.submitting import submit_review
from tests.comments import csv_of, imported, next_text, waiting


def test_riskiest_first_and_one_holder_each(api, version):
    waiting(version, {"mild": 0.1, "worst": 0.9, "bad": 0.6})
    imported(csv_of(["unscored"]))
    first, second = api("first", "moderator"), api("second", "moderator")
    assert next_text(first) == "worst"
    assert next_text(first) == "worst"
    assert next_text(second) == "bad"
    assert next_text(first, "?ahead=1") == "mild"
    assert next_text(first) == "worst"
    assert next_text(api("lead")) is None


def test_a_lease_runs_out(api, version):
    waiting(version, {"only": 0.5})
    assert next_text(api("moderator")) == "only"
    QueueEntry.objects.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert next_text(api("lead")) == "only"
    assert next_text(api("moderator")) is None


@pytest.mark.django_db(transaction=True)
def test_eight_moderators_never_get_the_same_comment_by_accident(person, version):
    ids = waiting(version, {f"comment {number}": number / 100 for number in range(80)})

    def work(moderator):
        served = []
        try:
            while comment := lease_next(moderator):
                served.append(comment.pk)
                submit_review(moderator, comment.pk, [], "keep")
        finally:
            connection.close()
        return served

    moderators = [person(f"moderator{number}", "moderator") for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        served = [pk for mine in pool.map(work, moderators) for pk in mine]
    second_reviews = Review.objects.exclude(checks=None).values_list("comment", flat=True)
    assert sorted(served) == sorted([*ids.values(), *second_reviews])
    assert Review.objects.filter(checks=None).count() == 80
