"""Excel workbooks: every sheet that has the comments' columns."""

import warnings
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import SEEK_END
from itertools import islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from moderation.files import limits, own_format
from moderation.files.header import SEARCHED_ROWS, Header, column_names, find_header, width
from moderation.files.mapping import text_columns
from moderation.files.table import Record, Table, UnreadableFile, check_columns

# It warns of styles and extensions that it drops, and only the cells are wanted.
warnings.filterwarnings("ignore", module="openpyxl")


def read_workbook(stream: IO[bytes], text_column: str) -> Table:
    with _reading():
        archive = zipfile.ZipFile(stream)
        _check_size(
            sum(member.file_size for member in archive.infolist()), stream.seek(0, SEEK_END)
        )
        if not any(name.startswith("xl/") for name in archive.namelist()):
            raise UnreadableFile("The file is a zip archive but not XLSX. Upload what it holds.")
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        sheets = [
            (sheet, header)
            for sheet in book.worksheets
            if (header := find_header({"": list(islice(_rows(sheet), SEARCHED_ROWS))}, text_column))
        ]
    if not sheets:
        raise UnreadableFile("The workbook is empty.")
    with_text = [pair for pair in sheets if text_columns(pair[1].cells, text_column)]
    # With no column named like a text, the widest sheet is the one to ask about.
    sheets = with_text or [max(sheets, key=lambda pair: width(pair[1].cells))]
    columns = list(dict.fromkeys(name for _, header in sheets for name in _names(header)))
    check_columns(columns)
    return Table(columns, own_format.rejoined(_records(sheets, columns)))


def _check_size(unpacked: int, packed: int) -> None:
    if unpacked > limits.FILE_BYTES:
        raise UnreadableFile(limits.FILE_TOO_LARGE)
    if unpacked > max(limits.SMALL_WORKBOOK_BYTES, limits.UNPACKING_RATIO * packed):
        raise UnreadableFile(
            f"The workbook unpacks to over {limits.UNPACKING_RATIO} times its size. Save it as CSV."
        )


def _records(sheets: list[tuple[Any, Header]], columns: list[str]) -> Iterator[Record]:
    with _reading():
        for sheet, header in sheets:
            names = _names(header)
            for line, cells in islice(enumerate(_rows(sheet), start=1), header.row + 1, None):
                # Unlike in CSV, a cell past the header is no sign that the row was split wrongly.
                if (filled := width(cells)) > len(names):
                    check_columns(names := names + [""] * (filled - len(names)))
                    names = column_names(names)
                    columns += [name for name in names if name not in columns]
                if filled:
                    cells += [""] * (len(names) - len(cells))
                    yield Record(line, dict(zip(names, cells, strict=False)))


def _names(header: Header) -> list[str]:
    return column_names(header.cells)


def _rows(sheet: Any) -> Iterator[list[str]]:
    # Many programs record a wrong size, and rows past it would be lost.
    sheet.reset_dimensions()
    for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
        # openpyxl makes up every row before one that claims to be the billionth.
        if number > limits.SHEET_ROWS:
            raise UnreadableFile(f"A sheet has over {limits.SHEET_ROWS:,} rows.")
        yield list(map(_as_shown, row))


def _as_shown(value: object) -> str:
    if isinstance(value, str):
        return unescape(value)
    if isinstance(value, bool):
        return str(value).upper()
    return "" if value is None else str(value)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile, zlib.error, EOFError, SyntaxError, LookupError, ValueError, TypeError
    ) as error:  # fmt: skip
        raise UnreadableFile(f"The workbook is damaged: {error}") from error
