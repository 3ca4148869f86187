import csv
import io
import json
from uuid import uuid4

import pytest

from moderation.reviews.gold import split_gold
from moderation.reviews.held_out import is_held_out
from moderation.reviews.submitting import submit_review
from spans_model import Span
from tests.comments import csv_of, imported


@pytest.fixture
def reviewed(person):
    def reviewed(text, spans, decision):
        comment = imported(csv_of([text]).replace(b"someone", uuid4().hex.encode())).comments.get()
        return submit_review(person("moderator"), comment.pk, spans, decision)

    return reviewed


def exported(api):
    response = api("lead").get("/api/v1/exports/semeval/", headers={"Accept": "text/csv"})
    rows = csv.DictReader(io.StringIO(response.getvalue().decode(), newline=""))
    assert rows.fieldnames == ["spans", "text"]
    return [(json.loads(row["spans"]), row["text"]) for row in rows]


def test_gold_is_what_a_person_last_confirmed(reviewed, person):
    reviewed("clean", [], "keep")
    reviewed("spam", [], "remove")
    reviewed("twice", [Span(0, 1)], "remove")
    reviewed("twice", [Span(1, 2)], "keep")
    edited = reviewed("edited", [Span(0, 1)], "remove")
    last = submit_review(person("moderator"), edited.comment_id, [Span(2, 3)], "remove")
    gold = {each.text: each.spans for part in split_gold(last.pk) for each in part}
    assert gold == {"clean": (), "twice": (Span(1, 2),), "edited": (Span(2, 3),)}


def test_a_fifth_is_held_out_with_its_near_copies():
    texts = [f"comment {number}" for number in range(1000)]
    assert 170 < sum(map(is_held_out, texts)) < 230
    assert all(is_held_out(text) == is_held_out(f" {text.upper()}!\n") for text in texts)


def test_export_has_code_point_offsets_and_the_exact_text(api, reviewed):
    reviewed('😀\r\n"no"', [Span(4, 6)], "remove")
    reviewed("fine", [], "keep")
    reviewed("spam", [], "remove")
    assert exported(api) == [([4, 5], '😀\r\n"no"'), ([], "fine")]


@pytest.mark.parametrize("text", ["=fool", "+fool", "-fool", "@fool", "\tfool", " =fool", "'=fool"])
def test_a_formula_is_exported_as_text_with_matching_offsets(api, reviewed, text):
    reviewed(text, [Span(len(text) - 4, len(text))], "remove")
    [(offsets, written)] = exported(api)
    assert written == f"'{text}"
    assert "".join(written[offset] for offset in offsets) == "fool"
