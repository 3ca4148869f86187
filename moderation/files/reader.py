"""A file's comments, for uploads and commands alike."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO

import msgspec

from moderation.files import limits, own_format
from moderation.files.labels import label_column
from moderation.files.mapping import choose_other_columns, choose_text_column
from moderation.files.opening import open_table
from moderation.files.table import Record, Table, UnreadableFile, is_text

SAMPLE_ROWS = 200


class Row(msgspec.Struct, gc=False):
    line: int
    text: str
    # Every other cell.
    columns: dict[str, str]
    problem: str = ""


class CommentFile:
    def __init__(self, table: Table, wanted: Mapping[str, str]) -> None:
        self.columns = table.columns
        first = list(islice(table.records, SAMPLE_ROWS))
        self._records = chain(first, table.records)
        self.sample = [dict(each.cells) for each in first if each.cells and _is_text(each.cells)]
        self.is_own_export = own_format.ID in self.columns
        own = own_format.MAPPING if self.is_own_export else {}
        self._wanted = {field: name for field, name in own.items() if name in self.columns}
        self._wanted |= wanted
        if not (first and self.columns):
            cause = f" Line {first[0].line}: {first[0].problem}" if first else ""
            raise UnreadableFile(f"The file has no comments.{cause}")

    def mapping(self) -> dict[str, str]:
        """The column of each field that has one. Raises `NeedsTextColumn` if in doubt."""
        text = choose_text_column(self.columns, self.sample, self._wanted.get("text", ""))
        others = [name for name in self.columns if name != text]
        return {"text": text, **choose_other_columns(others, self._wanted)}

    def label_column(self) -> str | None:
        return label_column(self.columns, self.sample)

    def rows(self) -> Iterator[Row]:
        """Every row that is not blank. A file can be read once."""
        text_column = self.mapping()["text"]
        try:
            yield from (_row(record, text_column) for record in self._records)
        except UnicodeError as error:
            raise UnreadableFile("The file is cut short in the middle of a character.") from error


def read_rows(content: bytes) -> list[Row]:
    with open_comments(io.BytesIO(content)) as file:
        return list(file.rows())


@contextmanager
def open_comments(stream: IO[bytes], wanted: Mapping[str, str] = {}) -> Iterator[CommentFile]:
    """`wanted` names the column of any field that is not to be guessed."""
    with open_table(stream, wanted.get("text", "")) as table:
        yield CommentFile(table, wanted)


def _row(record: Record, text_column: str) -> Row:
    line, cells, problem = record.line, record.cells, record.problem
    if not _is_text(cells):
        return Row(line, "", {}, "The row has a NUL, or bytes that are not in the file’s encoding.")
    if cells.get(own_format.ESCAPED):
        cells = own_format.unescaped_row(cells)
    text = cells.pop(text_column, None)
    if text is None:
        return Row(line, "", cells, problem or f"The row has nothing for '{text_column}'.")
    if len(text) > limits.COMMENT_CHARACTERS:
        problem = f"The text is over the limit of {limits.COMMENT_CHARACTERS:,} characters."
    return Row(line, text, cells, problem)


def _is_text(cells: dict[str, str]) -> bool:
    return is_text("".join(cells.values()))
