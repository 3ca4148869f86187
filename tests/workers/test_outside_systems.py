"""Google's own client, and a webhook's receiver, against a whole site."""

import json
import socket
from urllib.parse import urlsplit

import pytest
import requests
from googleapiclient import discovery
from googleapiclient.errors import HttpError

from benchmarks.site import wait_for

TOXICITY = {"TOXICITY": {}}


@pytest.fixture(scope="module")
def site(new_site):
    with new_site(TOXMARK_WEBHOOK_NETWORKS="127.0.0.1") as site, site:
        site.wait_until_healthy()
        yield site


@pytest.fixture(scope="module")
def comments(site):
    return discovery.build(
        "commentanalyzer",
        "v1alpha1",
        developerKey=site.key,
        discoveryServiceUrl=f"{site.url}/$discovery/rest?version=v1alpha1",
        static_discovery=False,
    ).comments()


def analyze(comments, text, attributes=TOXICITY, **more):
    body = {"comment": {"text": text}, "requestedAttributes": attributes, "doNotStore": True}
    return comments.analyze(body=body | more).execute()


def test_scores_spans_and_thresholds(comments):
    attributes = {**TOXICITY, "INSULT": {}, "THREAT": {"scoreThreshold": 0.5}}
    reply = analyze(comments, "😀 You idiot", attributes, spanAnnotations=True, clientToken="c1")
    assert (reply["clientToken"], reply["languages"]) == ("c1", ["en"])
    assert list(reply["attributeScores"]) == ["TOXICITY", "INSULT"]
    for scores in reply["attributeScores"].values():
        assert scores["summaryScore"]["value"] > 0.5
        assert [(span["begin"], span["end"]) for span in scores["spanScores"]] == [(7, 12)]


@pytest.mark.parametrize(
    ("text", "more", "error_type"),
    [
        (" ", {}, "COMMENT_EMPTY"),
        ("é" * 10_241, {}, "COMMENT_TOO_LONG"),
        ("Hello", {"attributes": {}}, "NO_REQUESTED_ATTRIBUTES"),
        ("Hello", {"attributes": {"SEVERE_TOXICITY": {}}}, "INVALID_REQUEST"),
        ("Hello", {"attributes": {"INSULT": {"scoreType": "RAW"}}}, "INVALID_REQUEST"),
        ("Hello", {"languages": ["de"]}, "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
        ("Ты полный идиот", {"languages": ["en"]}, "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE"),
    ],
    ids=range(7),
)
def test_what_cannot_be_scored_gets_perspectives_error(comments, text, more, error_type):
    with pytest.raises(HttpError) as raised:
        analyze(comments, text, **more)
    error = json.loads(raised.value.content)["error"]
    assert (error["code"], error["status"]) == (400, "INVALID_ARGUMENT")
    assert error["details"][0]["errorType"] == error_type


def test_unsupported_attributes_can_be_dropped(comments):
    attributes = {**TOXICITY, "SEVERE_TOXICITY": {}}
    reply = analyze(comments, "Hello", attributes, dropUnsupportedAttributes=True)
    assert list(reply["attributeScores"]) == ["TOXICITY"]


def test_only_stored_comments_reach_the_disk_the_queue_and_webhooks(site, comments, receiver):
    site.call("POST", "webhooks/", json={"url": receiver.url})
    analyze(comments, "An unrepeatable remark")
    analyze(comments, "A remark for the queue", doNotStore=False)
    queued = wait_for(lambda: site.call("POST", "queue/next/"))
    assert [each["id"] for each in site.call("GET", "comments/")["results"]] == [queued["id"]]
    [(_, body)] = wait_for(lambda: receiver.requests)
    assert json.loads(body)["data"]["comment"] == queued["id"]

    scores = {"TOXICITY": {"summaryScore": {"value": 1}}}
    suggestion = {
        "comment": {"text": queued["text"]},
        "attributeScores": scores,
        "clientToken": "c",
    }
    assert comments.suggestscore(body=suggestion).execute() == {"clientToken": "c"}
    [step] = site.call("GET", f"comments/{queued['id']}/history/")["results"]
    assert step["event"]["details"] == {"TOXICITY": 1}

    files = [
        path for path in site.log.parent.rglob("*") if path.is_file() and "cache" not in path.parts
    ]
    for secret in (b"An unrepeatable remark", site.key.encode()):
        assert [path for path in files if path.exists() and secret in path.read_bytes()] == []


def test_a_wrong_key_is_refused_and_not_logged(site):
    reply = requests.post(f"{site.url}/v1alpha1/comments:analyze?key=wrongkey", data="{}")
    assert reply.json()["error"]["message"].startswith("API key not valid")
    with socket.create_connection(("127.0.0.1", urlsplit(site.url).port)) as connection:
        connection.sendall(b"POST /v1alpha1/comments:analyze?key=wrongkey\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    assert "Invalid request" in site.log.read_text()
    assert "wrongkey" not in site.log.read_text()
