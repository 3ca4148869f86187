"""JSON and JSON Lines. Nested objects become dotted columns, and replies become rows."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import IO, Any

import ijson

from moderation.files import limits
from moderation.files.mapping import text_columns
from moderation.files.table import Record, Table, UnreadableFile, check_columns

# Platforms wrap a comment's fields in these. They say nothing, and differ for replies.
WRAPPERS = {"data", "snippet", "topLevelComment", "node", "string_map_data"}
# A list of objects under one of these holds comments.
COMMENT_LISTS = {
    "comments", "comments_v2", "replies", "children", "messages", "items", "data", "response",
    "results", "posts", "edges", "records", "rows",
}  # fmt: skip
# ijson copies the keys that lead to a value for each value, so their length must be bounded.
LONGEST_PATH = 10_000
# Columns are chosen by the first records.
FIRST_RECORDS = 200
# Hand-edited and pasted files have such lines around the data.
_REMARKS = ("//", "```")
_START = re.compile(r'((//|```).*\n)*+\s*(\{\s*["}]|\[\s*[{\[\]"])')

# A record's line, then its value or its problem.
_Item = tuple[int, Any, str]


def is_json(head: str) -> bool:
    return bool(_START.match(head))


def read_json(text: IO[str]) -> Table:
    columns: list[str] = []
    records = _records(_lines(text) if _has_one_a_line(text) else _items(text), columns)
    first = list(islice(records, FIRST_RECORDS))
    return Table(columns, chain(first, records))


def _has_one_a_line(text: IO[str]) -> bool:
    lines = [text.readline(2**20).rstrip() for _ in range(20)]
    if (
        next((line for line in lines if line and not line.startswith(_REMARKS)), "")
        .lstrip()
        .startswith("[")
    ):
        return False
    return sum(line.startswith(('{"', '{ "')) for line in lines) > 1


def _lines(text: IO[str]) -> Iterator[_Item]:
    text.seek(0)
    for number, line in enumerate(iter(partial(text.readline, limits.ROW_CHARACTERS), ""), 1):
        if line.strip() and not line.startswith(_REMARKS):
            try:
                yield number, json.loads(line, strict=False), ""
            except (ValueError, RecursionError) as error:
                yield number, None, f"The line is not valid JSON: {getattr(error, 'msg', error)}."


def _items(text: IO[str]) -> Iterator[_Item]:
    number = 0
    try:
        prefix = _place_of_comments(text)
        for number, item in enumerate(ijson.items(_events(text, prefix), prefix), 1):
            yield number, item, ""
    except (ijson.JSONError, UnicodeError) as error:
        cause = str(error).splitlines()[0]
        yield number + 1, None, f"The JSON is broken here, so nothing after it was read: {cause}"


def _place_of_comments(text: IO[str]) -> str:
    """As an ijson prefix: the array that holds the comments, or "" if the document is one."""
    first_list = None
    for prefix, event, _ in _events(text, None):
        if prefix == "":
            if event == "start_array":
                return "item"
            if event == "end_map":
                break
        elif event == "string" and "." not in prefix and text_columns([prefix], ""):
            return ""
        elif event == "start_map" and prefix.endswith(".item") and ".item." not in prefix:
            if prefix.split(".")[-2] in COMMENT_LISTS:
                return prefix
            first_list = first_list or prefix
    return first_list or ""


def _events(text: IO[str], record: str | None) -> Iterator[tuple[str, str, Any]]:
    """What lies at the prefix `record` is to be held in memory whole."""
    source = _Utf8(text)
    # Large blocks, because a string is scanned from its start again with each.
    tokens = ijson.basic_parse(source, buf_size=2**20, multiple_values=True)
    for prefix, kind, value in ijson.parse(tokens):
        if len(prefix) > LONGEST_PATH:
            raise UnreadableFile("The JSON is nested too deeply, or has keys that are too long.")
        is_edge = prefix == record and kind != "map_key"
        if is_edge or record is None or not prefix.startswith(record):
            source.held = 0
        yield prefix, kind, value


class _Utf8:
    """ijson reads bytes, and only UTF-8."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self.held = text, 0
        start = text.seek(0)
        while text.readline(2**16).startswith(_REMARKS):
            start = text.tell()
        text.seek(start)

    def read(self, size: int) -> bytes:
        self.held += size
        if self.held > limits.RECORD_CHARACTERS:
            raise UnreadableFile(
                f"One record has over {limits.RECORD_CHARACTERS:,} characters. Split it."
            )
        return self._text.read(size).encode()


def _records(items: Iterator[_Item], columns: list[str]) -> Iterator[Record]:
    known: set[str] = set()
    for line, item, problem in items:
        try:
            found = [] if problem else list(_comments(item))
        except RecursionError:
            problem = "The record is nested too deeply."
        if problem:
            yield Record(line, {}, problem)
            continue
        for cells in found:
            if not known.issuperset(cells):
                columns += [name for name in cells if name not in known]
                known.update(cells)
                check_columns(columns)
            yield Record(line, cells)


def _comments(item: Any, depth: int = 0) -> Iterator[dict[str, str]]:
    if depth > limits.NESTING:
        raise RecursionError
    if isinstance(item, list):
        for each in item:
            yield from _comments(each, depth + 1)
        return
    cells: dict[str, str] = {}
    replies: list[Any] = []
    _flatten(item if isinstance(item, dict) else {"text": item}, "", cells, replies)
    # A page of results, or a post with no text of its own, only holds comments.
    if not replies or text_columns(list(cells), ""):
        is_metas = "comment.comment" in cells or "Comment.value" in cells
        yield {name: _mended(cell) for name, cell in cells.items()} if is_metas else cells
    for reply in replies:
        yield from _comments(reply, depth + 1)


def _flatten(item: dict[str, Any], prefix: str, cells: dict[str, str], replies: list[Any]) -> None:
    # An object's own fields go first, so that they win over those of a wrapper inside it.
    for key, value in sorted(item.items(), key=lambda pair: isinstance(pair[1], dict)):
        if isinstance(value, dict):
            _flatten(value, prefix if key in WRAPPERS else f"{prefix}{key}.", cells, replies)
        elif key in COMMENT_LISTS and isinstance(value, list) and _are_comments(value):
            replies += value
        else:
            name, cell = prefix + key, _as_text(value)
            while cells.setdefault(name, cell) != cell:
                name = f"{name} (inner)"


def _mended(cell: str) -> str:
    """Facebook's and Instagram's downloads escape each byte of UTF-8 as if it were a character."""
    try:
        return cell.encode("latin-1").decode()
    except UnicodeError:
        return cell


def _are_comments(values: list[Any]) -> bool:
    return bool(values) and isinstance(values[0], dict)


def _as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list | bool):
        return json.dumps(value, ensure_ascii=False, default=float)
    return "" if value is None else str(value)
