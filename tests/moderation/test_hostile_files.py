"""Whatever a file holds, reading it gives rows or a named cause, in bounded memory."""

import gzip
import io
import json
import subprocess
import sys
import zipfile
from contextlib import suppress
from datetime import UTC

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from moderation.comments.filters import CommentFilter
from moderation.files.labels import LABEL_NAMES, BadLabels, read_spans
from moderation.files.reader import read_rows
from moderation.files.table import UnreadableFile, is_text
from moderation.files.times import TimeReader
from moderation.models import Comment


def workbook(**changed):
    """`changed` gives a function of the old content for members whose name has that word."""
    with xlsxwriter.Workbook(original := io.BytesIO(), {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "text"])
        sheet.write_row(1, 0, [1, "You fool"])
    with (
        zipfile.ZipFile(original) as old,
        zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            change = next((f for word, f in changed.items() if word in name), bytes)
            new.writestr(zipfile.ZipInfo(name), change(old.read(name)), zipfile.ZIP_DEFLATED)
    return packed.getvalue()


CSV = 'sep=;\r\nid;text;time\r\n1;"Café, ""you"" fool\nreally";01/02/2024\r\n2;NA;\r\n'
THREAD = {"data": {"children": [{"body": "a", "n": 1.5, "replies": [{"body": "é", "id": [1]}]}]}}
SAMPLES = [
    *(CSV.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
    json.dumps(THREAD).encode(),
    json.dumps([THREAD, "b"], indent=1).encode(),
    b'{"text": "a", "user": {"name": "b"}}\n{"text": "\\ud83d\\ude00"}\n',
    gzip.compress(CSV.encode(), mtime=0),
    workbook(),
]
SYNTAX = [
    *b'" , ; \n [ ] { } : \\ < > / \x00 \xff \\ud83d 1e999 -1 &#0; ="'.split(b" "),
    b"9" * 5000,
]
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 4), st.sampled_from(SYNTAX) | st.binary(max_size=3)),
    min_size=1,
    max_size=4,
)
values = st.recursive(
    st.none() | st.integers(-2, 12) | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["start", "end", "kind", "result", "value", "labels", "text", "data"]),
            inner,
        )
    ),
)


def edited(content, changes):
    for share, removed, inserted in changes:
        at = int(share * len(content))
        content = content[:at] + inserted + content[at + removed :]
    return content


def assert_rows_or_a_cause(content):
    with suppress(UnreadableFile):
        for row in read_rows(content):
            assert is_text("".join([row.text, row.problem, *row.columns, *row.columns.values()]))


@pytest.mark.parametrize("sample", SAMPLES, ids=range(len(SAMPLES)))
@given(changes=edits)
def test_a_damaged_file(sample, changes):
    assert_rows_or_a_cause(edited(sample, changes))


@given(st.sampled_from(["sheet1", "sharedStrings", "workbook", "styles", "Content_Types"]), edits)
def test_a_damaged_part_of_a_workbook(member, changes):
    assert_rows_or_a_cause(workbook(**{member: lambda old: edited(old, changes)}))


@given(values)
def test_any_json(value):
    assert_rows_or_a_cause(json.dumps([{"text": "a"}, value]).encode())


@given(st.sampled_from(LABEL_NAMES), st.lists(values, max_size=3))
def test_any_labels(column, labels):
    with suppress(BadLabels):
        spans = read_spans(column, json.dumps(labels), text := "😀 you fool") or ()
        assert all(0 <= span.start < span.end <= len(text) for span in spans)


@given(st.lists(st.sampled_from([*"0139/-.:+ TZ²", "2024", "May", "PM", "UTC", "9" * 12])))
def test_any_time(parts):
    reader = TimeReader()
    reader.note(written := "".join(parts))
    assert (moment := reader.read(written)) is None or moment.tzinfo == UTC


@pytest.mark.django_db
@given(query=st.lists(st.sampled_from([*"\"'*^:()-+%_\\ a😀", "NEAR", "OR"]) | st.text(max_size=2)))
def test_any_search(query):
    chosen = CommentFilter({"q": "".join(query)}, Comment.objects)
    assert not chosen.is_valid() or list(chosen.qs) == []


def packed(start, filling, mebibytes):
    """Joined gzip members unpack as one."""
    return gzip.compress(start) + gzip.compress(filling * (2**20 // len(filling))) * mebibytes


ENTITIES = b'<!DOCTYPE x [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>'
BOMBS = {
    "over the limit of 1 GB": lambda: packed(b"text\n", b"a\n", 5_000),
    "A line has over": lambda: packed(b"text\n", b"a", 500),
    "One record has over": lambda: packed(b'[{"text": "', b"a", 500),
    "nested too deeply": lambda: packed(b'[{"a":', b'{"a":', 100),
    "more than 1,000 columns": lambda: b"text" + b",a" * 10**6,
    "times its size": lambda: workbook(sharedStrings=lambda old: old + b" " * 2**27),
    "1,048,576 rows": lambda: workbook(sheet1=lambda old: old.replace(b'r="2"', b'r="9999999999"')),
    "damaged": lambda: workbook(sharedStrings=lambda old: old.replace(b"<sst", ENTITIES + b"<sst")),
}
READ_IN_LITTLE_MEMORY = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (400 * 2**20, resource.RLIM_INFINITY))
from moderation.files.reader import read_rows
read_rows(sys.stdin.buffer.read())
"""


@pytest.mark.parametrize("cause", BOMBS)
def test_a_bomb_is_refused_in_little_memory(cause, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # Each of numpy's threads reserves memory.
    command = [sys.executable, "-c", READ_IN_LITTLE_MEMORY]
    reading = subprocess.run(command, input=BOMBS[cause](), capture_output=True, check=False)
    *_, last = reading.stderr.decode().partition("\nmoderation.files.table.UnreadableFile: ")
    assert cause in last, reading.stderr.decode()
