"""The quick ones of `python -m benchmarks.faults`, on the set-up under test."""

import json
import os
import random
import signal
import time
from collections import Counter

import pytest

from benchmarks.composed_site import CONTAINERS
from benchmarks.faults.client import SCORED_TEXTS
from benchmarks.faults.phases import sentences
from benchmarks.faults.trial import rig
from benchmarks.site import wait_for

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

    def test_a_worker_that_ends_a_task_while_redis_is_down_takes_work_again(running):
        client, redis = running.client, running.services.redis

        def follow(texts):
            path = f"uploads/{client.upload(texts)}/"
            return lambda: client.call("GET", path)["state"]

        def import_through_an_outage():
            state = follow(["The same again"] * 10_000)
            wait_for(lambda: state() != "queued", pause=0.01)
            redis.stop(signal.SIGKILL)
            wait_for(lambda: state() != "importing")
            time.sleep(1)
            redis.start()

        # Twice, because Celery lowers its prefetch limit when it connects again.
        import_through_an_outage()
        import_through_an_outage()
        state = follow(["After the outages"])
        assert wait_for(lambda: state() == "done", 60)


@pytest.mark.parametrize(("fault", "phase"), TRIALS)
def test_nothing_is_lost_or_doubled_and_work_finishes(running, fault, phase):
    running.try_fault(fault, phase, seed=0)
