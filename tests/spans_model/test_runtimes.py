import gc
import shutil

import numpy as np
import onnx
import psutil
import pytest
import torch

from spans_model import ModelError, Tagger
from spans_model.artefact import Artefact
from spans_model.folders import cache_folder
from spans_model.runtimes import cpu
from spans_model.runtimes.gpu import TorchRuntime
from tests.spans_model.test_tagger import TEXTS

MANY = [f"{text} Part {number}." for number in range(6) for text in TEXTS]


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.gpu)])
def on_torch(request):
    def load(**options):
        artefact = Artefact.read("fast")
        runtime = TorchRuntime(artefact, torch.device(request.param), **options)
        return Tagger(artefact, runtime=runtime)

    return load


def assert_alike(predictions, expected):
    for found, wanted in zip(predictions, expected, strict=True):
        assert found.score == pytest.approx(wanted.score, abs=0.05)
        assert [(s.start, s.end) for s in found.spans] == [(s.start, s.end) for s in wanted.spans]


def test_half_precision_agrees_with_the_default_runtime(tagger, on_torch):
    assert_alike(on_torch().predict(TEXTS), tagger.predict(TEXTS))


@pytest.mark.parametrize("room", [0, 1, 4])
def test_a_batch_that_does_not_fit_is_split(on_torch, room):
    cramped = on_torch()
    expected = cramped.predict(MANY)

    def refuse(network, inputs):
        if len(inputs[0]) > room:
            raise torch.OutOfMemoryError

    cramped.runtime._network.register_forward_pre_hook(refuse)
    if room:
        assert_alike(cramped.predict(MANY), expected)
    else:
        with pytest.raises(torch.OutOfMemoryError):
            cramped.predict(MANY)


def test_text_workers_change_no_result_recover_and_end_with_their_tagger(on_torch, monkeypatch):
    def workers():
        children = psutil.Process().children()
        alive = [child for child in children if child.status() != psutil.STATUS_ZOMBIE]
        return [child for child in alive if "spans_model.text_workers" in child.cmdline()]

    monkeypatch.setattr("spans_model.tagger.CHUNK_CHARACTERS", 300)
    expected, shared = on_torch().predict(MANY), on_torch(text_workers=2)
    assert shared.predict(MANY) == expected
    assert len(workers()) == 2

    workers()[0].kill()
    with pytest.raises(ModelError, match="ended"):
        shared.predict(MANY)
    assert shared.predict(MANY) == expected

    running = workers()
    del shared
    gc.collect()
    assert psutil.wait_procs(running, timeout=20)[1] == []


def test_the_largest_int8_sums_are_exact_on_this_cpu():
    model = onnx.parser.parse_model(
        '<ir_version: 10, opset_import: ["": 20]> '
        "product (uint8[4, 64] x) => (int32[4, 16] y) { y = MatMulInteger(x, w) }"
    )
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.full((64, 16), 127, "i1"), "w"))
    session = cpu.open_session(model.SerializeToString())
    [sums] = session.run(None, {"x": np.full((4, 64), 255, "u1")})
    assert (sums == 64 * 127 * 255).all()


def test_a_damaged_cache_is_built_again(tagger, tmp_path, monkeypatch):
    artefact, cache = Artefact.read("fast"), cache_folder()
    graph, encoder = cpu.graph_folder(artefact), artefact.config.base.fetch()
    for folder in (graph, encoder):
        shutil.copytree(folder, copy := tmp_path / folder.relative_to(cache))
        with max(copy.iterdir(), key=lambda file: file.stat().st_size).open("r+b") as weights:
            weights.seek(-(10**7), 2)
            weights.write(bytes(10**6))
    monkeypatch.setenv("TOXMARK_CACHE_DIR", str(tmp_path))
    artefact.config.base.fetch(lambda to: shutil.copytree(encoder, to, dirs_exist_ok=True))
    assert Tagger(artefact).predict(TEXTS) == tagger.predict(TEXTS)
