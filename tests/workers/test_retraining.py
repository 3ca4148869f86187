import pytest

from moderation.learning.runs import claim_run, start_run
from moderation.models import ModelVersion, Run
from moderation.reviews.gold import is_held_out
from moderation.reviews.submitting import submit_review
from spans_model import Span
from tests.comments import community_texts, csv_of, imported
from workers.model_store import live_version, read_version
from workers.retraining import Retraining

pytestmark = pytest.mark.django_db(transaction=True)


def retrain(admin):
    start_run("retrain", admin)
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
    monkeypatch.delattr("spans_model.base_encoder.BaseEncoder._download")
    assert read_version(version).config.base.fetch().is_relative_to(tmp_path)
