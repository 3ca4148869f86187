"""The quick ones of `python -m benchmarks.faults`, on the set-up under test."""

import json
import os
import random
from collections import Counter

import pytest

from benchmarks.composed_site import CONTAINERS
from benchmarks.faults.client import SCORED_TEXTS
from benchmarks.faults.phases import sentences
from benchmarks.faults.trial import rig

IS_PRODUCTION = bool(os.environ["DATABASE_URL"])
TRIALS = [
    ("kill_web", "review"),
    ("kill_worker", "scoring"),
    ("kill_everything", "review"),
    ("fill_disk", "review"),
    ("double_messages", "upload"),
    ("damage_model", "review"),
    ("raising_comment", "review"),
    *([("empty_redis", "scoring"), ("restart_postgres", "review")] if IS_PRODUCTION else []),
]


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with rig(tmp_path_factory.mktemp("faults"), IS_PRODUCTION) as running:
        yield running


if IS_PRODUCTION:

    def test_each_container_passes_its_health_check(running):
        checked = set(CONTAINERS) - {"migrate"}
        assert {name for name in checked if running.client.site.is_healthy(name)} == checked

    def test_workers_share_an_upload_and_score_no_row_twice(running):
        client, texts = running.client, list(set(sentences(random.Random(0), 6_000)))
        (listing := client.site.data / SCORED_TEXTS).mkdir()
        client.upload(texts)
        client.wait_for_backlog()
        shares = [
            list(map(json.loads, file.read_text().splitlines())) for file in listing.iterdir()
        ]
        assert len(shares) == 2
        assert Counter(shares[0] + shares[1]) == Counter(texts)


@pytest.mark.parametrize(("fault", "phase"), TRIALS)
def test_nothing_is_lost_or_doubled_and_work_finishes(running, fault, phase):
    running.try_fault(fault, phase, seed=0)
