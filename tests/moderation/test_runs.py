from datetime import timedelta

import pytest
from django.utils import timezone

from moderation.learning import runs
from moderation.learning.gate import Verdict
from moderation.learning.registry import live_version_id
from moderation.models import ModelVersion, Policy, Run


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
    runs.start_run(kind="retrain", started_by=person("admin"))
    run_id = runs.claim_run()
    Run.objects.update(heartbeat_at=timezone.now() - timedelta(minutes=2))
    runs.start_run(kind="retrain", started_by=person("admin"))

    candidate = ModelVersion.objects.create(name="late", recipe={})
    assert not runs.report_progress(run_id, progress=0.5)
    runs.conclude_run(run_id, candidate, version.pk, Verdict(True, "Better."), {})
    assert Run.objects.get(pk=run_id).state == "failed"
    assert live_version_id() == version.pk


def test_a_run_does_not_replace_a_model_made_live_meanwhile(api, person, version):
    runs.start_run(kind="retrain", started_by=person("admin"))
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


def passed_run(rival):
    runs.start_run(kind="retrain")
    run_id = runs.claim_run()
    candidate = ModelVersion.objects.create(name="new", recipe={})
    runs.conclude_run(run_id, candidate, rival.pk, Verdict(True, "Better."), {})
    return Run.objects.get(pk=run_id)


def test_a_cancelled_run_cannot_publish_and_frees_the_slot(api, version):
    run = runs.start_run(kind="retrain")
    runs.claim_run()
    assert api("admin").post(f"/api/v1/runs/{run.pk}/cancel/").json()["state"] == "cancelled"
    assert api("admin").post(f"/api/v1/runs/{run.pk}/cancel/").status_code == 409
    assert not runs.report_progress(run.pk, progress=0.5)
    assert passed_run(version).state == "promoted"


def test_rollback_goes_back_once_and_pauses_promotion(api, version):
    promoted = passed_run(version).candidate
    assert api("admin").post(f"/api/v1/models/{promoted.pk}/rollback/").json()["id"] == version.pk
    assert api("admin").post(f"/api/v1/models/{promoted.pk}/rollback/").status_code == 409
    assert api("admin").post(f"/api/v1/models/{version.pk}/rollback/").status_code == 409

    assert passed_run(version).state == "awaiting_approval"
    assert live_version_id() == version.pk


def test_an_admin_approves_or_turns_down_a_waiting_model(api, version):
    assert (
        api("admin").patch("/api/v1/policy/", {"needs_approval": True}, "json").status_code == 200
    )
    overtaken, declined = passed_run(version), passed_run(version)
    api("admin").post(f"/api/v1/runs/{declined.pk}/cancel/")
    approved = passed_run(version)
    api("admin").post(f"/api/v1/models/{approved.candidate_id}/live/")

    states = [run["state"] for run in api("admin").get("/api/v1/runs/").json()]
    assert states == ["promoted", "rejected", "rejected"]
    assert live_version_id() == approved.candidate_id != overtaken.candidate_id
    assert Policy.current().needs_approval


@pytest.mark.parametrize("change", [{"random_percent": 101}, {"retrain_every_hours": -1}])
def test_a_setting_out_of_range_is_refused(api, change):
    assert api("admin").patch("/api/v1/policy/", change, "json").status_code == 400
