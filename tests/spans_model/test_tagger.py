import os
import subprocess
import sys
from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from spans_model import Prediction, Tagger
from spans_model.spans import to_offsets

TEXTS = [
    "You absolute idiot.",
    "Thank you, that was a helpful and well argued article.",
    "What a stupid plan. " + "The meeting is on Tuesday. " * 8,
]


def marked(tagger, text):
    [prediction] = tagger.predict([text])
    return [text[span.start : span.end] for span in prediction.spans]


@pytest.mark.parametrize("model", ["fast", "accurate"])
def test_marks_the_insult_and_leaves_the_compliment(model):
    insult, compliment, _ = Tagger.load(model).predict(TEXTS)
    assert [(span.start, span.end, span.kind) for span in insult.spans] == [(13, 18, "insult")]
    assert insult.score > 0.8 > 0.2 > compliment.score
    assert compliment.spans == ()


@pytest.mark.parametrize(
    "text",
    [
        "😀😀 what an idiot",
        "👩🏽‍🚀 what an idiot",
        "what an ❤️idiot😀",
        "İİİ what an idiot",
        "cafe\u0301\r\n\r\n  what   an idiot",
        "هذا what an idiot",
        pytest.param("The weather is calm today. " * 740 + "What an idiot.", id="long"),
    ],
)
def test_offsets_count_code_points_of_the_original(tagger, text):
    assert marked(tagger, text) == ["idiot"]


def test_a_span_keeps_its_last_combining_mark(tagger):
    assert marked(tagger, "You are an idiot\u0301!") == ["idiot\u0301"]


@pytest.mark.parametrize(
    "word", ["1d10t", "i d i o t", "I.D.I.O.T", "іdіоt", "id\u200biot", "total_moron", "ｉｄｉｏｔ"]
)
def test_a_disguised_word_is_marked_whole(tagger, word):
    assert marked(tagger, f"He is such an utter {word}, really.")[-1].endswith(word)


@pytest.mark.parametrize("word", ["Scunthorpe", "an oxymoron", "a cocktail", "Dickens", "Essex"])
def test_a_rude_substring_is_left_alone(tagger, word):
    assert marked(tagger, f"We talked about {word} all evening.") == []


def test_an_attack_on_a_group_is_marked_and_a_mention_is_not(tagger):
    assert marked(tagger, "Immigrants are vermin and should be thrown out.")
    assert not marked(tagger, "I am a gay black woman, and my husband is Muslim.")


@pytest.mark.parametrize("text", ["Gracias por tu artículo.", "Спасибо за статью", "😀🖕"])
def test_unreadable_text_is_not_called_clean(tagger, text):
    [prediction] = tagger.predict([text])
    assert not prediction.readable
    assert prediction.score >= 0.45


def test_texts_without_tokens(tagger):
    assert tagger.predict(["", " \r\n", "\u200b"]) == [Prediction(0.0)] * 3
    assert tagger.predict([]) == []


def test_one_string_is_refused(tagger):
    with pytest.raises(TypeError, match="list of texts"):
        tagger.predict("idiot")


PIECES = [
    " idiot ",
    "moron",
    " stupid",
    "\r\n",
    "👩🏽‍🚀",
    "1️⃣",
    "\u0301",
    "\u200d",
    "1d10t",
    " i d i o t",
]
pieces = st.one_of(st.sampled_from(PIECES), st.text())


@given(st.lists(pieces, max_size=8).map("".join))
def test_any_text_gives_ordered_spans_and_ignores_its_neighbours(tagger, text):
    [alone] = tagger.predict([text])
    assert tagger.predict([TEXTS[0], text, TEXTS[2]])[1] == alone
    assert all(0 <= span.start < span.end <= len(text) for span in alone.spans)
    assert all(left.end < right.start for left, right in pairwise(alone.spans))
    boundaries = {0, *(character.end() for character in regex.finditer(r"\X", text))}
    for edge in (edge for span in alone.spans for edge in (span.start, span.end)):
        assert edge in boundaries
        assert not (0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum())


def test_cpu_scoring_loads_no_torch_and_starts_no_telemetry(tagger, tmp_path):
    program = (
        "import sys; from spans_model import Tagger; tagger = Tagger.load(); tagger.predict(['a'])"
        "\nassert 'torch' not in sys.modules or tagger.runtime.description.startswith('cuda')"
    )
    # Telemetry would leave a device id and a session file in these folders.
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "TMPDIR"], str(tmp_path))
    environment = {**os.environ, **folders}
    del environment["ORT_DISABLE_TELEMETRY"]
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
    assert list(tmp_path.iterdir()) == []


def test_suggestions_lie_outside_spans_and_kinds_share_out_the_score(tagger):
    texts = ["What a lazy, clueless and rather silly idiot.", "I will kill you.", TEXTS[1]]
    insult, threat, compliment = tagger.predict(texts)
    assert not to_offsets(insult.spans) & to_offsets(insult.suggestions)
    assert compliment.suggestions == ()
    for prediction, kind in ((insult, "insult"), (threat, "threat")):
        assert max(prediction.kinds, key=prediction.kinds.get) == kind
        assert prediction.kinds[kind] <= prediction.score
