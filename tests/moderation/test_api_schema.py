"""No worker runs here, so nothing that a made-up request stores is ever acted on."""

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import HealthCheck, Phase, settings
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from moderation.accounts.people import make_token
from tests.comments import waiting

schema = schemathesis.openapi.from_wsgi("/api/schema/", get_wsgi_application())


@pytest.fixture
def headers(person, version):
    waiting(version, {"some words": 0.9})
    # As Django's own test client does, or the test's transaction would be closed.
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield {"Authorization": f"Token {make_token(None, person('admin'))[1]}"}
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@schema.parametrize()
@settings(max_examples=10, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
def test_no_call_is_a_server_error_and_replies_fit_the_schema(case, headers):
    with transaction.atomic():
        response = case.call(headers=headers)
        transaction.set_rollback(True)
    assert response.status_code < 500 or case.path.endswith("predict/"), response.text
    if not case.path.endswith(("{name}/", "download/", "report/")):
        case.validate_response(
            response, checks=[response_schema_conformance, content_type_conformance]
        )


def test_the_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/predict/" in (tmp_path / "schema.yaml").read_text()


@pytest.mark.parametrize(
    ("method", "path", "code"),
    [
        ("post", "reviews/", "invalid"),
        ("get", "comments/?upload=x", "invalid"),
        ("get", "comments/?cursor=cD14", "not_found"),
        ("get", f"comments/{10**30}/", "not_found"),
        ("get", "nothing/", "not_found"),
        ("delete", "reviews/", "method_not_allowed"),
        ("get", "audit/", "permission_denied"),
    ],
)
def test_every_error_has_a_detail_and_a_code(api, method, path, code):
    reply = getattr(api("lead"), method)(f"/api/v1/{path}").json()
    assert (reply["code"], type(reply["detail"])) == (code, str)
