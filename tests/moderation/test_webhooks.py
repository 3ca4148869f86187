from datetime import timedelta
from ipaddress import ip_network

import pytest
import standardwebhooks
from django.utils import timezone

from moderation.models import Delivery, QueueEntry, Webhook
from moderation.queue.alerts import announce_overdue
from moderation.webhooks.addresses import is_allowed
from moderation.webhooks.models import Topic
from moderation.webhooks.sending import RETRY_SECONDS, deliver_some
from tests.comments import imported, score_batch, waiting


@pytest.fixture
def webhook(api, receiver, settings):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]
    body = {"url": f"{receiver.url}/hook?a=1", "topics": Topic.values}
    return api("admin").post("/api/v1/webhooks/", body).json()


def make_due():
    Delivery.objects.exclude(due_at=None).update(due_at=timezone.now())
    Webhook.objects.update(busy_until=timezone.now())


def test_messages_are_signed_in_order_and_without_text(api, receiver, webhook, version):
    comment = imported("id,text\nc7,private words\n", source="forum").comments.get().pk
    score_batch(version)
    api("moderator").post(f"/api/v1/comments/{comment}/escalate/")
    QueueEntry.objects.update(escalated_at=timezone.now() - timedelta(days=1))
    announce_overdue()
    announce_overdue()
    api("lead").post("/api/v1/reviews/", {"comment": comment, "spans": [], "decision": "remove"})
    api("lead").post(f"/api/v1/comments/{comment}/reopen/")
    assert [deliver_some(), deliver_some()] == [True, False]

    verify = standardwebhooks.Webhook(webhook["secret"]).verify
    messages = [verify(body, headers) for headers, body in receiver.requests]
    assert [message["type"].split(".")[1] for message in messages] == [
        *("scored", "escalated", "overdue", "decided", "reopened")
    ]
    assert {"source": "forum", "outside_id": "c7", "decision": "remove"}.items() <= messages[3][
        "data"
    ].items()
    assert "private" not in str(messages)


@pytest.mark.parametrize("status", [500, 302])
def test_a_failure_is_retried_with_backoff_logged_and_can_be_sent_again(
    api, receiver, webhook, version, status
):
    receiver.status = status
    waiting(version, {"text": 0.5})
    for seconds in RETRY_SECONDS:
        assert [deliver_some(), deliver_some()] == [True, False]
        wait = Delivery.objects.get().due_at - timezone.now()
        assert wait.total_seconds() == pytest.approx(seconds, abs=9)
        make_due()
    deliver_some()
    path = f"/api/v1/webhooks/{webhook['id']}/"
    [logged] = api("admin").get(f"{path}deliveries/").json()["results"]
    assert (logged["state"], logged["outcome"]) == ("failed", f"HTTP {status}")

    receiver.status = 204
    api("admin").post(f"{path}retry/")
    deliver_some()
    assert Delivery.objects.get().state == "delivered"
    assert len({headers["webhook-id"] for headers, _ in receiver.requests}) == 1
    assert len(receiver.requests) == len(RETRY_SECONDS) + 2


def test_a_private_address_is_refused_when_added_and_when_sent_to(
    api, receiver, webhook, settings, version
):
    settings.WEBHOOK_NETWORKS = []
    for url in (receiver.url, receiver.url.replace("127.0.0.1", "localhost")):
        assert "private address" in api("admin").post("/api/v1/webhooks/", {"url": url}).text
    waiting(version, {"text": 0.5})
    deliver_some()
    assert "private address" in Delivery.objects.get().outcome
    assert receiver.requests == []


def test_which_addresses_are_private():
    private = "10.0.0.1 100.64.0.1 169.254.0.1 0.0.0.0 224.0.0.1 ::1 fd00::1 ::ffff:10.0.0.1"
    assert not any(map(is_allowed, [*private.split(), "64:ff9b::a00:1", "2002:a00:1::"]))
    assert all(map(is_allowed, ["1.2.3.4", "2a00::1", "64:ff9b::102:304"]))
