"""Deliver messages, signed as the Standard Webhooks specification says."""

import base64
import hmac
import json
import time
from contextlib import suppress
from datetime import timedelta

import urllib3
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from urllib3.exceptions import HTTPError, NewConnectionError
from urllib3.util import make_headers, parse_url

from moderation.nudges import Work, nudge
from moderation.webhooks.addresses import resolve
from moderation.webhooks.models import Delivery, Webhook

RETRY_SECONDS = (10, 60, 300, 1_800, 7_200, 21_600, 43_200, 86_400)
TIMEOUT_SECONDS = 10
TURN_SECONDS = 2
CLAIM = timedelta(seconds=60)
# After a failure, so that a receiver that is down does not hold up the others.
REST = timedelta(seconds=10)
LOG_KEPT = timedelta(days=30)


def deliver_some() -> bool:
    """A turn for each webhook with messages due. False if there was none."""
    now = timezone.now()
    free = Webhook.objects.filter(enabled=True, busy_until__lte=now)
    due = Delivery.objects.filter(webhook=OuterRef("pk"), due_at__lte=now)
    webhooks = list(free.filter(Exists(due)))
    for webhook in webhooks:
        # Updating nothing means that another worker has it.
        if free.filter(pk=webhook.pk).update(busy_until=timezone.now() + CLAIM):
            rest = timedelta() if _take_turn(webhook) else REST
            Webhook.objects.filter(pk=webhook.pk).update(busy_until=timezone.now() + rest)
    return bool(webhooks)


def send_again(deliveries: QuerySet[Delivery]) -> None:
    Webhook.objects.filter(pk__in=deliveries.values("webhook")).update(busy_until=timezone.now())
    deliveries.update(state=Delivery.State.PENDING, attempts=0, due_at=timezone.now())
    nudge(Work.WEBHOOKS)


def trim_log() -> None:
    old = Delivery.objects.filter(created_at__lt=timezone.now() - LOG_KEPT, due_at=None)
    if ids := list(old.values_list("pk", flat=True)[:5_000]):
        Delivery.objects.filter(pk__in=ids).delete()


def _take_turn(webhook: Webhook) -> bool:
    deadline = time.monotonic() + TURN_SECONDS
    for delivery in webhook.deliveries.filter(due_at__lte=timezone.now()).order_by("due_at")[:200]:
        if not _attempt(webhook, delivery):
            return False
        if time.monotonic() > deadline:
            break
    return True


def _attempt(webhook: Webhook, delivery: Delivery) -> bool:
    try:
        status = _post(webhook, delivery)
        is_delivered, outcome = 200 <= status < 300, f"HTTP {status}"
    except (OSError, HTTPError, ValueError) as error:
        is_delivered, outcome = False, str(error.__cause__ or error)
    state, due_at = Delivery.State.DELIVERED if is_delivered else Delivery.State.FAILED, None
    if not is_delivered and delivery.attempts < len(RETRY_SECONDS):
        state = Delivery.State.PENDING
        due_at = timezone.now() + timedelta(seconds=RETRY_SECONDS[delivery.attempts])
    Delivery.objects.filter(pk=delivery.pk).update(
        state=state,
        due_at=due_at,
        attempts=delivery.attempts + 1,
        outcome=outcome[:200].replace("\0", ""),
    )
    return is_delivered


def _post(webhook: Webhook, delivery: Delivery) -> int:
    url = parse_url(webhook.url)
    host = url.host or ""
    message = {"type": delivery.topic, "timestamp": delivery.created_at.isoformat()}
    body = json.dumps(message | {"data": delivery.data})
    headers = {
        "Host": f"{host}:{url.port}" if url.port else host,
        "Content-Type": "application/json",
        **make_headers(user_agent="Toxmark", basic_auth=url.auth),
        **_signed(webhook.secret, f"msg_{delivery.message_id.hex}", body),
    }

    def post_to(address: str) -> int:
        pool = (
            urllib3.HTTPSConnectionPool(address, url.port or 443, server_hostname=host.strip("[]"))
            if url.scheme == "https"
            else urllib3.HTTPConnectionPool(address, url.port or 80)
        )
        pool.timeout = urllib3.Timeout(TIMEOUT_SECONDS)
        with pool:
            # A redirect is not followed, as it could lead anywhere, and the body is not read.
            reply = pool.urlopen(
                "POST", url.request_uri, body, headers, False, redirect=False, preload_content=False
            )
            reply.close()
        return reply.status

    *others, last = resolve(host)
    for address in others:
        with suppress(NewConnectionError):
            return post_to(address)
    return post_to(last)


def _signed(secret: str, message_id: str, body: str) -> dict[str, str]:
    timestamp = str(int(time.time()))
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{message_id}.{timestamp}.{body}".encode(), "sha256")
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": f"v1,{base64.b64encode(signature).decode()}",
    }
