from urllib.parse import urlencode

import pytest
from django.db import connection

from moderation.comments.search import index_more
from moderation.models import Comment, QueueEntry, Review
from moderation.reviews.gold import gold_reviews
from moderation.reviews.submitting import submit_review
from moderation.team.rules import apply_rules
from spans_model import Span
from tests.comments import csv_of, imported, next_text, score_batch, set_policy, waiting

SCORES = {
    "You utter fool": 0.9,
    "utter calm, fool's gold": 0.1,
    "I will 🔪 100%": 0.7,
    "白痴吗": 0.45,
}
FOOL, CALM, KNIFE, CHINESE = SCORES


def found(api, **filters):
    reply = api("moderator").get(f"/api/v1/comments/?{urlencode(filters)}")
    return [comment["text"] for comment in reply.json()["results"]]


@pytest.mark.parametrize("is_indexed", [False, True])
def test_search(api, version, is_indexed):
    waiting(version, SCORES)
    while is_indexed and index_more():
        pass
    expected = {
        "FOOL utter": [FOOL, CALM],
        '"utter fool"': [FOOL],
        "🔪": [KNIFE],
        "白痴": [CHINESE],
        "白痴吗": [CHINESE],
        "🔪🔪": [],
        "%": [KNIFE],
        "fool\" OR (NEAR* '; --": [],
    }
    assert {query: found(api, q=query) for query in expected} == expected


def test_a_deleted_comment_leaves_the_search_index(db):
    imported(csv_of(["secret"]))
    index_more()
    Comment.objects.all().delete()
    query = "SELECT rowid FROM comment_search WHERE comment_search MATCH 'secret'"
    if connection.vendor == "postgresql":
        query = "SELECT id FROM moderation_comment WHERE to_tsvector('simple', text) @@ 'secret'"
    with connection.cursor() as cursor:
        cursor.execute(query)
        assert cursor.fetchall() == []


def test_filters(api, person, version):
    ids = waiting(version, SCORES, {KNIFE: "threat", CALM: None})
    imported("date,user,text\n2020-05-05,early,unscored\n")
    submit_review(person("moderator"), ids[FOOL], [Span(10, 14, "profanity")], "remove")
    submit_review(person("lead"), ids[CALM], [], "keep")
    expected = [
        ({"state": "removed"}, [FOOL]),
        ({"state": "waiting"}, [KNIFE, CHINESE]),
        ({"state": "unscored"}, ["unscored"]),
        ({"kind": "threat"}, [KNIFE]),
        ({"kind": "profanity"}, [FOOL]),
        ({"kind": "insult"}, [CHINESE]),
        ({"moderator": "lead"}, [CALM]),
        ({"moderator": "nobody"}, []),
        ({"corrected": "true"}, [FOOL]),
        ({"corrected": "false"}, [CALM]),
        ({"min_score": 0.5, "max_score": 0.8}, [KNIFE]),
        ({"since": "2020-05-05", "until": "2020-05-05"}, ["unscored"]),
        ({"author": "early"}, ["unscored"]),
    ]
    assert [(filters, found(api, **filters)) for filters, _ in expected] == expected


def test_bulk_actions_spare_reviews_leases_and_newcomers_and_make_no_gold(
    api, client, person, version
):
    ids = waiting(version, SCORES)
    submit_review(person("moderator"), ids[CALM], [], "remove")
    assert next_text(api("moderator")) == FOOL
    imported(csv_of(["arrived since"]))
    client.force_login(person("lead"))
    form = {"comments": list(ids.values()), "all": "on", "action": "keep"}
    assert "Kept 2 comments." in client.post("/comments/bulk/", form, follow=True).text
    assert found(api, state="kept") == [KNIFE, CHINESE]
    assert not gold_reviews().exists()

    reopening = {"comments": list(ids.values()), "action": "reopen"}
    assert api("lead").post("/api/v1/comments/bulk/", reopening).json() == {"changed": 3}


def test_a_rule_is_previewed_off_by_default_audited_and_never_gold(api, version):
    set_policy(random_percent=0)
    calm = {f"calm {number}": 0.01 for number in range(100)}
    ids = waiting(version, {**calm, "marked": 0.01, "rude": 0.9}, dict.fromkeys(calm))
    lead, rule = api("lead"), {"below": 0.05, "audit_percent": 20}
    lead.post(f"/api/v1/comments/{ids['calm 0']}/skip/")
    preview = lead.post("/api/v1/rules/preview/", rule).json()
    assert (preview["covered"], preview["waiting"]) == (99, 102)

    path = f"/api/v1/rules/{lead.post('/api/v1/rules/', rule).json()['id']}/"
    assert not apply_rules()
    lead.patch(path, {"enabled": True})
    assert [apply_rules(), apply_rules()] == [True, False]
    audits = QueueEntry.objects.exclude(audit_of=None)
    assert 5 < audits.count() == 99 - Review.objects.count() < 40
    assert not gold_reviews().exists()

    lead.post("/api/v1/reviews/", {"comment": audits[0].pk, "spans": [], "decision": "remove"})
    record = lead.get(path).json()["record"]
    assert record == {"kept": 99 - audits.count(), "audited": 1, "removed": 1}

    reopened = Review.objects.filter(origin="rule").first().comment_id
    lead.post(f"/api/v1/comments/{reopened}/reopen/")
    assert not apply_rules()
    assert lead.post("/api/v1/rules/", {"below": 0.45}).status_code == 400


def test_audit_samples_do_not_wait_behind_riskier_comments(api, version):
    set_policy(random_percent=0)
    imported(csv_of(["calm", *(f"rude {number}" for number in range(30))]))
    score_batch(version, {"calm": 0.01}, {"calm": None})
    api("lead").post("/api/v1/rules/", {"audit_percent": 100, "enabled": True})
    apply_rules()
    assert "calm" in [next_text(api("moderator"), "?ahead=1") for _ in range(20)]
