from io import StringIO
from itertools import product

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from moderation.errors import Conflict
from moderation.learning.registry import make_live
from moderation.learning.runs import claim_run, start_run
from moderation.models import ModelVersion, Run
from moderation.reviews.held_out import is_held_out
from moderation.reviews.submitting import submit_review
from spans_model import Span, Tagger
from spans_model.artefact import Artefact
from spans_model.runtimes.cpu import graph_folder
from spans_model.training import fine_tuning
from tests.comments import community_review, community_texts, csv_of, imported, waiting
from workers.model_store import live_version, prune_versions, read_version, save_version
from workers.retraining import perform_run

pytestmark = pytest.mark.django_db(transaction=True)


def retrain(admin, kind="retrain", **options):
    start_run(kind=kind, started_by=admin, **options)
    perform_run(run_id := claim_run())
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

    run = retrain(person("admin"), encoder="sentence-transformers/all-MiniLM-L6-v2")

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


def test_self_training_never_sees_a_held_out_text(person, monkeypatch):
    unreviewed = [f"You are an idiot, number {n}." for n in range(15)]
    calm = [f"Thank you for part {n} of the story." for n in range(15)]
    scores = dict.fromkeys(unreviewed, 0.9) | dict.fromkeys([*calm, *community_texts()[:110]], 0.1)
    for text, pk in waiting(live_version(), scores).items():
        if text not in unreviewed + calm:
            spans = [Span(**span) for span in community_review(pk, text)["spans"]]
            submit_review(person("moderator"), pk, spans, "keep")
    seen = []

    def noting_texts(train):
        def noted(network, rows, *arguments):
            seen.extend(getattr(row, "text", row) for row in rows)
            train(network, rows, *arguments)

        return noted

    for name in ("train_tagger", "pretrain"):
        monkeypatch.setattr(fine_tuning, name, noting_texts(getattr(fine_tuning, name)))

    run = retrain(person("admin"), "self_train", pretrain=True, seed=7)

    recipe = run.candidate.recipe
    assert (recipe["recipe"], recipe["schedule"]["seed"]) == ("self-train", 7)
    assert recipe["pretrained_on"] == sum(not is_held_out(text) for text in scores)
    assert {text for text in scores if not is_held_out(text)} == set(seen) & set(scores)
    assert 15 < recipe["silver"] <= 30
    assert sum("Round" in line["message"] for line in run.log) == 4
    assert run.losses
    assert run.result["candidate"]["f1_toxic"] > run.result["live"]["f1_toxic"]


def test_pruning_spares_the_live_model_its_rollback_target_and_the_newest():
    first = live_version()
    trained = [save_version(read_version(first), name="new", last_review=1) for _ in range(9)]
    make_live(trained[1])
    make_live(trained[2])

    prune_versions()

    pruned = list(ModelVersion.objects.filter(pruned=True).order_by("pk"))
    assert pruned == [trained[0], trained[3]]
    for version in (first, *trained):
        assert default_storage.exists(f"{version.folder}/model.json") is (version not in pruned)
    with pytest.raises(Conflict, match="pruned"):
        make_live(trained[0])
    assert live_version() == trained[2]


def test_pruning_leaves_a_graph_that_a_kept_version_shares(tmp_path, monkeypatch):
    shipped = read_version(live_version())
    other = Artefact(shipped.config, {name: 2 * each for name, each in shipped.weights.items()})
    for model in (other, *[shipped] * 6):
        save_version(model, name="new", last_review=1)
    monkeypatch.setenv("TOXMARK_CACHE_DIR", str(tmp_path))
    for model in (other, shipped):
        graph_folder(model).mkdir(parents=True)

    prune_versions()

    assert ModelVersion.objects.filter(pruned=True).count() == 2
    assert (graph_folder(other).exists(), graph_folder(shipped).exists()) == (False, True)
