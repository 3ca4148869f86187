"""Queue messages in the transaction of the change that they tell of. None holds any text."""

from collections.abc import Mapping, Sequence
from typing import Any

from moderation.comments.models import Comment
from moderation.nudges import Work, nudge
from moderation.prepared import Prepared
from moderation.webhooks.models import Delivery, Topic, Webhook

_ENABLED = Prepared(Webhook.objects.filter(enabled=True))


def publish(topic: Topic, details_by_comment: Mapping[int, Mapping[str, Any]]) -> None:
    if details_by_comment and (listeners := _listeners(topic)):
        comments = Comment.objects.filter(pk__in=details_by_comment).order_by("pk")
        messages = [
            {"comment": pk, "source": source, "outside_id": outside_id, **details_by_comment[pk]}
            for pk, source, outside_id in comments.values_list("pk", "source__name", "outside_id")
        ]
        _queue(listeners, topic, messages)


def publish_plain(topic: Topic, data: Mapping[str, Any]) -> None:
    _queue(_listeners(topic), topic, [data])


def _listeners(topic: Topic) -> list[int]:
    return [webhook.pk for webhook in _ENABLED.all() if topic in webhook.topics]


def _queue(listeners: Sequence[int], topic: Topic, messages: Sequence[Mapping[str, Any]]) -> None:
    Delivery.objects.bulk_create(
        Delivery(webhook_id=pk, topic=topic, data=data) for pk in listeners for data in messages
    )
    nudge(Work.WEBHOOKS)
