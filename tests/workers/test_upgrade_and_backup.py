import io
import subprocess
import sys
import tarfile
from pathlib import Path

from benchmarks.site import Site

PROJECT = Path(__file__).parents[2]
# It has migrations 0001 to 0003.
EARLIER_COMMIT = "ecbbc6b"
FILL_AS_THEN = """
from django.core.management import call_command
call_command("migrate", verbosity=0)
from moderation.reviews.submitting import submit_review
from moderation.models import User
from spans_model import Span
from tests.comments import waiting
from workers.model_store import live_version
ids = waiting(live_version(), {"You clown": 0.9, "Fine": 0.1})
submit_review(User.objects.get(), ids["You clown"], [Span(4, 9)], "remove")
"""


def everything(site):
    return [site.call("GET", path) for path in ("comments/", "uploads/", "models/", "policy/")]


def test_an_old_data_folder_opens_and_moves_to_the_database_under_test(new_site, tmp_path):
    archive = subprocess.check_output(["git", "archive", EARLIER_COMMIT], cwd=PROJECT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as code:
        code.extractall(tmp_path / "code", filter="data")
    old = Site(tmp_path)
    fill = [sys.executable, "manage.py", "shell", "--no-imports", "-c", FILL_AS_THEN]
    subprocess.run(fill, cwd=tmp_path / "code", env=old.environment, check=True)

    with old:
        old.wait_until_healthy()
        before = everything(old)
        assert old.command("backup", str(tmp_path / "site.zip")).returncode == 0
    assert [comment["state"] for comment in before[0]["results"]] == ["removed", "waiting"]
    assert "in use" in old.command("restore", str(tmp_path / "site.zip")).stderr

    with new_site() as site:
        assert site.command("restore", str(tmp_path / "site.zip")).returncode == 0
        [weights] = (site.log.parent / "data/files/models").rglob("*.safetensors")
        with site:
            site.wait_until_healthy()
            assert everything(site) == before
            as_before = {"Authorization": f"Token {old.key}"}
            assert site.call("GET", "comments/?q=clown", headers=as_before)["results"]
            assert site.call("POST", "comments/", json={"text": "new"})["id"] == 3
        # With the live model damaged and none before it, a shipped one takes over.
        weights.write_bytes(b"damaged")
        with site:
            site.wait_until_healthy()
            assert site.call("POST", "predict/", json={"texts": ["You idiot"]})["model"] == 2
