"""What every format is read as: records of named cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from moderation.files import limits


class UnreadableFile(Exception):
    """The message names the cause and says what to do."""


class Record(msgspec.Struct, gc=False):
    # In a JSON array, the item's number. In a workbook, the row's.
    line: int
    cells: dict[str, str]
    problem: str = ""


@dataclass
class Table:
    # JSON has no header, so there the list grows as the records are read.
    columns: list[str]
    records: Iterator[Record]


def check_columns(names: Sequence[str]) -> None:
    if len(names) > limits.COLUMNS:
        raise UnreadableFile(f"The file has more than {limits.COLUMNS:,} columns.")
    if not is_text("".join(names)):
        raise UnreadableFile("The file is binary, or a column’s name is not text.")


def is_text(cell: str) -> bool:
    """No database stores a NUL or half a character."""
    if not cell.isascii():
        try:
            cell.encode()
        except UnicodeError:
            return False
    return "\0" not in cell
