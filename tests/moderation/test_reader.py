import csv
import gzip
import io
import json
import random

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moderation.files import limits
from moderation.files.mapping import NeedsTextColumn
from moderation.files.reader import open_comments, read_rows
from moderation.files.table import UnreadableFile
from moderation.files.times import TimeReader

TEXTS = ["Crème brûlée, isn’t it “nice”?", "Two lines;\r\nthen\nmore", "It cost €5 — fair."]


def table(rows, delimiter=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


def texts_of(content, text_column=""):
    return [row.problem or row.text for row in opened(content, text=text_column)[1]]


def opened(content, **wanted):
    content = content.encode() if isinstance(content, str) else content
    with open_comments(io.BytesIO(content), wanted) as file:
        return file.mapping(), list(file.rows())


def workbook(*sheets):
    book = openpyxl.Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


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
    rows = read_rows(b'a,text,a,\n1,"x\ny",2,3\n\n4,z,5,6\n')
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
        (gzip.compress(b"text\nhi\n")[:-9], "gzip file is damaged"),
        (b'[{"text": "hi', "JSON is broken"),
        (b"PK\x03\x04 and no more", "workbook is damaged"),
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
    assert str(question.value).endswith(f"{', '.join(columns)}.")
    assert len(texts_of(content, columns[-1])) == 1


RECORDS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]
META = [text.encode().decode("latin-1") for text in TEXTS]
FORMS = {
    "json": json.dumps(RECORDS).encode(),
    "indented": json.dumps({"total": 3, "comments": RECORDS}, indent=2).encode(),
    "utf-16": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "any key": json.dumps({"week_6": RECORDS}).encode("utf-8-sig"),
    "remark": f"// Week 6\n{json.dumps(RECORDS, indent=1)}".encode(),
    "fenced": "\n".join(["```jsonl", *map(json.dumps, RECORDS), "```"]).encode(),
    "facebook": json.dumps(
        {"comments_v2": [{"data": [{"comment": {"comment": t}}]} for t in META]}
    ).encode(),
    "instagram": json.dumps(
        [{"string_map_data": {"Comment": {"value": t}}} for t in META]
    ).encode(),
    "strings": json.dumps(TEXTS).encode(),
    "lines": "\r\n\r\n".join(map(json.dumps, RECORDS)).encode(),
    "pages": f"{json.dumps({'items': RECORDS[:2]})}\n{json.dumps({'items': RECORDS[2:]})}".encode(),
    "run together": "".join(json.dumps(record, indent=1) for record in RECORDS).encode(),
    "xlsx": workbook(
        [["Read me"], ["Nothing here"]],
        [["Week 6"], [], ["Id", "Comment"], [1, TEXTS[0]], [2, TEXTS[1].replace("\r", "_x000D_")]],
        [["Id", "Comment"], [3, TEXTS[2], "under no heading"]],
    ),
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("form", FORMS)
def test_other_formats(form, pack):
    assert texts_of(pack(FORMS[form])) == TEXTS


def test_a_file_over_the_limit_once_unpacked_is_refused(monkeypatch):
    packed = [gzip.compress(b"text\n" + b"a\n" * 50_000), workbook([["text"], *[["a"]] * 3_000])]
    monkeypatch.setattr(limits, "FILE_BYTES", 50_000)
    for content in packed:
        assert len(content) < limits.FILE_BYTES
        with pytest.raises(UnreadableFile, match="over the limit"):
            texts_of(content)


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        (
            "Comment ID,Video ID,authorDisplayName,textDisplay,textOriginal,publishedAt,parentId",
            "textOriginal,Comment ID,authorDisplayName,publishedAt,Video ID,parentId",
        ),
        (
            "id,author,body,score,created_utc,link_id,parent_id",
            "body,id,author,created_utc,link_id,parent_id",
        ),
        ("AuthorID,Author,Date,Content,Attachments,Reactions", "Content,Author,Date"),
        (
            "comment_ID,comment_post_ID,comment_author,comment_date,comment_content,comment_parent",
            "comment_content,comment_ID,comment_author,comment_date,comment_post_ID,comment_parent",
        ),
        (
            "id,thread,author.name,createdAt,message,raw_message,parent",
            "raw_message,id,author.name,createdAt,thread,parent",
        ),
        ("id,ownerUsername,timestamp,text,repliesCount", "text,id,ownerUsername,timestamp"),
        ("id,from.name,created_time,message,comment_count", "message,id,from.name,created_time"),
    ],
    ids=["youtube", "reddit", "discord", "wordpress", "disqus", "instagram", "facebook"],
)
def test_platforms_columns_are_found(header, columns):
    mapping, _ = opened(f"{header}\n{'x,' * header.count(',')}x\n")
    assert list(mapping.values()) == columns.split(",")


def test_a_count_is_not_taken_for_the_text():
    assert texts_of("Comment,Message\n3,hello\n0,bye\n") == ["hello", "bye"]
    with pytest.raises(NeedsTextColumn):
        texts_of("Comments,Caption\n3,hello\n")


def test_nested_replies_become_rows():
    def youtube(name):
        return {"id": name, "snippet": {"textOriginal": name, "textDisplay": "<b>"}}

    def reddit(name, *replies):
        listing = {"kind": "Listing", "data": {"children": replies}} if replies else ""
        return {"kind": "t1", "data": {"id": name, "body": name, "replies": listing}}

    thread = {"id": "a", "snippet": {"topLevelComment": youtube("a")}}
    assert texts_of(
        json.dumps({"items": [thread | {"replies": {"comments": [youtube("b")]}}]})
    ) == [*"ab"]
    listing = {"kind": "Listing", "data": {"children": [reddit("a", reddit("b", reddit("c")))]}}
    assert texts_of(json.dumps([listing])) == [*"abc"]


@pytest.mark.parametrize(
    ("content", "bad_line"),
    [
        (b'id,text\n1,a\n2,"never closed\n3,b\n4,"c"\n', 3),
        (b'id,text\n1,a\n2,"never closed\n3,b\n4,c\n', 3),
        (b'id,text\n1,a\n2,"say "hi" now"\n3,b\n4,c\n', 3),
        (b'{"text": "a"}\n{"text": oops}\n{"text": "b"}\n{"text": "c"}\n', 2),
        (b'{"text": "\\ud83d"}\n{"text": "a"}\n{"text": "b"}\n{"text": "c"}\n', 1),
        (b'[{"text": "a"}, {"id": 1}, {"text": "b"}, {"text": "c"}]', 2),
        (b'[{"text": "a"}, {"text": "b"}, {"text": "c"}, {"text": "cut sho', 4),
        ("id,text\né,a\né,b\n".encode() + b"3,\xff\n" + "é,c\n".encode(), 4),
    ],
)
def test_a_bad_row_is_reported_and_costs_no_other(content, bad_line):
    rows = read_rows(content)
    assert [row.text for row in rows if not row.problem] == [*"abc"]
    assert [row.line for row in rows if row.problem] == [bad_line]


def test_the_encoding_is_told_from_anywhere_in_the_file():
    content = "text\n" + "plain words\n" * 30_000 + f"{TEXTS[0]}\n"
    assert texts_of(content.encode("cp1252"))[-1] == TEXTS[0]


@pytest.mark.parametrize(
    ("times", "first"),
    [
        (["2024-03-01T12:00:00+02:00"], "2024-03-01 10:00"),
        (["1709294400.0"], "2024-03-01 12:00"),
        (["1709294400000"], "2024-03-01 12:00"),
        (["45352.5"], "2024-03-01 12:00"),
        (["Mar 1, 2024 1:00 PM"], "2024-03-01 13:00"),
        (["01/03/2024", "25/03/2024"], "2024-03-01 00:00"),
        (["01/03/2024", "03/25/2024"], "2024-01-03 00:00"),
        (["01.03.2024 08:30"], "2024-03-01 08:30"),
        *[
            ([unsure], None)
            for unsure in ("01/03/2024", "2 days ago", "2024", "1 Mar 2024 9:00 CST")
        ],
    ],
)
def test_a_time_is_read_for_certain_or_not_at_all(times, first):
    reader = TimeReader()
    for time in times:
        reader.note(time)
    found = reader.read(times[0])
    assert (found and f"{found:%F %R}") == first


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("mac-roman", "You’re a naïve fool – “honestly”"),
        ("cp1252", "You’re a naïve fool – “honestly”"),
        ("cp1252", "Café crème, naïve"),
        ("cp1250", "Jesteś głupi, nie mogę tego czytać"),
        ("cp1250", "Ty jsi úplně blbý, přečti si ten článek"),
        ("cp1251", "Ты полный идиот"),
        ("cp1254", "Sen gerçekten aptalsın, değil mi"),
        ("cp1256", "شكرا على المقال"),
        ("cp932", "この記事は本当に面白いと思います。コメントをありがとう"),
        ("gb18030", "谢谢你的文章"),
    ],
)
@pytest.mark.parametrize("count", [2, 20])
def test_what_excel_saves_in_other_countries_and_on_a_mac(encoding, text, count):
    rows = [["id", "text"], *([str(number), text] for number in range(count))]
    assert texts_of(table(rows, ",").encode(encoding)) == [text] * count
