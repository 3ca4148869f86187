"""Whole sites: real processes, database and broker."""

import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from benchmarks.site import free_port, kill_all, wait_for
from spans_model.artefact import Artefact
from spans_model.folders import cache_folder
from tests.comments import community_review, community_texts, csv_of


def survivors(processes):
    """The command lines of those that still run after a few seconds."""
    with suppress(TimeoutError):
        wait_for(lambda: not any(map(command_line, processes)), 5)
    return list(filter(None, map(command_line, processes)))


def command_line(process):
    with suppress(psutil.NoSuchProcess):  # A zombie raises it too.
        return process.is_running() and process.cmdline()


class TestRunningSite:
    @pytest.fixture(scope="class")
    @staticmethod
    def site(new_site):
        with new_site() as site, site:
            site.wait_until_healthy()
            yield site

    def test_upload_predict_and_python_agree(self, site, tagger):
        texts = ["😀\r\nYou absolute idiot.", " Lovely  day "]
        expected = [prediction.as_dict() for prediction in tagger.predict(texts)]
        [live] = site.call("GET", "models/")
        reply = site.call("POST", "predict/", json={"texts": texts})
        assert reply == {"model": live["id"], "results": expected}

        upload = site.upload(csv_of(texts))
        assert site.ended(f"uploads/{upload}/")["state"] == "done"
        for comment, wanted in zip(site.comments(upload), expected, strict=True):
            assert wanted.items() <= comment["prediction"].items()

    def test_predict_leaves_no_text_on_disk(self, site):
        site.call("POST", "predict/", json={"texts": ["a-private-remark"]})
        files = [path for path in site.log.parent.rglob("*") if path.is_file()]
        assert not [path for path in files if b"a-private-remark" in read_if_there(path)]

    def test_the_web_process_has_no_model_library_loaded(self, site):
        _, web = site.processes_with("moderation.wsgi")
        libraries = " ".join(mapping.path for mapping in web.memory_maps())
        assert "libtorch" not in libraries
        assert "onnxruntime" not in libraries

    def test_a_health_check_fails_for_a_process_that_is_not_there(self, site):
        assert site.command("healthy", "scoring").returncode == 0
        assert site.command("healthy", "web", "--bind", f"127.0.0.1:{free_port()}").returncode == 1

    def test_a_second_server_is_refused(self, site):
        assert "already serving" in site.command("serve", "--port", "0").stderr

    def test_a_killed_run_fails_visibly(self, site):
        upload = site.upload(csv_of(community_texts()))
        site.ended(f"uploads/{upload}/")
        for comment in site.comments(upload):
            site.call("POST", "reviews/", json=community_review(comment["id"], comment["text"]))
        run = site.call("POST", "runs/", json={"kind": "retrain"})
        kill_all(wait_for(lambda: site.processes_with("perform_run")))
        assert site.ended(f"runs/{run['id']}/")["state"] == "failed"
        assert [version["live"] for version in site.call("GET", "models/")] == [True]


def read_if_there(path: Path):
    try:
        return path.read_bytes()
    except FileNotFoundError:  # A broker message, since taken.
        return b""


def test_ctrl_c_stops_every_process_and_a_restart_keeps_the_data(new_site):
    with new_site() as site:
        with site:
            site.wait_until_healthy()
            upload = site.upload(csv_of(["Kept for later"]))
            processes = site.processes()
        assert site.process.returncode == 0
        assert survivors(processes) == []
        assert "Traceback" not in site.log.read_text()

        with site:
            assert site.ended(f"uploads/{upload}/")["state"] == "done"


def test_no_process_outlives_a_killed_server_however_busy(new_site, tmp_path):
    # With the encoder but no graph, one process starts another to export it.
    Artefact.read("fast").config.base.fetch()
    (tmp_path / "encoders").symlink_to(cache_folder() / "encoders")
    with new_site(TOXMARK_CACHE_DIR=str(tmp_path)) as site, site:
        address = urlsplit(site.url)
        with socket.create_connection((address.hostname, address.port)) as slow_client:
            slow_client.sendall(b"GET /healthz HTTP/1.1\r\n")
            site.call("GET", "uploads/")
            wait_for(lambda: site.processes_with("spans_model.runtimes.export"))
            processes = site.processes()
            site.process.kill()
            assert survivors(processes) == []


class RefusingHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(403)

    do_GET = do_HEAD


def test_a_failed_download_is_named_and_loses_nothing(new_site, tmp_path):
    hub = HTTPServer(("127.0.0.1", 0), RefusingHub)
    threading.Thread(target=hub.serve_forever, daemon=True).start()
    offline = {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HOME": str(tmp_path / "hub"),
        "TOXMARK_CACHE_DIR": str(tmp_path / "cache"),
    }
    with new_site() as site:
        online = site.environment
        site.environment = online | offline
        with site:
            path = f"uploads/{site.upload(csv_of(['You fool']))}/"
            wait_for(lambda: "Could not download" in str(site.call("GET", path)["problems"]))
            assert requests.get(f"{site.url}/healthz", timeout=10).status_code == 503
            response = site.request("POST", "predict/", json={"texts": ["a"]})
            assert response.status_code == 503
            assert "Could not download" in response.text
        hub.shutdown()

        site.environment = online
        with site:
            assert site.ended(path)["scored"] == 1
