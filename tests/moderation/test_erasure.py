from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings as site_settings
from django.db import connection
from django.utils import timezone

from moderation.comments import search
from moderation.comments.search import index_more
from moderation.erasure.erasing import expire_some
from moderation.models import Comment, Review, Upload
from tests.comments import imported, receive, score_batch

FILE = "id,user,text\n1,ann,xylophagous remark\n2,bo,lol\n3,ann,lol\n1,ann,xylophagous edit\n"


def texts():
    return list(Comment.objects.order_by("pk").values_list("author", "text"))


@pytest.mark.django_db(transaction=True)
def test_an_erased_comment_leaves_no_trace_and_does_not_come_back(api, version):
    upload, _ = (imported(FILE, source="forum") for _ in range(2))
    first = upload.comments.order_by("pk").first().pk
    index_more()
    api("moderator").post(f"/api/v1/comments/{first}/escalate/", {"note": "xylophagous?"})
    api("lead").post("/api/v1/reviews/", {"comment": first, "spans": [], "decision": "keep"})

    assert api("admin").post("/api/v1/erasures/", {"comment": first}).json() == {"erased": 2}
    again = imported(FILE + "4,bo,new\n")
    score_batch(version)
    assert texts() == [("bo", "lol"), ("ann", "lol"), *texts()[2:-1], ("bo", "new")]
    assert again.erased == 2
    assert set(Upload.objects.values_list("state", flat=True)) == {"done"}
    assert "xylophag" not in api("admin").get("/api/v1/audit/").text
    assert "xylophag" not in api("admin").get("/api/v1/uploads/").text

    api("admin").post("/api/v1/erasures/", {"author": "nobody"})
    files = [path for path in Path(site_settings.DATA_DIR).rglob("*") if path.is_file()]
    assert [path for path in files if b"xylophag" in path.read_bytes()] == []


def test_erasing_an_author_spares_others_and_their_later_comments(api):
    imported("user,text\nann,lol\nbo,lol\n")
    assert api("admin").post("/api/v1/erasures/", {"author": "ann"}).json() == {"erased": 1}
    for text, status in (("lol", 409), ("later", 201)):
        reply = api("service").post("/api/v1/comments/", {"author": "ann", "text": text})
        assert reply.status_code == status
    assert texts() == [("bo", "lol"), ("ann", "later")]
    receive("text\nunread\n")
    assert api("admin").post("/api/v1/erasures/", {"author": "bo"}).status_code == 409


def test_retention_is_off_by_default_and_spares_undecided_comments(api, settings):
    upload = imported("text\ndecided\nwaiting\n")
    review = {"comment": upload.comments.get(text="decided").pk, "spans": [], "decision": "keep"}
    api("lead").post("/api/v1/reviews/", review)
    Review.objects.update(created_at=timezone.now() - timedelta(days=31))
    assert not expire_some()
    settings.RETENTION_DAYS = 30
    assert [expire_some(), expire_some()] == [True, False]
    assert texts() == [("", "waiting")]
    assert not Upload.objects.get().file


def test_a_search_index_that_takes_many_steps_to_merge_forgets_too(api, monkeypatch):
    monkeypatch.setattr(search, "MERGED_PAGES", 1)
    others = "".join(f"bo,word{number}a word{number}b\n" for number in range(4_000))
    imported(f"user,text\n{others}ann,xylophagous\n")
    while index_more():
        pass
    api("admin").post("/api/v1/erasures/", {"author": "ann"})
    assert not Comment.objects.filter(search.containing("xylophagous"))
    if connection.vendor == "sqlite":
        blocks = connection.cursor().execute("SELECT block FROM comment_search_data").fetchall()
        assert not [block for (block,) in blocks if b"ylophag" in block]
