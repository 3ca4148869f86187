"""Kombu's filesystem transport, made safe for several processes."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

LONGEST_WAIT_SECONDS = 0.2


class Channel(filesystem.Channel):
    # Fanout alone needs the shared routing files, which Kombu can also read half written.
    supports_fanout = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.data_folder_in = Path(self.transport_options["folder"])
        self.data_folder_in.mkdir(parents=True, exist_ok=True)

    def get_table(self, exchange: str) -> list[Any]:
        return self.state.exchanges[exchange]["table"]

    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # Kombu writes in place, where a worker can take the file before it is complete.
        draft = self.data_folder_in / f"{time.time_ns()}_{uuid.uuid4()}"
        draft.write_text(dumps(payload), encoding="utf-8")
        draft.rename(f"{draft}.{queue}.msg")


class Transport(filesystem.Transport):
    Channel = Channel

    def drain_events(self, connection: Any, timeout: float = 1, **kwargs: Any) -> None:
        # Celery waits here twice, for two seconds each, before it heeds a signal to stop.
        super().drain_events(connection, timeout=min(timeout, LONGEST_WAIT_SECONDS))
