"""The marks that an export makes for the sake of spreadsheets, and how import undoes them."""

import re
from collections.abc import Iterator

from moderation.files.table import Record

PREFIX = "toxmark_"
ID = "toxmark_id"
SPANS = "toxmark_spans"
# The columns that hold each mapped field.
MAPPING = {
    "text": "text",
    "id": "toxmark_outside_id",
    **{field: PREFIX + field for field in ("author", "time", "thread", "parent")},
}
# In CSV: "yes" if any of the row's cells was given an apostrophe.
ESCAPED = "toxmark_escaped"
# In XLSX, for an id: this row holds the rest of the cells that were too long for the row above.
CONTINUED = "continued"
_ORIGINAL = "toxmark_original_"
_OFFSET = re.compile(r'("(?:start|end)": ?)(\d{1,9})')

# What a spreadsheet would run. A cell that merely looks escaped gets an apostrophe too, so that
# removing one is always right.
FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+\-@])")


def exported_name(column: str) -> str:
    """An uploaded column's name, changed only if it would clash with ours or run as a formula."""
    is_unfit = column == "text" or column.startswith(PREFIX) or FORMULA.match(column)
    return _ORIGINAL + column if is_unfit else column


def original_name(column: str) -> str | None:
    """None for a column that Toxmark added."""
    if column.startswith(_ORIGINAL):
        return column.removeprefix(_ORIGINAL)
    return None if column.startswith(PREFIX) else column


def unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def unescaped_row(cells: dict[str, str]) -> dict[str, str]:
    plain = {name: unescaped(cell) for name, cell in cells.items()}
    if plain.get("text") != cells.get("text") and SPANS in plain:
        plain[SPANS] = shifted(plain[SPANS], -1)
    return plain


def shifted(spans: str, by: int) -> str:
    """A cell's offsets count the text as it is written, apostrophe and all."""
    return _OFFSET.sub(lambda found: f"{found[1]}{int(found[2]) + by}", spans)


def rejoined(records: Iterator[Record]) -> Iterator[Record]:
    held = None
    for record in records:
        if held and record.cells.get(ID) == CONTINUED:
            for name, rest in record.cells.items():
                if name != ID:
                    held.cells[name] = held.cells.get(name, "") + rest
            continue
        if held:
            yield held
        held = record
    if held:
        yield held
