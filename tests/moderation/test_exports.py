import csv
import io
import json
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from moderation.comments.intake import Incoming, post_comments, source_named
from moderation.exports import tables
from moderation.models import Comment, Upload
from moderation.reviews.gold import gold_reviews
from moderation.reviews.submitting import submit_review
from moderation.reviews.wholesale import decide_in_bulk
from spans_model import Span, Tagger
from spans_model.artefact import Artefact
from tests.comments import csv_of, imported, score_batch, waiting
from workers.model_store import save_version

pytestmark = pytest.mark.django_db

AWKWARD = [
    "=HYPERLINK(1) fool",
    "'=looks escaped fool",
    " -1 fool",
    "😀👩🏽‍🚀\r\n\x07_x0041_ fool",
    "<r>rich</r> fool <r></r>",
    "😀" * 20_000 + "x" * 40_000 + " fool",
    "007 fool",
]


def export(api, name, query=""):
    response = api("lead").get(f"/api/v1/exports/{name}/{query}")
    assert response.status_code == 200
    return response.getvalue()


def everything():
    return list(
        Comment.objects.order_by("pk").values_list(
            *(
                "text",
                "columns",
                "source__name",
                "outside_id",
                "author",
                "time",
                "thread",
                "parent",
            ),
            *(f"entry__review__{name}" for name in ("spans", "decision", "reason")),
        )
    )


def gold():
    return sorted(gold_reviews().values_list("comment__text", "spans"), key=lambda pair: pair[0])


def start_afresh():
    Comment.objects.all().delete()
    Upload.objects.all().delete()


@pytest.fixture
def reviewed(person, version):
    header = ["Id", "User", "Date", "Video ID", "Parent", "=note", "toxmark_state", "Body"]
    rows = [
        [f"-{number}", "@you", "2024-03-01 10:00", "v", "p", "+1", "x", text]
        for number, text in enumerate([*AWKWARD, "spam", "undecided"])
    ]
    csv.writer(buffer := io.StringIO()).writerows([header, *rows])
    *comments, spam, _ = imported(buffer.getvalue(), source="forum").comments.order_by("pk")
    score_batch(version)
    for comment in comments:
        start = comment.text.index("fool")
        spans = [Span(start, start + 4, "insult")]
        submit_review(person("moderator"), comment.pk, spans, "remove", "=rude")
    decide_in_bulk(person("lead"), [spam.pk], "keep", "")


@pytest.mark.parametrize("name", ["csv", "xlsx", "jsonl"])
def test_our_export_imports_to_the_same_data(api, reviewed, name, monkeypatch):
    monkeypatch.setattr(tables, "SHEET_ROWS", 7)
    content, before, gold_before = export(api, name), everything(), gold()
    assert imported(content).matched == len(before)
    start_afresh()
    assert imported(content).problems == []
    assert (everything(), gold()) == (before, gold_before)


texts = st.text(
    st.characters(codec="utf-8", exclude_characters="\0") | st.sampled_from("='\r\n\"")
).filter(str.strip)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=4), st.sampled_from(["csv", "xlsx"]))
def test_any_cells_survive_export_and_import(api, rows, name):
    start_afresh()
    post_comments(source_named("forum"), [Incoming(text, {"cell": cell}) for text, cell in rows])
    content, before = export(api, name), everything()
    assert imported(content).matched == len(rows)
    start_afresh()
    imported(content)
    assert everything() == before


def test_no_cell_runs_as_a_formula_and_offsets_match_the_text_as_written(api, reviewed):
    header, *rows = csv.reader(io.StringIO(export(api, "csv").decode("utf-8-sig"), newline=""))
    assert not any(cell.lstrip()[:1] in tuple("=+-@") for row in [header, *rows] for cell in row)
    for row in rows[: len(AWKWARD)]:
        [span] = json.loads(row[header.index("toxmark_spans")])
        assert row[0][span["start"] : span["end"]] == "fool"

    sheet = openpyxl.load_workbook(io.BytesIO(export(api, "xlsx"))).active
    cells = [cell for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" for cell in cells)
    assert max(len(str(cell.value).encode("utf-16-le")) // 2 for cell in cells) <= 32_767


@pytest.mark.parametrize("name", ["semeval", "doccano", "label-studio"])
def test_gold_goes_out_and_comes_in(api, reviewed, name):
    def offsets():
        return [(text, [(s["start"], s["end"]) for s in spans]) for text, spans in gold()]

    content, before = export(api, name), offsets()
    start_afresh()
    assert imported(content).has_labels
    assert not gold()
    start_afresh()
    assert imported(content, gold=True).reviews == len(AWKWARD)
    assert offsets() == before


def task(text, *values, **annotation):
    results = [{"type": "labels", "value": value} for value in values]
    return {"data": {"text": text}, "annotations": [{"result": results, **annotation}]}


@pytest.mark.parametrize(
    ("record", "spans"),
    [
        ({"text": "😀 you fool ok", "label": [[6, 10, "Insult"]]}, [(6, 10, "insult")]),
        ({"text": "😀 you fool ok", "label": [[7, 11, "rude"]]}, [(6, 10, None)]),
        ({"text": "fool", "entities": [{"start_offset": 0, "end_offset": 4}]}, [(0, 4, None)]),
        ({"text": "fine", "label": []}, []),
        (task("😀😀 fool", {"start": 5, "end": 9, "text": "fool", "labels": []}), [(3, 7, None)]),
        (task("fine"), []),
        (task("skipped", was_cancelled=True), None),
        ({"data": {"text": "unlabelled"}, "annotations": []}, None),
    ],
)
def test_other_tools_labels(record, spans):
    assert imported(json.dumps([record]), gold=True).rows == 1
    found = [
        [tuple(s[key] for key in ("start", "end", "kind")) for s in each] for _, each in gold()
    ]
    assert found == ([] if spans is None else [spans])


def test_bad_labels_are_reported_and_a_file_never_replaces_a_review(person):
    content = 'spans,text\n"[0, 1]",ab\n[9],outside\nnonsense,garbled\n[0],mine\n'
    mine = imported(content).comments.get(text="mine")
    submit_review(person("moderator"), mine.pk, [], "keep")
    start_of_problems = [(3, "A span lies outside"), (4, "The labels are not")]
    problems = imported(content, gold=True).problems
    assert [(p["line"], p["message"][:19].strip()) for p in problems] == start_of_problems
    assert ("mine", []) in gold()
    assert imported(csv_of(["no labels"]), gold=True).state == "failed"


def test_exports_take_the_lists_filters_and_masking_hides_the_spans(api, version):
    waiting(version, {"X rated": 0.9, "mild": 0.1})
    imported(csv_of(["unscored"]))
    [line] = export(api, "jsonl", "?min_score=0.5").splitlines()
    assert {"text": "X rated", "author": "someone"}.items() <= json.loads(line).items()
    rows = csv.DictReader(io.StringIO(export(api, "masked").decode("utf-8-sig")))
    assert [row["text"] for row in rows] == ["█ rated", "█ild"]
    assert json.loads(export(api, "label-studio", "?q=nothing")) == []
    assert api("lead").get("/api/v1/exports/csv/?state=odd").status_code == 400


def test_a_downloaded_model_loads(api, tagger, tmp_path):
    version = save_version(Artefact.read("fast"), name="fast")
    content = api("admin").get(f"/api/v1/models/{version.pk}/download/").getvalue()
    zipfile.ZipFile(io.BytesIO(content)).extractall(tmp_path)
    downloaded = Tagger.load(tmp_path / f"toxmark-model-{version.pk}")
    assert downloaded.predict(["You idiot."]) == tagger.predict(["You idiot."])
