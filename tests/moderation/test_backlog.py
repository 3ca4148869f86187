from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.learning.registry import make_live
from moderation.models import ModelVersion, Prediction, QueueEntry
from moderation.queue.leasing import lease_next
from moderation.reviews.submitting import submit_review
from moderation.scoring import backlog
from moderation.scoring.backlog import claim_batch, store_predictions
from tests.comments import csv_of, fixed_predictions, imported, score_batch, waiting

PAST = timezone.now() - timedelta(seconds=1)


@pytest.fixture
def promote(version):
    def promote():
        newer = ModelVersion.objects.create(name="newer", recipe={})
        make_live(newer)
        return newer

    return promote


def test_a_dead_workers_batch_is_taken_over_and_counted_once(version):
    upload = imported(csv_of(["a", "b"]))
    lost = claim_batch(version.pk)
    assert claim_batch(version.pk) == []

    QueueEntry.objects.update(claimed_until=PAST)
    assert score_batch(version) == ["a", "b"]
    store_predictions(version.pk, lost, fixed_predictions(lost))
    upload.refresh_from_db()
    assert (upload.scored, Prediction.objects.count()) == (2, 2)


def test_long_comments_make_small_batches(version):
    imported(csv_of(["word " * 12_000] * 3))
    assert len(claim_batch(version.pk)) == 2


def test_rescoring_starts_at_the_head_and_yields_to_new_comments(version, promote, monkeypatch):
    waiting(version, {"low": 0.1, "top": 0.9, "middle": 0.5})
    monkeypatch.setattr(backlog, "BATCH_COMMENTS", 1)
    newer = promote()
    assert score_batch(newer) == ["top"]
    imported(csv_of(["new"]))
    assert [score_batch(newer) for _ in range(4)] == [["new"], ["middle"], ["low"], []]
    assert list(Prediction.objects.values_list("model", flat=True)) == [newer.pk] * 4
    assert score_batch(version) == []


def test_highlights_never_change_under_a_moderator(person, version, promote):
    waiting(version, {"held before": 0.9, "held meanwhile": 0.8})
    moderator = person("moderator")
    before = lease_next(moderator)
    newer = promote()
    batch = claim_batch(newer.pk)
    meanwhile = lease_next(moderator, ahead=True)
    store_predictions(newer.pk, batch, fixed_predictions(batch))
    for comment in (before, meanwhile):
        assert QueueEntry.objects.get(pk=comment.pk).prediction == comment.entry.prediction


def test_a_shown_prediction_outlives_its_lease(person, version, promote):
    waiting(version, {"left on screen": 0.9})
    comment = lease_next(person("moderator"))
    QueueEntry.objects.update(leased_until=PAST)
    assert score_batch(promote()) == ["left on screen"]
    shown = comment.entry.prediction
    review = submit_review(person("moderator"), comment.pk, [], "keep", prediction_id=shown.pk)
    assert review.prediction.model == version


def test_posted_comments_do_not_wait_behind_an_upload(api, version):
    imported(csv_of([f"archive {number}" for number in range(300)]))
    api("service").post("/api/v1/comments/", {"text": "live"})
    assert "live" in score_batch(version)


def test_a_comment_that_crashes_scoring_goes_to_people_unscored_and_costs_no_other(api, version):
    upload = imported(csv_of(["before", "poison", "after"]))
    for _ in range(10):
        batch = claim_batch(version.pk)
        if "poison" in [comment.text for comment in batch]:
            backlog.release_batch(batch)
        else:
            store_predictions(version.pk, batch, fixed_predictions(batch))
    upload.refresh_from_db()
    assert (upload.state, upload.scored) == ("done", 3)
    served = [api("lead").post("/api/v1/queue/next/?ahead=1").json() for _ in range(3)]
    assert [each["text"] for each in served if each["prediction"] is None] == ["poison"]
    [listed] = api("lead").get("/api/v1/comments/?state=unscored").json()["results"]
    assert (listed["text"], listed["state"]) == ("poison", "unscored")
