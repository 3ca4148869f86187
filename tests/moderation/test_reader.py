import csv
import gzip
import io
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moderation.uploads.reader import CommentFile, NeedsTextColumn, UnreadableFile

TEXTS = ["Crème brûlée, isn’t it “nice”?", "Two lines;\r\nthen\nmore", "It cost €5 — fair."]


def table(rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


def texts_of(content, text_column=""):
    content = content.encode() if isinstance(content, str) else content
    return [row.text for row in CommentFile(content, text_column).rows()]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_encodings_and_delimiters(encoding, delimiter):
    rows = [["Text", "id"], *([text, "7"] for text in TEXTS)]
    assert texts_of(table(rows, delimiter).encode(encoding)) == TEXTS


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\nid;text\n1;hello, you\n",
        'Comments\nid,text\n1,"hello, you"\n',
        '"Week 6, comments",\n,\n ID , Comment \n1,"hello, you"\n,\n',
        'Exported,today\n\nid,text\n1,"hello, you"\n',
        'Comment ID,comment_count,Comment Text\n1,2,"hello, you"\n',
        ',kind,text\n0,comment,"hello, you"\n',
        "text\nhello, you\n",
        "# Exported today\ntext\nhello, you\n",
        '"id", "text"\n1, "hello, you"\n',
        'text\n"hello, you"\n',
        "text;\nhello, you;\n",
        'id,text\r1,"hello, you"\r',
    ],
)
def test_layouts(content):
    assert texts_of(content) == ["hello, you"]


@pytest.mark.parametrize(
    "text", ["a liar\u200b and a fraud", "w\xad\xadw\xad\xadw", "well, comment"]
)
def test_texts_that_could_mislead_detection(text):
    assert texts_of(f"text\n{text}\n") == [text]


def test_cells_stay_as_typed():
    typed = ["NA", "null", "007", " padded ", "=1+1", "sep=;"]
    assert texts_of(table([["text"], *([text] for text in typed)])) == typed


cell = st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1).filter(
    str.strip
)


@given(st.lists(cell, min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_utf8_text_survives(texts, delimiter):
    assert texts_of(table([["id", "text"], *enumerate(texts)], delimiter)) == texts


def test_other_columns_and_lines_are_kept():
    rows = CommentFile(b'a,text,a,\n1,"x\ny",2,3\n\n4,z,5,6\n').rows()
    assert [(row.line, row.columns) for row in rows] == [
        (2, {"a": "1", "a (3)": "2", "Column 4": "3"}),
        (5, {"a": "4", "a (3)": "5", "Column 4": "6"}),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n,,\r\n", "empty"),
        (random.Random(0).randbytes(4000), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(200), "binary"),
        (bytes(100), "binary"),
        (gzip.compress(b"text\nhi\n"), "gzip"),
        (b'{"text": "hi"}\n', "JSON"),
        (b'id,text\n1,fine\n2,"never closed\n3,swallowed\n', "line 3"),
        (b'"text\nhi\n', "line 1"),
    ],
    ids=range(9),
)
def test_unreadable_files_name_the_cause(content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        texts_of(content)


@pytest.mark.parametrize(
    ("content", "wanted", "columns"),
    [
        ("id;kind;blurb\n1;comment;hi\n", "", ["id", "kind", "blurb"]),
        ("Week 6\nid,blurb\n1,hi\n", "", ["id", "blurb"]),
        ("text,comment\na,b\n", "", ["text", "comment"]),
        ("id,text\n1,hi\n", "blurb", ["id", "text"]),
    ],
)
def test_the_text_column_is_asked_for_and_never_guessed(content, wanted, columns):
    with pytest.raises(NeedsTextColumn) as question:
        texts_of(content, wanted)
    assert question.value.columns == columns
    assert len(texts_of(content, columns[-1])) == 1
