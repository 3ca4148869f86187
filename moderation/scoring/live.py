"""Ask the live scorer for scores while a caller waits: one line of JSON each way."""

import json
import socket
from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils.crypto import salted_hmac

from moderation.errors import Unavailable
from moderation.learning.registry import live_version_id

DEADLINE_SECONDS = 30


def scorer_address() -> tuple[socket.AddressFamily, str | tuple[str, int]]:
    """`host:port`, or else the path of a Unix socket."""
    host, _, port = settings.SCORER_ADDRESS.rpartition(":")
    if host and port.isdigit():
        return socket.AF_INET, (host, int(port))
    return socket.AF_UNIX, settings.SCORER_ADDRESS


def scorer_key() -> str:
    """Shows the scorer that a caller belongs to this site."""
    return salted_hmac("toxmark.scorer", "", algorithm="sha256").hexdigest()


def score_now(texts: Sequence[str], deadline: float = DEADLINE_SECONDS) -> dict[str, Any]:
    request = {"key": scorer_key(), "model": live_version_id(), "texts": texts}
    family, address = scorer_address()
    try:
        with socket.socket(family) as connection:
            connection.settimeout(deadline)
            connection.connect(address)
            connection.sendall(json.dumps(request).encode() + b"\n")
            with connection.makefile("rb") as stream:
                reply = json.loads(stream.readline())
    except TimeoutError as error:
        raise Unavailable(f"The scorer did not answer within {deadline} seconds.") from error
    except (OSError, json.JSONDecodeError) as error:
        raise Unavailable("The scorer is not running. Try again shortly.") from error
    if "problem" in reply:
        raise Unavailable(reply["problem"])
    return reply
