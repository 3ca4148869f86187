import os
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import urlsplit

import hypothesis
import psycopg
import pytest
from rest_framework.test import APIClient

from benchmarks.site import Site
from moderation.accounts.people import make_token
from moderation.models import ModelVersion, User
from spans_model import Tagger
from spans_model.artefact import Artefact

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")
hypothesis.settings.register_profile("long", max_examples=3_000, derandomize=False)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped:
        report.outcome, report.longrepr = "failed", f"Tests may not be skipped: {report.longrepr}"
    return report


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    # The quick tests go last, so that no core waits idle for one slow test to end.
    items.sort(key=lambda item: item.path.parent.name == "moderation")
    # schemathesis gives all its tests one id, and xdist would run only the first of them.
    for item in items:
        if getattr(item, "operation_label", None):
            item._id = item.parent.id.child(item.name)
    assert len({item.nodeid for item in items}) == len(items)


@pytest.fixture(scope="session")
def tagger():
    return Tagger.load("fast")


@pytest.fixture
def person(db):
    def get(name, role=None):
        return User.objects.get_or_create(username=name, defaults={"role": role or name})[0]

    return get


@pytest.fixture
def api(person):
    """`api("lead")` calls as a lead; `api("second", "lead")` as another one."""

    def client_for(name, role=None):
        _, token = make_token(None, person(name, role))
        return APIClient(headers={"Authorization": f"Token {token}"})

    return client_for


@pytest.fixture
def version(db):
    return ModelVersion.objects.create(name="first", live=True, recipe={})


@pytest.fixture(scope="session")
def new_site(tmp_path_factory):
    """Makes a site that is not yet started, on the database and broker under test.

    It must write only to its data folder and, given the shared cache, leave the internet alone.
    """

    @contextmanager
    def make(**environment):
        home = tmp_path_factory.mktemp("home")
        with _scratch_database() as database_url, _recording_server() as internet:
            own = {"DATABASE_URL": database_url, "REDIS_URL": os.environ["REDIS_URL"]}
            own |= dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME", "XDG_DATA_HOME"], str(home))
            if os.environ["TOXMARK_CACHE_DIR"]:
                Artefact.read("fast").config.base.fetch()
                own |= dict.fromkeys(["HF_ENDPOINT", "https_proxy"], internet.url)
            site = Site(tmp_path_factory.mktemp("site"), own | environment)
            yield site
            if site.log.exists():
                print(site.log.read_text())
        assert (list(home.rglob("*")), internet.requests) == ([], [])

    return make


@contextmanager
def _scratch_database():
    if not (server := os.environ["DATABASE_URL"]):
        yield ""
        return
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def receiver():
    with _recording_server() as server:
        yield server


@contextmanager
def _recording_server():
    """A web server on loopback that keeps each request's headers and body."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.requests.append((dict(self.headers), body))
            self.send_response(server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        do_GET = do_HEAD = do_CONNECT = do_POST

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.status = [], 200
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
