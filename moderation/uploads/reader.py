"""Read comments from a CSV or TSV file as people save it. Serves uploads and commands."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

import chardet

from moderation.uploads import limits
from moderation.uploads.header import Header, column_names, find_header, text_columns, width

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1251", "cp1253"]
DELIMITERS = ",;\t|"
HEADER_SEARCH_ROWS = 30
_NOT_TEXT = "The file is binary, or text in an unknown encoding. Save it as CSV in UTF-8."
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip archive or an Excel workbook",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF",
    b'{"': "JSON",
    b"[{": "JSON",
}

# A comment that is too long is reported as one row's problem, not as a broken file.
csv.field_size_limit(limits.FILE_BYTES)


class UnreadableFile(Exception):
    """The message names the cause and says what to do."""


class NeedsTextColumn(UnreadableFile):
    def __init__(self, cause: str, columns: list[str]) -> None:
        super().__init__(f"{cause} The file's columns are: {', '.join(columns)}.")
        self.columns = columns


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    text: str
    columns: dict[str, str]
    problem: str = ""


class CommentFile:
    def __init__(self, content: bytes, text_column: str = "") -> None:
        if len(content) > limits.FILE_BYTES:
            raise UnreadableFile(limits.FILE_TOO_LARGE)
        self._content = content
        self._encoding = _encoding(content)
        self._header = self._find_header(text_column)
        _, cells = next(self._from_header())
        self.columns = column_names(cells)
        self.text_column = self._choose_text_column(text_column)

    def rows(self) -> Iterator[Row]:
        """Every row under the header that is not blank."""
        for line, cells in islice(self._from_header(), 1, None):
            if len(self.columns) == 1:
                # With one column, an unquoted comma can only be part of the text.
                cells = [self._header.delimiter.join(cells)]
            if width(cells):
                columns = dict(zip(self.columns, cells, strict=False))
                text = columns.pop(self.text_column, "")
                yield Row(line, text, columns, self._problem(text, cells))

    def _problem(self, text: str, cells: list[str]) -> str:
        if width(cells) > len(self.columns):
            return (
                f"The row has {width(cells)} cells but the header has {len(self.columns)}. "
                f"A text that contains {self._header.delimiter!r} needs quotes around it."
            )
        if self.text_column not in self.columns[: len(cells)]:
            return f"The row ends before the column '{self.text_column}'."
        if len(text) > limits.COMMENT_CHARACTERS:
            return f"The text is over the limit of {limits.COMMENT_CHARACTERS:,} characters."
        if any("\0" in cell for cell in cells):
            return "The row contains a NUL character, which is not text."
        return ""

    def _from_header(self) -> Iterator[tuple[int, list[str]]]:
        records = self._records(self._header.delimiter, self._header.is_spaced)
        return islice(records, self._header.row, None)

    def _records(self, delimiter: str, is_spaced: bool = False) -> Iterator[tuple[int, list[str]]]:
        """Each record with the line it starts on."""
        text = io.TextIOWrapper(io.BytesIO(self._content), self._encoding, newline="")
        reader = csv.reader(text, delimiter=delimiter, skipinitialspace=is_spaced, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except UnicodeError as error:
            raise UnreadableFile(_NOT_TEXT) from error
        except csv.Error as error:
            raise UnreadableFile(
                f"The row that starts on line {line} has a quote that is not closed, or text "
                'after its closing quote. Put the cell in quotes and double each " inside it.'
            ) from error

    def _find_header(self, wanted: str) -> Header:
        samples: dict[str, list[list[str]]] = {}
        for delimiter in DELIMITERS:
            rows = samples[delimiter] = []
            # Quotes look broken under the wrong delimiter. Under the right one, `rows` reports it.
            with suppress(UnreadableFile):
                for _, cells in islice(self._records(delimiter), HEADER_SEARCH_ROWS):
                    rows.append(cells)
        header = find_header(samples, wanted)
        if header is None:
            next(self._records(DELIMITERS[0]), None)  # Raises if a quote is the cause.
            raise UnreadableFile("The file is empty, or has no header row.")
        if any("\0" in cell for cell in header.cells):
            raise UnreadableFile(_NOT_TEXT)
        if len(header.cells) > limits.COLUMNS:
            raise UnreadableFile(f"The file has more than {limits.COLUMNS:,} columns.")
        return header

    def _choose_text_column(self, wanted: str) -> str:
        found = text_columns(self.columns if wanted else self._header.cells, wanted)
        if len(found) == 1:
            return self.columns[found[0]]
        if found:
            cause = f"The text column could be {' or '.join(self.columns[i] for i in found)}."
        elif wanted:
            cause = f"There is no column '{wanted}' to take the text from."
        else:
            cause = "No text column was found: none is named like 'text' or 'comment'."
        raise NeedsTextColumn(cause, self.columns)


def _encoding(content: bytes) -> str:
    for start, name in _OTHER_FORMATS.items():
        if content.startswith(start):
            raise UnreadableFile(f"The file is {name}. Save it as CSV.")
    encoding = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=ENCODINGS, no_match_encoding=None
    )["encoding"]
    if encoding is None:
        raise UnreadableFile(_NOT_TEXT)
    return encoding
