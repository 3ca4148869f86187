from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.comments.intake import Incoming, take_in
from moderation.models import QueueEntry, Review, Skip, Source
from moderation.reviews.gold import gold_reviews
from tests.comments import csv_of, imported, next_text, score_batch, set_policy, waiting

SCORES = {"worst": 0.9, "bad": 0.6, "mild": 0.1}


@pytest.fixture
def ids(version):
    set_policy(random_percent=0, second_review_percent=0)
    return waiting(version, SCORES)


def act(client, comment, action, **body):
    return client.post(f"/api/v1/comments/{comment}/{action}/", body)


def review(client, comment, decision="keep", **more):
    body = {"comment": comment, "spans": [], "decision": decision}
    return client.post("/api/v1/reviews/", body | more)


def test_a_skipped_comment_goes_to_others_comes_back_and_is_no_review(api, ids):
    client = api("moderator")
    assert next_text(client) == "worst"
    act(client, ids["worst"], "skip")
    assert next_text(client) == "bad"
    assert next_text(api("lead")) == "worst"
    act(api("lead"), ids["worst"], "skip")
    assert next_text(client, "?ahead=1") == "mild"
    Skip.objects.update(until=timezone.now())
    assert next_text(client, "?ahead=1") == "worst"
    assert not Review.objects.exists()


def test_escalations_then_threats_come_first_for_leads_only(api, client, person, ids, version):
    waiting(version, {"menace": 0.7}, {"menace": "threat"})
    spans = [{"start": 1, "end": 3}]
    for _ in range(2):
        act(api("moderator"), ids["mild"], "escalate", note="A <b> regular", spans=spans)
    assert review(api("other", "moderator"), ids["mild"]).status_code == 409

    alerts = api("lead").get("/api/v1/queue/alerts/").json()
    assert alerts == {"escalations": 1, "threats": 1, "longest_wait_minutes": 0, "overdue": False}
    QueueEntry.objects.filter(pk=ids["mild"]).update(
        escalated_at=timezone.now() - timedelta(hours=1)
    )
    assert "Overdue" not in client.get("/review/alerts/").text
    client.force_login(person("lead"))
    assert "Overdue: 1 escalated, 1 threat" in client.get("/review/alerts/").text

    _, first, second = client.post("/review/hand/").text.split("<article")
    assert "A &lt;b&gt; regular" in first
    assert '"end": 3' in first
    assert "menace" in second
    assert review(api("lead"), ids["mild"]).status_code == 201
    assert api("lead").get("/api/v1/queue/alerts/").json()["escalations"] == 0


def test_waiting_raises_priority_but_never_blocks_fresh_abuse(api, ids, version):
    long_ago = timezone.now() - timedelta(days=30)
    take_in([Incoming("old"), Incoming("older")], [None, None], None, long_ago)
    score_batch(version, {"old": 0.02, "older": 0.01})
    served = [next_text(api("moderator"), "?ahead=1") for _ in range(5)]
    assert served == ["worst", "old", "bad", "older", "mild"]


def test_working_one_upload_or_source_and_opting_out(api, ids, version):
    waiting(version, {"menace": 0.8, "rude": 0.3}, {"menace": "threat"}, source="forum")
    client, source = api("moderator"), Source.objects.get().pk
    assert next_text(client) == "worst"
    assert next_text(client, f"?source={source}") == "menace"
    client.patch("/api/v1/me/", {"avoided_kinds": ["threat"]})
    assert next_text(client, f"?source={source}") == "rude"
    upload = QueueEntry.objects.get(pk=ids["bad"]).upload_key
    assert next_text(client, f"?upload={upload}") == "worst"


@pytest.mark.parametrize("action", ["review", "skip", "escalate"])
def test_undo_hands_the_comment_back(api, ids, action):
    client, comment = api("moderator"), ids["mild"]
    review(client, comment) if action == "review" else act(client, comment, action)
    assert [act(client, comment, "undo").status_code for _ in range(2)] == [204, 204]
    assert client.get(f"/api/v1/comments/{comment}/").json()["state"] == "waiting"
    assert not gold_reviews().exists()
    assert next_text(client) == "mild"
    assert review(client, comment).status_code == 201
    assert gold_reviews().count() == 1


def test_only_a_lead_takes_back_anothers_decision_and_history_keeps_it(api, ids):
    comment = ids["bad"]
    first = review(api("moderator"), comment).json()
    assert act(api("other", "moderator"), comment, "undo").status_code == 409
    assert act(api("lead"), comment, "reopen").status_code == 204
    assert review(api("other"), comment, "remove").json()["supersedes"] == first["id"]
    steps = api("lead").get(f"/api/v1/comments/{comment}/history/").json()["results"]
    said = [s["review"]["decision"] if "review" in s else s["event"]["action"] for s in steps]
    assert said == ["keep", "reopened", "remove"]


def test_a_second_reviewer_can_undo_and_sees_nothing_of_the_first(api, client, person, version):
    set_policy(second_review_percent=100)
    comment, second = waiting(version, {"only": 0.5})["only"], api("second", "moderator")
    review(api("first", "moderator"), comment, "remove")
    assert next_text(second) == "only"
    client.force_login(person("second"))
    for page in ("/comments/", f"/comments/{comment}/"):
        assert "badge remove" not in client.get(page).text
    assert second.get(f"/api/v1/comments/{comment}/history/").json()["results"] == []

    review(second, comment, "keep")
    assert QueueEntry.objects.get().state == "disputed"
    act(second, comment, "undo")
    assert review(second, comment, "remove").json()["checks"]
    assert QueueEntry.objects.get().state == "removed"


def test_identical_texts_are_decided_and_undone_together(api, version):
    upload = imported(csv_of(["same", "same", "same", "Same"]))
    score_batch(version)
    held, mine, *_ = upload.comments.order_by("pk").values_list("pk", flat=True)
    next_text(api("lead"))

    def states():
        return [entry.state for entry in QueueEntry.objects.order_by("pk")]

    review(api("moderator"), mine, copies=True)
    assert states() == ["waiting", "kept", "kept", "waiting"]
    assert [each.comment_id for each in gold_reviews()] == [mine]
    act(api("moderator"), mine, "undo")
    assert states() == ["waiting"] * 4
    assert QueueEntry.objects.get(pk=held).holder_id


def test_a_card_shows_the_authors_record_the_parent_and_an_edit(api, client, person, version):
    rows = "id,parent,user,text\n1,,ann,question\n2,,bo,past\n3,1,bo,before\n3,1,bo,after\n"
    ids = dict(imported(rows, source="forum").comments.values_list("text", "pk"))
    score_batch(version, {"after": 0.9})
    review(api("lead"), ids["past"], "remove")
    client.force_login(person("moderator"))
    card = client.post("/review/hand/").text.split("<article")[1]
    for shown in ("0 kept, 1 removed", "In reply to <bdi>ann", "uestion", "efore"):
        assert shown in card


def test_a_page_gets_its_lapsed_lease_back_unless_someone_took_it(api, client, person, ids):
    client.force_login(person("moderator"))
    held = client.post("/review/hand/").context["held"]
    QueueEntry.objects.update(leased_until=timezone.now())
    assert next_text(api("lead")) == "worst"
    again = client.post("/review/hand/", {"have": held}).context["held"]
    assert again == [ids["bad"], ids["mild"]]


def test_the_empty_page_says_when_no_worker_runs(client, person):
    imported(csv_of(["unscored"]))
    client.force_login(person("moderator"))
    assert "No scoring worker is running" in client.post("/review/hand/").text
