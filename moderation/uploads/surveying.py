"""Read an upload to its end before writing any of it. Its rows wait in a temporary file."""

import csv
import hashlib
import io
from collections.abc import Callable, Iterator
from typing import IO, Any

import msgspec

from moderation.files.reader import CommentFile
from moderation.files.table import UnreadableFile
from moderation.files.times import TimeReader
from moderation.uploads.items import BadRow, Item, ItemMaker

# A chunk is written in one transaction, which on SQLite holds up every review. Smaller ones
# would write the same index pages over and over.
CHUNK_ROWS = 3_000
CHUNK_CHARACTERS = 1_500_000
LISTED_PROBLEMS = 1_000


class Survey:
    def __init__(self, spool: IO[bytes], report: IO[bytes]) -> None:
        self._spool, self._times = spool, TimeReader()
        self._report = io.TextIOWrapper(report, "utf-8-sig", newline="", write_through=True)
        self._digest = hashlib.sha256()
        self.rows = self.skipped = 0
        self.problems: list[dict[str, Any]] = []

    def read(self, file: CommentFile, maker: ItemMaker, heartbeat: Callable[[], None]) -> None:
        report = csv.writer(self._report)
        report.writerow(["line", "cause"])
        chunk: list[Item] = []
        characters = 0
        for row in file.rows():
            try:
                chunk.append(item := maker.item(row, self.rows))
            except BadRow as cause:
                heartbeat()
                self.skipped += 1
                report.writerow([row.line, cause])
                if len(self.problems) < LISTED_PROBLEMS:
                    self.problems.append({"line": row.line, "message": str(cause)})
                continue
            self.rows += 1
            self._times.note(item.time)
            content = msgspec.msgpack.encode((item.comment.text, sorted(row.columns.values())))
            self._digest.update(content)
            characters += len(content)
            if len(chunk) == CHUNK_ROWS or characters >= CHUNK_CHARACTERS:
                self._store(chunk)
                chunk, characters = [], 0
                heartbeat()
        self._store(chunk)
        if not self.rows:
            first = " Line {line}: {message}".format(**self.problems[0]) if self.problems else ""
            raise UnreadableFile(f"The file has a header but no comments.{first}")

    @property
    def fingerprint(self) -> str:
        return self._digest.hexdigest()

    def chunks(self) -> Iterator[list[Item]]:
        self._spool.seek(0)
        for line in self._spool:
            chunk = msgspec.json.decode(line, type=list[Item])
            for item in chunk:
                item.comment.time = self._times.read(item.time)
            yield chunk

    def _store(self, chunk: list[Item]) -> None:
        if chunk:
            self._spool.write(msgspec.json.encode(chunk) + b"\n")
