"""Score texts for callers who wait. Nothing here reaches the disk or the broker."""

import json
import socket
import socketserver
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db import connections
from django.utils.crypto import constant_time_compare

from moderation.scoring.live import scorer_address, scorer_key
from spans_model import ModelError
from workers.live_model import LiveModel

LONGEST_REQUEST = 8 * 2**20


class LiveScorer(socketserver.ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128

    def __init__(self) -> None:
        self.address_family, address = scorer_address()
        if self.address_family == socket.AF_UNIX:
            Path(str(address)).unlink(missing_ok=True)
        super().__init__(address, _Handler)  # type: ignore[arg-type]
        self._model = LiveModel()
        threading.Thread(target=self._score, args=(None, []), daemon=True).start()

    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        if not constant_time_compare(request["key"], scorer_key()):
            return {"problem": "The scorer and the web server have different secret keys."}
        return self._score(request["model"], request["texts"])

    def _score(self, live_id: int | None, texts: list[str]) -> dict[str, Any]:
        try:
            model = self._model.get(live_id)
        except ModelError as error:
            return {"problem": str(error)}
        finally:
            connections.close_all()
        results = [prediction.as_dict() for prediction in model.tagger.predict(texts)]
        return {"model": model.version_id, "results": results}


class _Handler(socketserver.StreamRequestHandler):
    server: LiveScorer
    timeout = 10

    def handle(self) -> None:
        reply = self.server.answer(json.loads(self.rfile.readline(LONGEST_REQUEST)))
        with suppress(ConnectionError):  # The caller's deadline passed.
            self.wfile.write(json.dumps(reply).encode() + b"\n")
