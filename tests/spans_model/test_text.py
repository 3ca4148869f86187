import pytest
from hypothesis import given
from hypothesis import strategies as st

from spans_model.artefact import Artefact
from spans_model.text.language import is_readable
from spans_model.text.rewriting import Rewritten, simplify
from spans_model.text.windows import Windower


@pytest.fixture(scope="module")
def plain():
    config = Artefact.read("fast").config
    return Windower(config.base.fetch(), config.text).plain


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("you 1d10t", "you idiot"),
        ("$hit, sh!t, a$$hole!", "shit, shit, asshole!"),
        ("an i d i o t.", "an idiot."),
        ("what a m o r o n", "what a moron"),
        ("i m b e c i l e", "imbecile"),
        ("s. t. u. p. i. d", "stupid"),
        ("1 d 1 0 t", "idiot"),
        ("іdіоt ЅТUPID", "idiot STUPID"),
        ("ｉｄｉｏｔ 𝐦𝐨𝐫𝐨𝐧", "idiot moron"),
        ("id\u200bi\u2063ot mo\u00adron", "idiot moron"),
        ("total_moron", "total moron"),
        ("stuuuupid foooool", "stupid fool"),
    ],
)
def test_disguises_are_undone(plain, typed, read):
    assert plain(typed).text == read


@pytest.mark.parametrize(
    "text", ["mp3 B2B 1st covid19 h2o", "$700M in the 90s, 1 2 3", "@john: KKK", "Спасибо, друг"]
)
def test_ordinary_spellings_stay(plain, text):
    assert plain(text).text == text


@given(st.text(" .-_aAiotİß10$!іо\u200b𝐦ﬁ😀\r\n") | st.text())
def test_rewriting_keeps_an_ordered_map_to_the_original(plain, text):
    for rewritten in (plain(text), simplify(Rewritten.of(text))):
        assert len(rewritten.origins) == len(rewritten.text)
        assert list(rewritten.origins) == sorted(rewritten.origins)
        assert set(rewritten.origins) <= set(range(len(text)))


@pytest.mark.parametrize(
    ("text", "readable"),
    [
        ("You idiot", True),
        ("lol 😀", True),
        ("+1", True),
        ("The angle is π over two, as in https://example.org/de/das-ist-die-seite", True),
        ("Eres un idiota", False),
        ("Du bist ein Dummkopf", False),
        ("死ね", False),
        ("🖕", False),
        ("Thank you for the long and thoughtful article about trains. Я тебя убью", False),
    ],
)
def test_which_texts_an_english_model_reads(text, readable):
    assert is_readable(text, ["en"]) is readable


def test_a_model_reads_each_of_its_languages():
    assert is_readable("Thank you for the article. Спасибо за статью", ["en", "ru"])
