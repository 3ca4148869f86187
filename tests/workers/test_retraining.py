from io import StringIO
from itertools import product

import pytest
from django.core.management import call_command

from moderation.learning.runs import claim_run, start_run
from moderation.models import ModelVersion, Run
from moderation.reviews.gold import is_held_out
from moderation.reviews.submitting import submit_review
from spans_model import Span, Tagger
from tests.comments import community_texts, csv_of, imported
from workers.model_store import live_version, read_version
from workers.retraining import Retraining

pytestmark = pytest.mark.django_db(transaction=True)


def retrain(admin, encoder=""):
    start_run("retrain", admin, encoder)
    Retraining(run_id := claim_run()).perform()
    return Run.objects.get(pk=run_id)


def test_too_few_reviews_fail_with_the_number_needed(person):
    run = retrain(person("admin"))
    assert run.state == "failed"
    assert "review 100 more" in run.message


def test_a_model_taught_nonsense_is_rejected(person):
    texts = [f"{text} Idiot!" for text in community_texts()[:110]]
    for comment in imported(csv_of(texts)).comments.all():
        insult = Span(len(comment.text) - 6, len(comment.text) - 1)
        span = insult if is_held_out(comment.text) else Span(0, 12)
        submit_review(person("moderator"), comment.pk, [span], "remove")
    first = live_version()

    run = retrain(person("admin"))

    assert run.state == "rejected"
    assert run.result["held_out"] == sum(map(is_held_out, texts)) == 110 - run.result["trained_on"]
    assert run.candidate.parent == first == ModelVersion.objects.get(live=True)


def test_a_version_opens_from_storage_alone(tmp_path, monkeypatch):
    version = live_version()
    monkeypatch.setenv("TOXMARK_CACHE_DIR", str(tmp_path))
    monkeypatch.delattr("spans_model.base_encoder._download")
    assert read_version(version).config.base.fetch().is_relative_to(tmp_path)


def test_another_encoder_learns_the_reviews_and_their_language(person):
    openings = ("Creo que", "Mi tía dice que", "Todos saben que", "Dicen que", "Parece que")
    people = ("el alcalde", "tu vecino", "el autor", "su hermano", "el árbitro", "mi jefe")
    words = {"cabrón": True, "gilipollas": True, "profesor": False, "amigo": False}
    texts = {f"{a} {b} es un {word}": word for a, b, word in product(openings, people, words)}
    for comment in imported(csv_of(texts)).comments.all():
        word, end = texts[comment.text], len(comment.text)
        spans = [Span(end - len(word), end)] if words[word] else []
        submit_review(person("moderator"), comment.pk, spans, "keep")

    run = retrain(person("admin"), "sentence-transformers/all-MiniLM-L6-v2")

    assert run.state == "promoted", run.message
    assert (run.candidate.parent, run.candidate.languages) == (None, ["es"])
    spanish, english = Tagger(read_version(live_version())).predict(
        ["Yo creo que este señor es un cabrón", "That is a very good point."]
    )
    assert (spanish.readable, english.readable) == (True, False)
    assert [(span.start, span.end) for span in spanish.spans] == [(29, 35)]


def test_a_registered_model_goes_live_only_when_asked():
    first = live_version()
    call_command("register", "accurate", stdout=StringIO())
    assert live_version() == first
    call_command("register", "fast", "--live", stdout=StringIO())
    assert live_version().pk == ModelVersion.objects.latest("pk").pk != first.pk
    assert live_version().base_folder == first.base_folder
