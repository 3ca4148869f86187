"""A site behind a proxy, with its files in S3 and its people in an OpenID provider."""

import os
import subprocess

import boto3
import pytest
import requests
from moto.server import ThreadedMotoServer
from oidc_provider_mock import run_server_in_thread

from benchmarks.site import TOXMARK, wait_for
from tests.comments import csv_of

PROXY = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.1"}


@pytest.fixture(scope="module")
def hosted(new_site):
    store = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    store.start()
    endpoint = "http://{}:{}".format(*store.get_host_and_port())
    bucket = boto3.resource(
        "s3",
        "us-east-1",
        endpoint_url=endpoint,
        aws_access_key_id="a",
        aws_secret_access_key="b",
    ).create_bucket(Bucket="site")
    with (
        run_server_in_thread() as provider,
        new_site(
            TOXMARK_URL="https://moderation.example.org",
            TOXMARK_S3_BUCKET="site",
            AWS_ENDPOINT_URL=endpoint,
            AWS_ACCESS_KEY_ID="a",
            AWS_SECRET_ACCESS_KEY="b",
            AWS_DEFAULT_REGION="us-east-1",
            AWS_EC2_METADATA_DISABLED="true",
            TOXMARK_OIDC_ISSUER=(issuer := f"http://localhost:{provider.server_port}"),
            TOXMARK_OIDC_CLIENT_ID="toxmark",
            TOXMARK_OIDC_CLIENT_SECRET="secret",
            TOXMARK_LOG_FORMAT="json",
        ) as site,
        site,
    ):
        site.http.headers.update(PROXY)
        site.wait_until_healthy()
        yield site, bucket, issuer
    store.stop()


def test_it_insists_on_https_and_passes_djangos_checks(hosted):
    site, *_ = hosted
    plain = requests.get(f"{site.url}/sign-in/", allow_redirects=False)
    assert plain.headers["Location"] == "https://moderation.example.org/sign-in/"
    checked = site.command("check", "--deploy", "--fail-level", "WARNING")
    assert checked.returncode == 0, checked.stderr


def test_uploads_and_models_live_in_the_bucket(hosted):
    site, bucket, _ = hosted
    upload = site.ended(f"uploads/{site.upload(csv_of(['You idiot', '']))}/")
    assert upload["scored"] == 1
    assert "empty" in site.request("GET", f"uploads/{upload['id']}/report/").text
    assert site.request("GET", "models/1/download/").content.startswith(b"PK")
    assert {file.key.split("/")[0] for file in bucket.objects.all()} == {
        "uploads",
        "models",
        "encoders",
    }
    assert not (site.log.parent / "data/files").exists()


if os.environ["DATABASE_URL"]:

    def test_workers_elsewhere_need_only_the_database_redis_and_the_bucket(hosted, tmp_path):
        site, *_ = hosted
        queues, elsewhere = ("importing", "scoring"), {"TOXMARK_DATA_DIR": str(tmp_path)}
        here = [process for queue in queues for process in site.processes_with(queue)]
        others = [
            subprocess.Popen([TOXMARK, "process", queue], env=site.environment | elsewhere)
            for queue in queues
        ]
        for process in here:
            process.suspend()
        try:
            assert site.ended(f"uploads/{site.upload(csv_of(['From afar']))}/")["scored"] == 1
        finally:
            for process in here:
                process.resume()
            for other in others:
                other.terminate()
                other.wait()


def test_metrics_count_workers_and_backlog(hosted):
    site, *_ = hosted
    wanted = [f'toxmark_workers{{queue="{queue}"}} 1.0' for queue in ("scoring", "webhooks")]
    wanted.append('toxmark_backlog{of="comments_to_score"} 0.0')
    assert wait_for(
        lambda: set(wanted) < set(site.request("GET", f"{site.url}/metrics").text.splitlines())
    )


@pytest.mark.parametrize(
    ("email", "is_added", "is_verified"),
    [
        ("a@example.org", True, True),
        ("b@example.org", True, False),
        ("c@example.org", False, True),
    ],
)
def test_single_sign_on_admits_only_added_verified_people(hosted, email, is_added, is_verified):
    site, _, issuer = hosted
    requests.put(f"{issuer}/users/{email}", json={"email": email, "email_verified": is_verified})
    if is_added:
        site.call("POST", "people/", json={"username": email})
    cookies = {}

    def through_proxy(method, path, **options):
        headers = PROXY | {"Host": "moderation.example.org", "Origin": public}
        reply = requests.request(
            method,
            site.url + path,
            headers=headers,
            cookies=cookies,
            allow_redirects=False,
            **options,
        )
        cookies.update({cookie.name: cookie.value for cookie in reply.cookies})
        return reply

    public = "https://moderation.example.org"
    assert "single sign-on" in through_proxy("GET", "/sign-in/").text
    started = through_proxy(
        "POST", "/oidc/sso/login/", data={"csrfmiddlewaretoken": cookies["csrftoken"]}
    )
    back = requests.post(started.headers["Location"], {"sub": email}, allow_redirects=False)
    assert through_proxy("GET", back.headers["Location"].removeprefix(public)).is_redirect
    assert (through_proxy("GET", "/review/").status_code == 200) == (is_added and is_verified)
