"""Find a table's header row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from moderation.files.mapping import text_columns

SEARCHED_ROWS = 30


@dataclass(frozen=True)
class Header:
    delimiter: str
    row: int
    cells: list[str]

    @property
    def is_spaced(self) -> bool:
        """Typed as "id, text": a space follows each delimiter and is not part of the cell."""
        indented = [cell.startswith(" ") for cell in self.cells]
        return len(indented) > 1 and not indented[0] and all(indented[1:])


def find_header(samples: Mapping[str, list[list[str]]], wanted: str) -> Header | None:
    """The likeliest header, given a file's first rows as each delimiter would split them."""

    def merit(header: Header) -> tuple[bool, bool, int, int]:
        names = [cell.strip() for cell in header.cells]
        has_text = any(text_columns(names, name) for name in (wanted, ""))
        below = [len(row) for row in samples[header.delimiter][header.row + 1 :] if width(row)]
        # Without this, a title such as "Comments" would pass for a one-column file's header.
        heads_a_table = width(names) > 1 and 2 * below.count(len(names)) > len(below)
        return has_text, heads_a_table, -header.row, len(names)

    headers = (
        Header(delimiter, row, rows[row])
        for delimiter, rows in samples.items()
        for row in _possible_headers(rows)
    )
    return max(headers, key=merit, default=None)


def _possible_headers(rows: Sequence[Sequence[str]]) -> Iterator[int]:
    """Only narrower rows, such as a title, stand between a header and the blank row above it."""
    widest = 0
    for index, row in enumerate(rows):
        row_width = width(row)
        if row_width > widest and any(cell.strip(",;| \t") for cell in row):
            yield index
        is_remark = not row_width or row[0].startswith(("sep=", "# ", "```"))
        widest = 0 if is_remark else max(widest, row_width)


def width(row: Sequence[str]) -> int:
    """How many cells a row has, not counting empty ones at its end."""
    count = len(row)
    while count and not row[count - 1].strip():
        count -= 1
    return count


def column_names(header: Sequence[str]) -> list[str]:
    """A distinct name for each column, so that no cell is lost under a repeated one."""
    names: list[str] = []
    for number, cell in enumerate(header, start=1):
        name = cell.strip() or f"Column {number}"
        while name in names:
            name = f"{name} ({number})"
        names.append(name)
    return names
