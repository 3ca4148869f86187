import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import URLResolver, get_resolver

from moderation.accounts.links import setup_path
from moderation.models import User

pytestmark = pytest.mark.django_db

PASSWORD = "a long enough phrase"
EVERYONE = {"moderator", "lead", "admin", "service"}
REVIEWERS, LEADS, ADMINS = EVERYONE - {"service"}, {"lead", "admin"}, {"admin"}
OPEN = {"setup/<str:token>/", "sign-in/", "sign-out/", "join/<uidb64>/<token>/", "healthz"}
ALLOWED = {
    **dict.fromkeys(["", "review/", "review/next/", "review/submit/"], REVIEWERS),
    **dict.fromkeys(["uploads/", "uploads/sample/", "uploads/<int:pk>/"], LEADS),
    **dict.fromkeys(["exports/semeval/", "api/v1/exports/semeval/"], LEADS),
    **dict.fromkeys(["people/", "people/<int:pk>/link/", "models/", "models/retrain/"], ADMINS),
    **dict.fromkeys(["models/<int:pk>/live/", "api/v1/models/<int:pk>/live/"], ADMINS),
    **dict.fromkeys(["models/<int:pk>/rollback/", "api/v1/models/<int:pk>/rollback/"], ADMINS),
    **dict.fromkeys(["models/settings/", "api/v1/policy/", "people/<int:pk>/teaching/"], ADMINS),
    **dict.fromkeys(["runs/<int:pk>/", "runs/<int:pk>/cancel/"], ADMINS),
    "api/v1/runs/<int:pk>/cancel/": ADMINS,
    **dict.fromkeys(["disputes/", "disputes/<int:current>/<int:chosen>/"], LEADS),
    **dict.fromkeys(["api/v1/disputes/", "dashboard/"], LEADS),
    **dict.fromkeys(["api/v1/runs/", "api/v1/runs/<int:pk>/"], ADMINS),
    **dict.fromkeys(["api/v1/queue/next/", "api/v1/reviews/"], REVIEWERS),
    **dict.fromkeys(["api/v1/uploads/", "api/v1/uploads/<int:pk>/"], LEADS | {"service"}),
    **dict.fromkeys(["api/v1/comments/", "api/v1/comments/<int:pk>/"], EVERYONE),
    **dict.fromkeys(["api/v1/predict/", "api/v1/models/"], EVERYONE),
}


def routes(resolver, prefix=""):
    for entry in resolver.url_patterns:
        route = f"{prefix}{entry.pattern}"
        yield from routes(entry, route) if isinstance(entry, URLResolver) else [route]


@pytest.mark.parametrize("route", sorted(set(routes(get_resolver())) - OPEN))
def test_every_route_admits_only_its_roles(api, person, route):
    path = "/" + re.sub(r"<int:\w+>", "999", route)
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
