import pytest
from hypothesis import given
from hypothesis import strategies as st

from spans_model.artefact import Artefact
from spans_model.windows import Windower, batches_by_length


@pytest.fixture(scope="module")
def windower():
    return Windower(Artefact.read("fast").config.base.fetch(), window_tokens=16)


@given(st.integers(0, 100))
def test_windows_cover_every_token_and_overlap(windower, words):
    windows = windower.split(["cat " * words])
    covered = [w.characters(token) for w in windows for token in range(len(w.ids) - 2)]
    assert set(covered) == {(4 * word, 4 * word + 3) for word in range(words)}
    assert len(covered) - words == 2 * max(len(windows) - 1, 0)
    assert all(len(window.ids) <= 16 for window in windows)


def test_a_typed_special_token_is_text(windower):
    [window] = windower.split(["a [SEP] b"])
    assert window.ids.count(window.ids[-1]) == 1


@given(st.lists(st.integers(1, 50)), st.integers(50, 300))
def test_batches_are_sorted_complete_and_within_budget(lengths, budget):
    batches = list(batches_by_length(lengths, budget))
    order = [index for batch in batches for index in batch]
    assert sorted(order) == list(range(len(lengths)))
    assert [lengths[index] for index in order] == sorted(lengths)
    assert all(len(batch) * lengths[batch[-1]] <= budget for batch in batches)
