import logging
import time

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.core.cache import cache
from django.test import Client

from moderation.environment import read_environment
from moderation.logs import Json, without_secrets

PASSWORD = "a long enough phrase"


@pytest.fixture
def moderator(person):
    cache.clear()
    user = person("moderator")
    user.set_password(PASSWORD)
    user.save()
    return user


def sign_in(client, password=PASSWORD):
    return client.post("/sign-in/", {"login": "moderator", "password": password})


def is_signed_in(client):
    return client.get("/review/").status_code == 200


def test_guessing_is_throttled(client, moderator):
    for _ in range(5):
        assert "not correct" in sign_in(client, "a guess").text
    assert "Too many failed" in sign_in(client).text
    cache.clear()
    sign_in(client)
    assert is_signed_in(client)


def test_a_second_factor_guards_passwords_and_links_until_an_admin_resets_it(
    api, client, moderator
):
    def code(steps_ahead=0):
        return {"code": format_hotp_value(hotp_value(secret, int(time.time()) // 30 + steps_ahead))}

    sign_in(client)
    client.post("/confirm/", {"password": PASSWORD})
    secret = client.get("/two-factor/totp/activate/").context["form"].secret
    assert "Recovery" in client.post("/two-factor/totp/activate/", code(), follow=True).text

    other = Client()
    sign_in(other)
    assert not is_signed_in(other)
    challenge = sign_in(other).url
    other.post(challenge, code(1))
    assert is_signed_in(other)

    link, thief = api("admin").post(f"/api/v1/people/{moderator.pk}/link/").json()["link"], Client()
    thief.post(thief.get(link).url, dict.fromkeys(["new_password1", "new_password2"], PASSWORD))
    assert not is_signed_in(thief)

    api("admin").delete(f"/api/v1/people/{moderator.pk}/two-factor/")
    sign_in(thief)
    assert is_signed_in(thief)


def test_a_password_can_be_changed(client, moderator):
    sign_in(client)
    new = dict.fromkeys(["password1", "password2"], "another long phrase")
    assert (
        client.post("/password/", {"oldpassword": PASSWORD, **new}, follow=True).status_code == 200
    )
    sign_in(other := Client(), "another long phrase")
    assert is_signed_in(other)


def test_pages_allow_no_inline_or_outside_script(client, db):
    policy = client.get("/sign-in/")["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "unsafe" not in policy


@pytest.mark.parametrize(
    ("name", "value"),
    [("TOXMARK_SCORING_THREADS", "many"), ("TOXMARK_URL", "example.org"), ("DATABASE_URL", "x")],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(Exception, match=f"A setting is wrong. {name}: "):
        read_environment()


def test_logs_quote_neither_secrets_nor_data():
    error = ValueError("what someone wrote")
    message = "GET /join/MQ/hush/ ?key=hush redis://:hush@host"
    record = logging.makeLogRecord({"msg": message, "exc_info": (ValueError, error, None)})
    without_secrets(record)
    line = Json().format(record)
    assert "ValueError" in line
    assert "hush" not in line
    assert "someone" not in line
