from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spans_model.evaluation import evaluate
from spans_model.metrics import SpanQuality, auc, calibration_error, span_f1, span_quality
from spans_model.spans import (
    Prediction,
    Span,
    from_offsets,
    from_utf16,
    merge,
    to_offsets,
    to_utf16,
)

spans = st.lists(st.builds(lambda at, n: Span(at, at + n), st.integers(0, 40), st.integers(1, 8)))


@given(spans)
def test_merging_keeps_the_characters_and_leaves_gaps(given_spans):
    merged = merge(given_spans)
    assert to_offsets(merged) == to_offsets(given_spans)
    assert all(left.end < right.start for left, right in pairwise(merged))
    assert from_offsets(to_offsets(given_spans)) == merged


@pytest.mark.parametrize(
    ("predicted", "gold", "f1"),
    [
        ([], [], 1),
        ([Span(0, 3)], [], 0),
        ([], [Span(0, 3)], 0),
        ([Span(0, 4)], [Span(2, 8)], 0.4),
        ([Span(0, 2), Span(2, 4)], [Span(0, 4)], 1),
    ],
)
def test_f1_follows_the_task(predicted, gold, f1):
    assert span_f1(predicted, gold) == pytest.approx(f1)


def test_quality_separates_toxic_and_clean_comments():
    assert span_quality([[], [], [], []], [[Span(0, 1)], [], [], []]) == SpanQuality(0.75, 0, 1)


def test_auc_counts_a_tie_as_half():
    assert auc([0.9, 0.5, 0.5, 0.1], [True, True, False, False]) == 0.875
    assert auc([0.9], [True]) is None


def test_unknown_is_never_clean():
    marked, unmarked = Prediction(0.9, (Span(0, 1),)), Prediction(0.1)
    figures = evaluate([marked, marked, unmarked, marked], toxicity=[None, 0.1, 0, 0.2])
    assert figures["clean_highlighted"] == 0.5


def test_calibration_error_weighs_each_band_by_its_size():
    assert calibration_error([0.25] * 4, [True, False, False, False]) == 0
    assert calibration_error([1, 1, 1, 0], [True, False, False, True]) == 0.75


def test_the_f1_interval_is_that_of_a_mean():
    marked = Prediction(0.9, (Span(0, 1),))
    figures = evaluate([marked] * 400, spans=[marked.spans, ()] * 200)
    assert figures["f1_interval"] == pytest.approx([0.451, 0.549], abs=0.01)


@given(st.text("a😀é𝒳"))
def test_offsets_convert_to_utf16_and_back(text):
    for offset in range(len(text) + 1):
        units = len(text[:offset].encode("utf-16-le")) // 2
        assert (to_utf16(text)(offset), from_utf16(text)(units)) == (units, offset)
