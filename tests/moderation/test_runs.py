from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.learning import runs
from moderation.learning.gate import Verdict, judge, too_few_reviews
from moderation.learning.registry import live_version_id
from moderation.models import ModelVersion, Run
from spans_model.metrics import SpanQuality

LIVE = SpanQuality(0.75, f1_toxic=0.6, f1_clean=0.78)


@pytest.mark.parametrize(
    ("candidate", "promote"),
    [
        (SpanQuality(0.85, 0.62, 0.9), True),
        (LIVE, False),
        (SpanQuality(0.7, 0.9, 0.65), False),
        pytest.param(SpanQuality(0.82, 0.0, 1.0), False, id="marks nothing"),
        pytest.param(SpanQuality(0.84, 0.1, 1.0), False, id="marks almost nothing"),
        pytest.param(SpanQuality(1.0, None, 1.0), False, id="no toxic review held out"),
    ],
)
def test_gate(candidate, promote):
    assert judge(LIVE, candidate).promote is promote


def test_a_shortage_says_how_many_reviews_are_missing():
    assert "review 60 more" in too_few_reviews(dict.fromkeys(range(30)), dict.fromkeys(range(10)))


def test_one_run_at_a_time(api):
    def start(kind="retrain"):
        return api("admin").post("/api/v1/runs/", {"kind": kind}, format="json")

    assert start("other").status_code == 400
    assert start().json()["state"] == "queued"
    assert start().status_code == 409
    run_id = runs.claim_run()
    assert runs.claim_run() is None
    assert start().status_code == 409
    runs.fail_run(run_id, "Stopped.")
    assert start().status_code == 201


def test_a_run_given_up_for_dead_cannot_publish(person, version):
    runs.start_run("retrain", person("admin"))
    run_id = runs.claim_run()
    Run.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=2))
    runs.start_run("retrain", person("admin"))

    candidate = ModelVersion.objects.create(name="late", recipe={})
    assert not runs.report_progress(run_id, 0.5, "Training.")
    runs.conclude_run(run_id, candidate, version.pk, Verdict(True, "Better."), {})
    assert Run.objects.get(pk=run_id).state == "failed"
    assert live_version_id() == version.pk


def test_a_run_does_not_replace_a_model_made_live_meanwhile(api, person, version):
    runs.start_run("retrain", person("admin"))
    run_id = runs.claim_run()
    chosen, candidate = (ModelVersion.objects.create(name=name, recipe={}) for name in "ab")
    assert api("lead").post(f"/api/v1/models/{chosen.pk}/live/").status_code == 403
    assert api("admin").post(f"/api/v1/models/{chosen.pk}/live/").json()["live"]

    runs.conclude_run(run_id, candidate, version.pk, Verdict(True, "Better."), {})
    assert Run.objects.get(pk=run_id).state == "rejected"
    assert live_version_id() == chosen.pk


@pytest.mark.parametrize("encoder", ["/etc", "../a", "a/b/c", "https://example.org/a", "a b"])
def test_an_encoder_is_a_name_and_never_a_path(api, client, person, encoder):
    body = {"kind": "retrain", "encoder": encoder}
    assert api("admin").post("/api/v1/runs/", body, format="json").status_code == 400
    client.force_login(person("admin"))
    assert "name on Hugging Face, such" in client.post("/models/retrain/", body, follow=True).text
    assert not Run.objects.exists()
