"""CSV and its kin. A broken quote costs one line, not the rest of the file."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import IO

from moderation.files import limits
from moderation.files.header import SEARCHED_ROWS, Header, column_names, find_header, width
from moderation.files.table import Record, Table, UnreadableFile, check_columns

DELIMITERS = ",;\t|"
BROKEN_QUOTE = (
    "A quote is not closed, or text follows a closing quote. "
    'Put the cell in quotes and double each " inside it.'
)

# A comment that is too long is reported as one row's problem, not as a broken file.
csv.field_size_limit(limits.ROW_CHARACTERS)


# A line's number and its cells, or None where the quotes are broken.
_Split = tuple[int, list[str] | None]


def read_delimited(text: IO[str], text_column: str) -> Table:
    samples = {each: list(islice(_split(text, each), SEARCHED_ROWS)) for each in DELIMITERS}
    rows = {each: [cells or [] for _, cells in sample] for each, sample in samples.items()}
    header = find_header(rows, text_column)
    if header is None:
        raise UnreadableFile("The file is empty, or has no header row.")
    check_columns(header.cells)

    splits = islice(_split(text, header.delimiter, header.is_spaced), header.row, None)
    line, cells = next(splits)
    if cells is None or (line == 2 and samples[header.delimiter][0][1] is None):
        raise UnreadableFile(f"The header on line 1 cannot be read. {BROKEN_QUOTE}")
    columns = column_names(cells)
    return Table(columns, _records(splits, columns, header))


def _records(splits: Iterator[_Split], columns: list[str], header: Header) -> Iterator[Record]:
    for line, cells in splits:
        if cells is None:
            yield Record(line, {}, BROKEN_QUOTE)
            continue
        if len(columns) == 1:
            # With one column, an unquoted comma can only be part of the text.
            cells = [header.delimiter.join(cells)]
        if (filled := width(cells)) > len(columns):
            problem = (
                f"The row has {filled} cells but the header has {len(columns)}. "
                f"A text that contains {header.delimiter!r} needs quotes around it."
            )
            yield Record(line, {}, problem)
        elif filled:
            yield Record(line, dict(zip(columns, cells, strict=False)))


def _split(text: IO[str], delimiter: str, is_spaced: bool = False) -> Iterator[_Split]:
    """Each row with the line it starts on. After a broken quote, reading goes on a line later."""
    text.seek(0)
    lines = _Lines(text)
    line = 1
    while True:
        try:
            for cells in csv.reader(
                lines, delimiter=delimiter, skipinitialspace=is_spaced, strict=True
            ):
                yield line, cells
                line += lines.end_row()
            return
        except csv.Error:
            first = lines.give_back_all_but_first()
            # Programs write tab-separated files with no quoting at all.
            is_literal = delimiter == "\t" and "\t" in first and first.count('"') % 2 == 0
            yield line, first.rstrip("\r\n").split("\t") if is_literal else None
            line += 1


class _Lines:
    """A file's lines, with those of the current row kept so that they can be read again."""

    def __init__(self, text: IO[str]) -> None:
        self._text = text
        self._row: list[str] = []
        self._row_characters = 0
        self._again: deque[str] = deque()
        self._read_again = 0

    def __iter__(self) -> Iterator[str]:
        again, read = self._again, self._text.readline
        while line := again.popleft() if again else read(limits.ROW_CHARACTERS):
            self._row.append(line)
            self._row_characters += len(line)
            if self._row_characters >= limits.ROW_CHARACTERS:
                if len(line) == limits.ROW_CHARACTERS:
                    raise UnreadableFile(f"A line has over {len(line):,} characters.")
                raise csv.Error
            yield line

    def end_row(self) -> int:
        count, self._row, self._row_characters = len(self._row), [], 0
        return count

    def give_back_all_but_first(self) -> str:
        first, *rest = self._row
        self._again.extendleft(reversed(rest))
        # Lines that each reopen the quote would otherwise take quadratic time.
        self._read_again += self._row_characters
        if self._read_again > limits.FILE_BYTES // 4:
            raise UnreadableFile(f"Too many rows have broken quotes. {BROKEN_QUOTE}")
        self.end_row()
        return first
