"""SQLite's own writers sleep and try again, so a busy import would starve every review.

Here a transaction first waits for a lock on a file, and is woken as soon as that is free.
"""

import fcntl
import threading
from pathlib import Path
from typing import IO

from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    _turn: IO[bytes] | None = None

    def init_connection_state(self) -> None:
        super().init_connection_state()
        # An import needs the room. The web server's threads would each fill it for nothing.
        if threading.current_thread() is threading.main_thread():
            self.connection.execute("PRAGMA cache_size=-12000")

    def _start_transaction_under_autocommit(self) -> None:
        self._turn = Path(f"{self.settings_dict['NAME']}-turn").open("ab")  # noqa: SIM115
        try:
            fcntl.flock(self._turn, fcntl.LOCK_EX)
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
        except BaseException:
            self._end_turn()
            raise

    def commit(self) -> None:
        super().commit()
        self._end_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._end_turn()

    def close(self) -> None:
        super().close()
        self._end_turn()

    def _end_turn(self) -> None:
        if self._turn:
            self._turn.close()
            self._turn = None
