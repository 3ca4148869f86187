import re
from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import URLResolver, get_resolver

from moderation.accounts.links import setup_path
from moderation.api import authentication
from moderation.models import User
from tests.comments import next_text, waiting

pytestmark = pytest.mark.django_db

PASSWORD = "a long enough phrase"
EVERYONE = {"moderator", "lead", "admin", "service"}
REVIEWERS, LEADS, ADMINS = EVERYONE - {"service"}, {"lead", "admin"}, {"admin"}
UPLOADERS = LEADS | {"service"}
OPEN = {
    *["setup/<str:token>/", "sign-in/", "sign-out/", "join/<uidb64>/<token>/", "healthz"],
    *["api/schema/", "api/docs/", "$discovery/rest", "review/alerts/", "two-factor/authenticate/"],
}
# Who may call each route with GET. N stands for an id.
PAGES = {
    "/ review/ review/hand/ comments/ comments/N/ comments/N/take/ preferences/": REVIEWERS,
    "comments/count/": REVIEWERS,
    "uploads/ uploads/sample/ uploads/N/ uploads/N/delete/ comments/bulk/ dashboard/": LEADS,
    "disputes/ disputes/N/N/ team/ rules/ rules/N/": LEADS,
    "people/ people/N/ people/N/link/ tokens/ tokens/N/revoke/ webhooks/ webhooks/N/": ADMINS,
    "models/ models/retrain/ models/N/live/ models/N/rollback/ models/settings/": ADMINS,
    "runs/N/ runs/N/cancel/ audit/ status/ comments/N/erase/": ADMINS,
    "v1alpha1/comments:analyze": EVERYONE,
    "v1alpha1/comments:suggestscore metrics": UPLOADERS,
}
CALLS = {
    "predict/ models/ comments/ comments/N/ sources/ me/": EVERYONE,
    "queue/next/ reviews/ team/ comments/N/history/": REVIEWERS,
    "comments/N/skip/ comments/N/escalate/ comments/N/undo/": REVIEWERS,
    "uploads/ uploads/N/ uploads/N/cancel/ uploads/N/report/ comments/batch/": UPLOADERS,
    "comments/bulk/ comments/N/reopen/ queue/alerts/ disputes/ exports/N/ statistics/": LEADS,
    "rules/ rules/preview/ rules/N/": LEADS,
    "runs/ runs/N/ runs/N/cancel/ models/N/live/ models/N/rollback/ models/N/download/": ADMINS,
    "policy/ people/ people/N/ people/N/link/ people/N/two-factor/ tokens/ tokens/N/": ADMINS,
    "audit/ erasures/": ADMINS,
    "webhooks/ webhooks/N/ webhooks/N/deliveries/ webhooks/N/retry/": ADMINS,
}
ALLOWED = {
    prefix + route.lstrip("/"): roles
    for prefix, table in (("", PAGES), ("api/v1/", CALLS))
    for listed, roles in table.items()
    for route in listed.split()
}


# allauth's pages about one's own account.
OWN = "password/ confirm/ two-factor/ two-factor/reauthenticate/ two-factor/totp/activate/"
OWN += " two-factor/totp/deactivate/ two-factor/recovery-codes/ two-factor/recovery-codes/generate/"
ALLOWED |= dict.fromkeys([*OWN.split(), "two-factor/recovery-codes/download/"], EVERYONE)


def routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        route = f"{prefix}{entry.pattern}"
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


@pytest.mark.parametrize("route", sorted(set(routes(get_resolver())) - OPEN))
def test_every_route_admits_only_its_roles(api, person, route):
    route = re.sub(r"<[\w:]+>", "N", route)
    path = "/" + route.replace("N", "999")
    stranger = Client().get(path)
    assert stranger.status_code == 401 or stranger.url.startswith("/sign-in/")
    for role in EVERYONE:
        client = api(role)
        client.force_login(person(role))
        assert (client.get(path).status_code != 403) == (role in ALLOWED[route]), role


def test_the_setup_link_creates_one_admin(client):
    path = setup_path()
    form = {"username": "first", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/setup/guessed/", form).status_code == 404
    assert client.post(path, form | {"password1": "123", "password2": "123"}).status_code == 200
    assert client.post(path, form).status_code == 302
    assert Client().post(path, form | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "role")) == [("first", "admin")]


def test_a_join_link_works_once(client, person):
    client.force_login(person("admin"))
    link = client.post("/people/", {"username": "new", "role": "moderator"}).context["link"]
    newcomer = Client()
    newcomer.post(newcomer.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert newcomer.get("/review/").status_code == 200
    assert "no longer works" in Client().get(link).text


def test_token_creates_a_moderator_and_changes_a_role_only_when_asked(client):
    def token(*arguments):
        call_command("token", "bot", *arguments, stdout=(out := StringIO()), stderr=StringIO())
        return out.getvalue(), User.objects.get().role

    printed, role = token()
    assert re.fullmatch(r"\w{64}\n", printed)
    assert [role, token("--role", "lead")[1], token()[1]] == ["moderator", "lead", "lead"]
    headers = {"Authorization": f"Token {printed.strip()}"}
    assert client.get("/api/v1/models/", headers=headers).json() == []
    assert not User.objects.get().has_usable_password()


def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run", stdout=(out := StringIO()))
    assert "No changes" in out.getvalue()


def test_some_calls_need_a_higher_role_to_write_than_to_read(api):
    assert api("moderator").post("/api/v1/comments/", {"text": "hi"}).status_code == 403
    stored = {"comment": {"text": "hi"}}
    assert api("moderator").post("/v1alpha1/comments:analyze", stored).status_code == 403
    assert api("moderator").patch("/api/v1/team/", {"guidelines": "x"}).status_code == 403
    assert api("lead").patch("/api/v1/team/", {"guidelines": "x"}).json()["guidelines"] == "x"


def test_a_signed_in_browser_needs_the_csrf_token_to_call_the_api(person):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(person("moderator"))
    assert browser.post("/api/v1/queue/next/").status_code == 403


def test_deactivating_ends_sessions_tokens_links_and_leases(api, client, person, version):
    waiting(version, {"held": 0.5})
    admin, token, path = api("admin"), api("moderator"), f"/api/v1/people/{person('moderator').pk}/"
    client.force_login(person("moderator"))
    link = admin.post(f"{path}link/").json()["link"]
    assert next_text(token) == "held"

    assert admin.patch(path, {"is_active": False}).json()["is_active"] is False
    assert token.get("/api/v1/me/").status_code == 401
    assert client.get("/review/").url.startswith("/sign-in/")
    assert "no longer works" in Client().get(link, follow=True).text
    assert next_text(admin) == "held"


def test_an_admin_cannot_lock_themselves_out(api, person):
    path = f"/api/v1/people/{person('admin').pk}/"
    for change in ({"is_active": False}, {"role": "lead"}):
        assert api("admin").patch(path, change).status_code == 409


def test_a_token_is_shown_once_limited_and_revocable(api, person, monkeypatch):
    monkeypatch.setattr(authentication, "time", SimpleNamespace(time=lambda: 6_015))
    admin, owner = api("admin"), person("service").username
    made = admin.post("/api/v1/tokens/", {"owner": owner, "calls_per_minute": 2}).json()
    assert made["token"] not in admin.get("/api/v1/tokens/").text

    def call():
        return Client().get("/api/v1/me/", headers={"Authorization": f"Token {made['token']}"})

    assert [call().status_code for _ in range(3)] == [200, 200, 429]
    assert (call()["Retry-After"], call().json()["code"]) == ("45", "throttled")
    assert api("service").get("/api/v1/me/").status_code == 200
    admin.delete(f"/api/v1/tokens/{made['id']}/")
    assert call().status_code == 401


def test_the_audit_log_says_who_did_what_without_the_text(api, client, person, version):
    comment = waiting(version, {"a private remark": 0.5})["a private remark"]
    api("moderator").post("/api/v1/reviews/", {"comment": comment, "spans": [], "decision": "keep"})
    api("lead").post(f"/api/v1/comments/{comment}/reopen/")
    api("lead").get("/api/v1/exports/csv/?q=private")
    api("admin").post("/api/v1/people/", {"username": "new"})

    log = api("admin").get("/api/v1/audit/")
    assert [(e["actor"], e["action"]) for e in log.json()["results"] if e["actor"]] == [
        ("admin", "added_person"),
        ("lead", "exported"),
        ("lead", "reopened"),
        ("moderator", "reviewed"),
        ("uploader", "uploaded"),
    ]
    assert "private" not in log.text
    client.force_login(person("admin"))
    assert client.get("/audit/?actor=lead").text.count("<td>lead</td>") == 2
