"""Log lines with no comment text and no secret in them."""

import json
import logging
import re
import traceback
from datetime import UTC, datetime
from typing import Any

# Perspective's key, one-time links, and the password in a service's address.
_SECRETS = re.compile(r"(?<=key=)\w+|(?<=/setup/)\S+|(?<=/join/)\S+|(?<=://)[^/@\s]*:[^/\s]*(?=@)")


def without_secrets(record: logging.LogRecord) -> bool:
    record.msg, record.args = _SECRETS.sub("…", record.getMessage()), None
    return True


class Text(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, exception: Any) -> str:
        """Where it happened and its type. Only a fault of the machine gives its message too,
        because any other may quote the data."""
        from django.db import OperationalError

        _, error, trace = exception
        is_safe = isinstance(error, OSError | OperationalError | MemoryError)
        cause = f": {_SECRETS.sub('…', str(error))}" if is_safe else ""
        return f"{''.join(traceback.format_tb(trace))}{type(error).__name__}{cause}"


class Json(Text):
    def format(self, record: logging.LogRecord) -> str:
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(),
            "level": record.levelname,
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
        }
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        return json.dumps(fields)
