from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from moderation.comments.search import index_more
from moderation.models import Comment, QueueEntry, Upload
from moderation.uploads import importing, receiving, surveying
from moderation.uploads.removing import remove_more
from tests.comments import csv_of, imported, receive, score_batch

pytestmark = pytest.mark.django_db


def post_file(client, content, **fields):
    return client.post(
        "/api/v1/uploads/", {"file": SimpleUploadedFile("a.csv", content), **fields}, "multipart"
    )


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
        (b"id,text\n1, \n", "Line 2: The text is empty"),
    ],
    ids=["empty", "header", "blank"],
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
    response = client.post("/api/v1/uploads/", CONTENT_LENGTH=str(2**31))
    assert response.status_code == 413
    assert "1 GB" in response.json()["detail"]


def test_an_interrupted_import_resumes_without_doubling(monkeypatch):
    texts = [f"comment {number}" for number in range(2 * surveying.CHUNK_ROWS + 1)]
    upload = receive(csv_of(texts))
    write = importing.write_chunk

    def die_in_second_chunk(*arguments):
        write(*arguments)
        if QueueEntry.objects.count() > surveying.CHUNK_ROWS:
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(importing, "write_chunk", die_in_second_chunk)
        importing.import_next()
    assert not importing.import_next()
    Upload.objects.update(claimed_until=timezone.now() - timedelta(seconds=1))
    assert importing.import_next()
    assert [comment.text for comment in upload.comments.order_by("pk")] == texts


def test_the_report_lists_every_bad_row(api):
    upload = imported("id,text\n1,fine\n" + "2,\n" * 1_500)
    report = api("lead").get(f"/api/v1/uploads/{upload.pk}/report/").getvalue().splitlines()
    assert (len(upload.problems), len(report)) == (1_000, 1_501)
    assert report[-1] == b"1502,The text is empty."


def test_a_preview_waits_and_takes_another_mapping(api):
    upload = imported("user,nick,date,text\nu1,Nick,2024-03-01,hello\n", preview=True)
    assert (upload.state, upload.mapping["author"]) == ("needs_input", "user")
    assert upload.preview[0]["text"] == "hello"
    api("lead").patch(f"/api/v1/uploads/{upload.pk}/", {"author_column": "nick", "time_column": ""})
    importing.import_next()
    assert list(Comment.objects.values_list("author", "time")) == [("Nick", None)]


@pytest.mark.parametrize(
    ("first", "second", "source", "matched", "edited"),
    [
        ("text\nlol\nlol\n", "Week 6\n\nText\r\nlol\r\nlol\r\n", "", 2, 0),
        ("user,text\na,lol\n", "user,text\nb,lol\n", "", 0, 0),
        ("id,text\n1,lol\n2,a\n", "id,text\n1,lol\n2,b\n", "", 0, 0),
        ("id,user,text\n1,a,lol\n", "id,user,text\n1,b,lol\n", "", 0, 0),
        ("id,user,text\n1,a,lol\n", "id,user,text\n1,a,lol\n2,a,lol\n", "", 1, 0),
        ("id,likes,text\nk1x,0,lol\n", "id,likes,text\nk1x,7,lol\n", "", 1, 0),
        ("id,text\n1,lol\n2,a\n", "id,text\n1,lol\n2,b\n3,lol\n3,lol\n", "forum", 2, 1),
    ],
)
def test_what_counts_as_the_same_comment(first, second, source, matched, edited):
    before, again = imported(first, source=source), imported(second, source=source)
    assert (before.matched, again.matched, again.edited) == (0, matched, edited)
    assert QueueEntry.objects.count() == before.rows + again.rows - matched
    assert Comment.objects.exclude(edit_of=None).count() == edited


def test_sources_keep_their_ids_apart():
    imported("id,text\n1,lol\n2,a\n", source="forum")
    other = imported("id,text\n1,lol\n2,b\n", source="shop")
    assert (other.matched, other.edited) == (0, 0)


def test_a_repeated_upload_keeps_reviews_lists_its_rows_and_ends_when_they_are_scored(api, version):
    first = imported(csv_of("ab"))
    review = {"comment": first.comments.first().pk, "spans": [], "decision": "keep"}
    api("lead").post("/api/v1/reviews/", review)
    second = imported(csv_of("ab"))
    assert second.state == "scoring"
    score_batch(version)
    third = imported(csv_of("ab"))
    assert set(Upload.objects.values_list("state", "scored")) == {("done", 2)}
    for upload in (second, third):
        listed = api("lead").get(f"/api/v1/comments/?upload={upload.pk}").json()["results"]
        assert [comment["state"] for comment in listed] == ["kept", "waiting"]


def carry_out_removals():
    while remove_more():
        pass


def test_cancelling_keeps_only_what_was_reviewed(api):
    client, upload = api("lead"), imported(csv_of("abc"))
    review = {"comment": upload.comments.get(text="b").pk, "spans": [], "decision": "keep"}
    client.post("/api/v1/reviews/", review)
    assert api("service").post(f"/api/v1/uploads/{upload.pk}/cancel/").status_code == 403
    client.post(f"/api/v1/uploads/{upload.pk}/cancel/")
    carry_out_removals()
    assert client.get(f"/api/v1/uploads/{upload.pk}/").json()["state"] == "cancelled"
    assert Comment.objects.get().text == "b"
    assert imported(csv_of("abc")).matched == 1


def test_deleting_takes_file_comments_and_reviews_but_not_another_uploads(api, version):
    client, upload = api("lead"), imported("id,text\n1,mine\n2,shared\n", source="forum")
    other = imported("id,text\n2,shared\n", source="forum")
    score_batch(version)
    index_more()
    for comment in upload.comments.all():
        for decision in ("keep", "remove"):
            client.post(
                "/api/v1/reviews/", {"comment": comment.pk, "spans": [], "decision": decision}
            )

    assert client.delete(f"/api/v1/uploads/{upload.pk}/").status_code == 202
    carry_out_removals()
    assert not default_storage.exists(upload.file.name)
    assert list(Upload.objects.all()) == [other]
    [left] = client.get("/api/v1/comments/").json()["results"]
    assert (left["text"], left["upload"], left["state"]) == ("shared", other.pk, "removed")


def test_posting_comments_is_idempotent(api):
    client, one = api("service"), {"id": "7", "text": " lol ", "author": "a"}
    first, retry = (client.post("/api/v1/comments/", one) for _ in range(2))
    assert (first.status_code, retry.status_code, retry.json()) == (201, 200, first.json())
    assert first.json()["text"] == " lol "

    batch = {"comments": [one, one | {"text": "edited"}, {"id": "8", "text": "lol"}]}
    outcomes = [
        [
            each["outcome"]
            for each in client.post("/api/v1/comments/batch/", batch).json()["results"]
        ]
        for _ in range(2)
    ]
    assert outcomes == [["matched", "edited", "added"], ["matched"] * 3]

    bad = client.post("/api/v1/comments/batch/", {"comments": [{"text": "new"}, {"text": ""}]})
    assert bad.json()["detail"].startswith("comments.1.text: ")
    assert Comment.objects.count() == 3


def test_a_file_that_crashes_the_reader_holds_up_no_other(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(importing, "write_chunk", lambda *_: 1 / 0)
        assert imported(csv_of("a")).state == "failed"
    assert imported(csv_of("b")).state == "scoring"


def test_only_a_file_that_is_really_gone_fails_its_upload(monkeypatch, tmp_path):
    upload = receive(csv_of(["Hello"]))
    with monkeypatch.context() as patch, pytest.raises(FileNotFoundError):
        patch.setattr("tempfile.tempdir", str(tmp_path / "unusable"))
        importing.import_next()
    upload.refresh_from_db()
    assert upload.state == Upload.State.IMPORTING

    Upload.objects.update(claimed_until=timezone.now())
    default_storage.delete(upload.file.name)
    importing.import_next()
    upload.refresh_from_db()
    assert upload.state == Upload.State.FAILED
