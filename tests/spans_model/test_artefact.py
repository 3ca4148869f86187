import json
import shutil

import pytest
from msgspec.structs import replace

from spans_model import ModelError, Tagger
from spans_model.artefact import Artefact, locate
from spans_model.folders import build_once


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(locate("fast"), tmp_path / "model")


def test_a_written_model_predicts_the_same(tagger, tmp_path):
    Artefact.read("fast").write(tmp_path)
    assert Tagger.load(str(tmp_path)).predict(["You fool"]) == tagger.predict(["You fool"])


def test_an_unknown_name_lists_the_shipped_models():
    with pytest.raises(ModelError, match=r"no model 'quick'.*fast"):
        Tagger.load("quick")


def test_one_changed_byte_is_noticed(folder):
    weights = bytearray((folder / "weights.safetensors").read_bytes())
    weights[-1] ^= 1
    (folder / "weights.safetensors").write_bytes(weights)
    with pytest.raises(ModelError, match="damaged"):
        Tagger.load(folder)


def test_a_later_format_is_refused(folder):
    (folder / "model.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(ModelError, match="Upgrade Toxmark"):
        Tagger.load(folder)


def test_a_changed_base_encoder_is_refused_and_not_cached(tmp_path, monkeypatch):
    base = Artefact.read("fast").config.base
    real = base.fetch()
    monkeypatch.setenv("TOXMARK_CACHE_DIR", str(tmp_path))
    with pytest.raises(ModelError, match="checksum"):
        replace(base, checksum="0" * 64).fetch(
            lambda to: shutil.copytree(real, to, dirs_exist_ok=True)
        )
    assert not list(tmp_path.rglob("*.safetensors"))


def test_a_build_clears_away_what_a_killed_one_left(tmp_path):
    stagings = []
    target = build_once(tmp_path / "graph[1]", lambda to: stagings.append(to.parent))
    target.rename(stagings[0])
    build_once(target, lambda to: (to / "file").touch())
    assert [path for path in tmp_path.iterdir() if path.is_dir()] == [target]
