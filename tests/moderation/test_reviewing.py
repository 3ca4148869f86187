import pytest

from moderation.models import Review
from tests.comments import csv_of, imported, score_batch, waiting


@pytest.fixture
def review(version):
    comment = waiting(version, {"😀 you clown": 0.9})["😀 you clown"]

    def post(client, **changes):
        body = {"comment": comment, "spans": [{"start": 6, "end": 11}], "decision": "remove"}
        return client.post("/api/v1/reviews/", body | changes, format="json")

    return post


def test_a_review_is_stored_once_and_leaves_the_queue(api, review):
    client = api("moderator")
    leased = client.post("/api/v1/queue/next/").json()
    assert leased["review"] is None

    first, retry = review(client), review(client)
    assert (first.status_code, retry.status_code) == (201, 201)
    assert first.json() == retry.json()
    assert first.json()["prediction"] == leased["prediction"]["id"]
    assert first.json()["seconds"] > 0
    assert client.get(f"/api/v1/comments/{leased['id']}/").json()["review"] == first.json()
    assert client.post("/api/v1/queue/next/").status_code == 204


def test_overlapping_spans_are_merged(api, review):
    reply = review(api("moderator"), spans=[{"start": 6, "end": 11}, {"start": 2, "end": 8}])
    assert reply.json()["spans"] == [{"start": 2, "end": 11, "kind": None}]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"spans": [{"start": 6, "end": 12}]}, "outside the text, which has 11"),
        ({"spans": [{"start": -1, "end": 2}]}, "outside the text"),
        ({"spans": [{"start": 3, "end": 3}]}, "must end after"),
        ({"spans": [{"start": 1.5, "end": 3}]}, "valid integer"),
        ({"spans": [None]}, "null"),
        ({"decision": "maybe"}, "not a valid choice"),
        ({"decision": "\ud83d"}, "not a valid choice"),
        ({"comment": 10**9}, "no comment"),
        ({"comment": 10**30}, "less than or equal"),
        ({"prediction": 10**9}, "no prediction"),
    ],
)
def test_bad_reviews_name_the_cause_and_store_nothing(api, review, changes, cause):
    response = review(api("moderator"), **changes)
    assert response.status_code == 400
    assert cause in response.text
    assert not Review.objects.exists()


def test_a_comment_that_someone_else_holds_is_refused(api, review):
    api("moderator").post("/api/v1/queue/next/")
    assert review(api("admin")).status_code == 409


def test_only_its_author_or_a_lead_supersedes_a_review(api, review):
    first = review(api("moderator")).json()
    edit = review(api("moderator"), decision="keep").json()
    assert edit["supersedes"] == first["id"]

    assert review(api("second", "moderator"), supersedes=edit["id"]).status_code == 409
    assert review(api("lead")).status_code == 409
    assert review(api("lead"), supersedes=first["id"]).status_code == 409
    assert review(api("lead"), supersedes=edit["id"]).status_code == 201
    assert Review.objects.count() == 3


def test_a_comment_reviewed_before_scoring_is_still_scored_and_never_queued(api, version):
    upload, client = imported(csv_of(["early"])), api("moderator")
    body = {"comment": upload.comments.get().pk, "spans": [], "decision": "keep"}
    assert client.post("/api/v1/reviews/", body, format="json").json()["prediction"] is None
    score_batch(version)
    upload.refresh_from_db()
    assert upload.state == "done"
    assert client.post("/api/v1/queue/next/").status_code == 204
