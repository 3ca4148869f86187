from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from moderation.models import Comment, QueueEntry, Upload
from moderation.uploads import importing, receiving
from tests.comments import csv_of, imported, receive, score_batch

pytestmark = pytest.mark.django_db


def post_file(client, content, **fields):
    return client.post("/api/v1/uploads/", {"file": SimpleUploadedFile("a.csv", content), **fields})


def test_an_upload_goes_from_queued_to_done_and_lists_in_file_order(api, version):
    client, texts = api("service"), [f"comment {number}" for number in range(300)]
    imported(csv_of(["from another file"]))
    upload = post_file(client, csv_of(texts)).json()
    path = f"/api/v1/uploads/{upload['id']}/"
    assert upload["state"] == "queued"

    importing.import_next()
    score_batch(version)
    assert {"state": "scoring", "rows": 300, "scored": 199}.items() <= client.get(path).data.items()
    score_batch(version)
    assert {"state": "done", "scored": 300, "problems": []}.items() <= client.get(path).data.items()

    first = client.get(f"/api/v1/comments/?upload={upload['id']}").json()
    second = client.get(first["next"]).json()
    assert [comment["text"] for comment in first["results"] + second["results"]] == texts
    assert second["next"] is None


def test_bad_rows_are_reported_and_cost_no_good_ones():
    upload = imported(
        b"id,text\n1,ok\n2,a,b\n3,\n4," + b"long " * 20_001 + b"\n5,a\0b\n6,fine\n7\n"
    )
    assert [comment.text for comment in upload.comments.order_by("pk")] == ["ok", "fine"]
    assert [problem["line"] for problem in upload.problems] == [3, 4, 5, 6, 8]
    assert (upload.rows, upload.skipped) == (2, 5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"id,text\n", "no comments"),
        (csv_of(["fine"] * 600) + b'x,"open\n', "line 602"),
    ],
    ids=["empty", "header", "quote"],
)
def test_an_unreadable_file_adds_nothing(content, cause):
    upload = imported(content)
    assert upload.state == "failed"
    assert cause in upload.problems[0]["message"]
    assert not Comment.objects.exists()


def test_a_missing_text_column_can_be_chosen_afterwards(api):
    client, upload = api("lead"), imported(b"id,blurb\n1,hello\n")
    path = f"/api/v1/uploads/{upload.pk}/"
    reply = client.get(path).json()
    assert (reply["state"], reply["columns"]) == ("needs_input", ["id", "blurb"])

    assert client.patch(path, {"text_column": "blurb"}, format="json").status_code == 200
    importing.import_next()
    assert Comment.objects.get().text == "hello"
    assert client.patch(path, {"text_column": "id"}, format="json").status_code == 409


def test_empty_and_oversized_files_are_refused_at_once(api, monkeypatch):
    monkeypatch.setattr(receiving, "FILE_BYTES", 10)
    assert "empty" in post_file(api("admin"), b"").json()["file"][0]
    assert post_file(api("admin"), b"text\n" * 3).status_code == 413
    assert not Upload.objects.exists()


def test_an_oversized_request_is_refused_unread(client):
    response = client.post("/api/v1/uploads/", CONTENT_LENGTH=str(2**30))
    assert response.status_code == 413
    assert "100 MB" in response.json()["detail"]


def test_an_interrupted_import_resumes_without_doubling(monkeypatch):
    texts = [f"comment {number}" for number in range(600)]
    upload = receive(csv_of(texts))
    create = QueueEntry.objects.bulk_create

    def die_in_second_chunk(entries):
        if QueueEntry.objects.exists():
            raise SystemExit
        return create(entries)

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(QueueEntry.objects, "bulk_create", die_in_second_chunk)
        importing.import_next()
    assert not importing.import_next()
    Upload.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert importing.import_next()
    assert [comment.text for comment in upload.comments.order_by("pk")] == texts
