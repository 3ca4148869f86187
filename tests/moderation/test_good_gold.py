import random
from collections import Counter

import pytest

from moderation.dashboard.statistics import statistics
from moderation.learning import unlabelled
from moderation.models import QueueEntry, Review
from moderation.queue.choosing import is_due
from moderation.queue.leasing import lease_next
from moderation.reviews.gold import gold_reviews
from moderation.reviews.held_out import is_held_out
from moderation.reviews.submitting import submit_review
from spans_model import Span
from tests.comments import set_policy, waiting

SCORES = {"old": 0.2, "worst": 0.9, "unsure": 0.55, "doubtful": 0.4, "calm": 0.05}


@pytest.mark.parametrize(
    ("order", "texts"),
    [
        ("risk", ["worst", "unsure", "doubtful", "old", "calm"]),
        ("uncertainty", ["unsure", "doubtful", "old", "worst", "calm"]),
        ("age", list(SCORES)),
    ],
)
def test_queue_orders(person, version, order, texts):
    waiting(version, SCORES)
    set_policy(queue_order=order)
    assert [lease_next(person("moderator"), ahead=True).text for _ in texts] == texts


@pytest.mark.parametrize("percent", [0, 3, 5, 50, 100])
def test_a_share_is_met_exactly(percent):
    assert sum(is_due(number, percent) for number in range(1, 101)) == percent


def test_the_random_sample_favours_no_comment(person, version):
    ids = list(waiting(version, {f"text {n}": n / 100 for n in range(20)}).values())
    for decided in ids[1:17]:
        submit_review(person("lead"), decided, [], "keep")
    set_policy(random_percent=100)
    random.seed(0)
    drawn = Counter()
    for _ in range(120):
        drawn[lease_next(person("moderator")).pk] += 1
        QueueEntry.objects.update(leased_until=None)
    assert set(drawn) == {ids[0], *ids[17:]}
    assert min(drawn.values()) > 15


def test_the_page_hides_a_share_of_highlights_and_the_api_never_does(api, client, person, version):
    ids = waiting(version, SCORES)
    set_policy(unassisted_percent=50, random_percent=0)
    client.force_login(person("moderator"))
    _, first_card, second_card = client.post("/review/hand/").text.split("<article")
    assert "insult" in first_card
    assert "insult" not in second_card
    assert "55%" not in second_card
    submit_review(person("moderator"), ids["worst"], [Span(0, 1)], "keep")
    submit_review(person("moderator"), ids["unsure"], [], "keep")
    assert statistics()["sway"] == {"reviews": 1, "shown": 1, "hidden": 0, "difference": 1}

    for _ in range(2):
        assert api("lead").post("/api/v1/queue/next/?ahead=1").json()["prediction"]["spans"]
    assert not QueueEntry.objects.filter(leased_to__role="lead", unassisted=True).exists()


@pytest.fixture
def first(person, version):
    set_policy(second_review_percent=100)
    comment_id = waiting(version, {"you fool": 0.9})["you fool"]
    return submit_review(person("first", "moderator"), comment_id, [Span(4, 8)], "remove")


def review_again(api, first, spans, decision):
    second = api("second", "moderator")
    assert second.post("/api/v1/queue/next/").json()["review"] is None
    assert second.get(f"/api/v1/comments/{first.comment_id}/").json()["review"] is None
    body = {"comment": first.comment_id, "spans": spans, "decision": decision}
    reply = second.post("/api/v1/reviews/", body, "json").json()
    assert second.post("/api/v1/reviews/", body, "json").json() == reply
    assert second.post("/api/v1/queue/next/").status_code == 204
    return reply


def test_a_second_review_is_blind_by_someone_else_and_leaves_the_first_standing(api, first):
    assert api("first").post("/api/v1/queue/next/").status_code == 204
    uninvited = {"comment": first.comment_id, "spans": [], "decision": "keep"}
    assert api("lead").post("/api/v1/reviews/", uninvited, "json").status_code == 409
    assert review_again(api, first, [{"start": 0, "end": 8}], "remove")["checks"] == first.pk
    assert list(gold_reviews()) == [first]
    assert statistics()["by_day"][-1]["agreement"] == 1


@pytest.mark.parametrize("side", ["first", "second"])
def test_a_dispute_is_not_gold_until_a_lead_settles_it(api, client, person, first, side):
    review_again(api, first, [], "keep")
    assert not gold_reviews().exists()
    assert api("lead").get("/api/v1/disputes/").json()["count"] == 1

    chosen = Review.objects.get(moderator__username=side)
    client.force_login(person("lead"))
    assert "you <mark>fool</mark>" in client.get("/disputes/").text
    for _ in range(2):
        page = client.post(f"/disputes/{first.pk}/{chosen.pk}/", follow=True)
    assert "Nothing to settle" in page.text
    [gold] = gold_reviews()
    assert (gold.moderator.role, gold.spans, gold.supersedes) == ("lead", chosen.spans, first)


def test_a_lead_who_steps_in_ends_a_pending_second_review(person, first):
    assert lease_next(person("second", "moderator"))
    submit_review(person("lead"), first.comment_id, [], "keep", supersedes_id=first.pk)
    assert lease_next(person("second")) is None


def test_an_excluded_moderator_teaches_nothing_but_is_still_exported(api, client, person, first):
    client.force_login(person("admin"))
    client.post(f"/people/{first.moderator_id}/", {"teaches": "false"})
    assert not gold_reviews().exists()
    assert b"you fool" in api("lead").get("/api/v1/exports/semeval/").getvalue()


def test_unlabelled_texts_are_never_held_out_or_gold(version):
    waiting(version, {f"Text {n}": 0.9 if n < 30 else 0.1 for n in range(100)})
    silver = unlabelled.silver_candidates(0.8, 1_000, ["text 1!", "TEXT 2"], random.Random(0))
    toxic = {f"Text {n}" for n in range(30) if n not in (1, 2) and not is_held_out(f"Text {n}")}
    assert toxic < set(silver)
    assert len(silver) == 2 * len(toxic)
    assert not any(map(is_held_out, [*silver, *unlabelled.any_texts(1_000, random.Random(0))]))


def test_the_dashboard_counts_each_comment_once(client, person, version):
    ids = waiting(version, SCORES)
    submit_review(person("moderator"), ids["worst"], [Span(0, 1)], "remove")
    submit_review(person("moderator"), ids["old"], [], "keep")
    submit_review(person("moderator"), ids["old"], [Span(0, 1)], "keep")
    yesterday, today = statistics()["by_day"][-2:]
    assert (today["reviews"], today["unchanged"], today["backlog"]) == (2, 0.5, 3)
    assert yesterday["backlog"] == 0
    assert statistics()["by_version"][0]["f1"] == 0.5
    client.force_login(person("lead"))
    assert "Accepted unchanged <b>50%</b>" in client.get("/dashboard/").text
