import socket

import pytest

from moderation.errors import Unavailable
from moderation.scoring.live import score_now

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "required"),
        ({"texts": "one"}, "Expected a list"),
        ({"texts": ["a"] * 101}, "no more than 100 elements"),
        ({"texts": ["a" * 100_001]}, "no more than 100000 characters"),
        ({"texts": ["a" * 100_000] * 6}, "500,000 characters"),
    ],
)
def test_bad_predict_calls_name_the_cause(api, body, cause):
    response = api("service").post("/api/v1/predict/", body, format="json")
    assert response.status_code == 400
    assert cause in response.text


@pytest.mark.parametrize(
    ("body", "status"), [("[" * 100_000, 400), (" " * 2**24, 413)], ids=["deep", "large"]
)
def test_json_past_a_limit_is_refused_in_json(api, body, status):
    response = api("service").post("/api/v1/predict/", body, content_type="application/json")
    assert response.status_code == status
    assert "JSON" in response.json()["detail"]


def test_without_workers_nothing_claims_to_be_ready(api, client):
    assert client.get("/healthz").json() == {"ready": False, "waiting_for": "scoring worker"}
    response = api("service").post("/api/v1/predict/", {"texts": ["a"]}, format="json")
    assert response.status_code == 503


def test_a_silent_scorer_misses_the_deadline(settings):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        settings.SCORER_ADDRESS = f"127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(Unavailable, match="did not answer"):
            score_now(["a"], deadline=0.05)
