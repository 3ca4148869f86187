from datetime import timedelta

import pytest
from django.db.models import F

from moderation.learning import runs
from moderation.learning.gate import Verdict
from moderation.learning.triggers import start_due_run
from moderation.models import ModelVersion, Policy, Run
from moderation.reviews.submitting import submit_review
from tests.comments import community_texts, csv_of, imported, set_policy


@pytest.fixture
def review(person):
    comments = iter(imported(csv_of(community_texts())).comments.all())

    def review(count):
        for _ in range(count):
            submit_review(person("moderator"), next(comments).pk, [], "keep")

    return review


def due(hours_later=0):
    """The runs that one look by the scheduler adds."""
    Policy.current()
    for model in (Policy, Run):
        model.objects.update(created_at=F("created_at") - timedelta(hours=hours_later))
    known = list(Run.objects.values_list("pk", flat=True))
    start_due_run()
    added = Run.objects.exclude(pk__in=known).order_by("pk")
    return list(added.values_list("kind", "trigger", "state"))


def finish():
    candidate = ModelVersion.objects.create(name="new", recipe={})
    runs.conclude_run(runs.claim_run(), candidate, 0, Verdict(False, "No better."), {})


def test_enough_new_reviews_start_one_run(review):
    set_policy(retrain_after_reviews=100)
    review(99)
    assert due() == []
    review(1)
    assert due() == [("retrain", "reviews", "queued")]
    assert due() == []
    finish()
    assert due() == []


def test_the_schedule_skips_with_its_reason_until_there_is_something_to_learn(review):
    assert due(23) == []
    assert due(1) == [("retrain", "schedule", "skipped")]
    assert "review 100 more" in Run.objects.get().message
    assert due() == []

    review(100)
    assert due(24) == [("retrain", "schedule", "queued")]
    finish()
    assert due(24) == [("retrain", "schedule", "skipped")]
    assert "No review is new" in Run.objects.latest("pk").message


def test_self_training_goes_first_and_stands_in_for_retraining(review):
    review(100)
    assert due(7 * 24) == [("self_train", "schedule", "queued")]
    finish()
    assert due() == []


def test_zero_means_never(review):
    names = ("retrain_every_hours", "retrain_after_reviews")
    set_policy(**dict.fromkeys(names, 0), self_train_every_hours=0, self_train_after_reviews=0)
    review(100)
    assert due(1_000) == []


def test_an_interrupted_run_is_tried_once_more_after_a_pause(db):
    def interrupt_and_wait():
        runs.interrupt_run(runs.claim_run(), "The power failed.")
        assert due() == []
        Run.objects.update(finished_at=F("finished_at") - timedelta(minutes=1))

    runs.start_run(kind="self_train", seed=7)
    interrupt_and_wait()
    assert due() == [("self_train", "repeat", "queued")]
    interrupt_and_wait()
    assert due() == []
    assert list(Run.objects.values_list("state", "seed")) == [("failed", 7)] * 2
