"""The whole record of each comment, as CSV, XLSX or JSON Lines. Each can be imported again."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from django.db.models import QuerySet
from msgspec.structs import astuple

from moderation.comments.models import Comment
from moderation.exports.rows import Exported, arrived_columns, chunks
from moderation.files import own_format
from moderation.files.limits import SHEET_ROWS
from moderation.files.own_format import FORMULA

OWN_COLUMNS = [own_format.PREFIX + name for name in Exported.__struct_fields__[2:]]
# In UTF-16 units, of which a character can take two.
CELL_UNITS = 32_767
_FORMULA_STARTS = frozenset("=+-@'") | set(filter(str.isspace, map(chr, range(0x3001))))


def as_json_lines(comments: QuerySet[Comment]) -> Iterator[bytes]:
    header, rows = _table(comments)
    for chunk in rows:
        yield msgspec.json.Encoder().encode_lines(
            dict(zip(header, row, strict=True)) for row in chunk
        )


def as_csv(comments: QuerySet[Comment]) -> Iterator[bytes]:
    header, rows = _table(comments)
    # Without a byte order mark, Excel would garble all but ASCII.
    yield b"\xef\xbb\xbf" + csv_lines([[*header, own_format.ESCAPED]])
    for chunk in rows:
        yield csv_lines(_escaped(_flat(row)) for row in chunk)


def as_workbook(comments: QuerySet[Comment]) -> Iterator[bytes]:
    import xlsxwriter

    header, rows = _table(comments)
    id_column = header.index(own_format.ID)
    with TemporaryDirectory() as folder:
        file = Path(folder, "export.xlsx")
        options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
        with xlsxwriter.Workbook(file, options) as book:
            sheet, number = _new_sheet(book, header), 1
            for cells in (part for c in rows for r in c for part in _parts(_flat(r), id_column)):
                if number == SHEET_ROWS:
                    sheet, number = _new_sheet(book, header), 1
                _write_row(sheet, number, cells)
                number += 1
        with file.open("rb") as stream:
            yield from iter(partial(stream.read, 2**16), b"")


def csv_lines(rows: Iterable[Sequence[Any]]) -> bytes:
    buffer = io.StringIO()
    # Always quoted, lest a spreadsheet that splits on semicolons find a formula after one.
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(rows)
    return buffer.getvalue().encode()


def _table(comments: QuerySet[Comment]) -> tuple[list[str], Iterator[list[list[Any]]]]:
    names = arrived_columns(comments)
    rows = (
        [
            [each.text, *[each.columns.get(name, "") for name in names], *astuple(each)[2:]]
            for each in chunk
        ]
        for chunk in chunks(comments)
    )
    return ["text", *map(own_format.exported_name, names), *OWN_COLUMNS], rows


def _flat(row: list[Any]) -> list[Any]:
    row[-2:] = (msgspec.json.encode(spans).decode() if spans else "[]" for spans in row[-2:])
    return row


def _escaped(row: list[Any]) -> list[Any]:
    unsafe = [
        index
        for index, cell in enumerate(row)
        if type(cell) is str and cell[:1] in _FORMULA_STARTS and FORMULA.match(cell)
    ]
    for index in unsafe:
        row[index] = f"'{row[index]}"
    if 0 in unsafe:
        row[-2:] = (own_format.shifted(spans, 1) for spans in row[-2:])
    row.append("yes" if unsafe else "")
    return row


def _new_sheet(book: Any, header: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.set_column(0, 0, 80)
    sheet.freeze_panes(1, 0)
    _write_row(sheet, 0, header)
    return sheet


def _write_row(sheet: Any, number: int, cells: Sequence[Any]) -> None:
    for column, cell in enumerate(cells):
        if not isinstance(cell, str):
            sheet.write(number, column, cell)
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # The writer would take this for markup of its own.
            sheet.write_rich_string(number, column, cell[:1], cell[1:2], cell[2:])
        elif cell:
            sheet.write_string(number, column, cell)


def _parts(row: list[Any], id_column: int) -> Iterator[list[Any]]:
    """The row, then as many more as its longest cell needs."""
    while True:
        sizes = [_fitting(cell) if isinstance(cell, str) else None for cell in row]
        yield [cell if size is None else cell[:size] for cell, size in zip(row, sizes, strict=True)]
        row = ["" if size is None else cell[size:] for cell, size in zip(row, sizes, strict=True)]
        if not any(row):
            return
        row[id_column] = own_format.CONTINUED


def _fitting(cell: str) -> int:
    is_narrow = len(cell) > CELL_UNITS // 2 and max(cell[:CELL_UNITS]) <= "\uffff"
    return CELL_UNITS if is_narrow else CELL_UNITS // 2
