import pytest
from hypothesis import given
from hypothesis import strategies as st

from spans_model.artefact import Artefact
from spans_model.batching import batches_by_length
from spans_model.config import TextConfig
from spans_model.text.windows import Windower


@pytest.fixture(scope="module")
def split():
    folder, windowers = Artefact.read("fast").config.base.fetch(), {}

    def split(text, **options):
        if (config := TextConfig(**options)) not in windowers:
            windowers[config] = Windower(folder, config)
        return windowers[config].split([windowers[config].plain(text)])

    return split


def units(text, window):
    return [text[slice(*window.characters(unit))] for unit in range(len(window.places) - 2)]


@given(st.integers(0, 100))
def test_windows_cover_every_token_and_overlap(split, words):
    windows = split("cat " * words, window_tokens=16)
    covered = [w.characters(token) for w in windows for token in range(len(w.ids) - 2)]
    assert set(covered) == {(4 * word, 4 * word + 3) for word in range(words)}
    assert len(covered) - words == 2 * max(len(windows) - 1, 0)
    assert all(len(window.ids) <= 16 for window in windows)


def test_a_typed_special_token_is_text(split):
    [window] = split("a [SEP] b")
    assert window.ids.count(window.ids[-1]) == 1


def test_simplified_sentences_point_into_the_original(split):
    text = "İT,  Is--BAD!  \r\nYou fool... Yes?"
    windows = split(text, simplify=True, split_sentences=True)
    assert [w.source.text.strip() for w in windows] == ["i̇t is bad", "you fool", "yes"]
    assert [units(text, w) for w in windows] == [["İT", "Is", "BAD"], ["You", "fool"], ["Yes"]]


def test_a_word_has_one_tag_however_many_tokens(split):
    text = "Unbelievably moronic, friend"
    [window] = split(text, tag_words=True)
    assert len(window.ids) > len(window.places)
    assert units(text, window) == ["Unbelievably", "moronic", ",", "friend"]


@given(st.text(), st.booleans(), st.booleans(), st.booleans())
def test_every_unit_lies_inside_the_original(split, text, simplify, tag_words, undo_disguises):
    options = {"simplify": simplify, "tag_words": tag_words, "undo_disguises": undo_disguises}
    for window in split(text, split_sentences=simplify, window_tokens=16, **options):
        ranges = [window.characters(unit) for unit in range(len(window.places) - 2)]
        assert all(0 <= start <= end <= len(text) for start, end in ranges)


@given(st.lists(st.integers(1, 50)), st.integers(50, 300))
def test_batches_are_sorted_complete_and_within_budget(lengths, budget):
    batches = list(batches_by_length(lengths, budget))
    order = [index for batch in batches for index in batch]
    assert sorted(order) == list(range(len(lengths)))
    assert [lengths[index] for index in order] == sorted(lengths)
    assert all(len(batch) * lengths[batch[-1]] <= budget for batch in batches)
