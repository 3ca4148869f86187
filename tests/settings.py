"""Tests use a scratch data folder, and only the services named in TEST_ variables."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

_scratch = TemporaryDirectory(prefix="toxmark-tests-")
os.environ["TOXMARK_DATA_DIR"] = _scratch.name
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["REDIS_URL"] = os.environ.get("TEST_REDIS_URL", "")
if os.environ["REDIS_URL"]:  # Or sites that are tested at once would take each other's messages.
    _number = os.environ.get("PYTEST_XDIST_WORKER", "0").removeprefix("gw")
    os.environ["REDIS_URL"] = urlsplit(os.environ["REDIS_URL"])._replace(path=_number).geturl()
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("TOXMARK_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache/models"))

from moderation.settings import *  # noqa: E402, F403
from moderation.settings import DATABASES, REST_FRAMEWORK  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # On disk, so that locking between threads is as in a real site.
    DATABASES["default"]["TEST"] = {"NAME": f"{_scratch.name}/test.sqlite3"}
REST_FRAMEWORK["TEST_REQUEST_DEFAULT_FORMAT"] = "json"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
