"""Text to spans beside the same network run plainly: a base-size one on a GPU, else `fast`."""

from collections.abc import Sequence
from functools import partial

from benchmarks.bench import Bench, report, seconds
from benchmarks.plain import Plain
from spans_model import Tagger
from spans_model.artefact import Artefact
from spans_model.runtimes import Outputs
from spans_model.training.fine_tuning import untrained_model
from spans_model.training.trainer import training_device

BASE_SIZE = "FacebookAI/roberta-base"


def measure(bench: Bench) -> None:
    texts, on_gpu = bench.texts(), training_device().type == "cuda"
    model = _base_size() if on_gpu else Artefact.read("fast")
    plain, tagger = Plain(model), Tagger(model)
    plain.network.for_inference()
    many = [f"{text} {number}" for number in range(50 if on_gpu else 1) for text in texts]
    some = texts if on_gpu else texts[:640]
    plain.predict(texts[:32])
    baseline = len(some) / seconds(partial(plain.predict, some))
    report(f"{model.config.base.name}: plain", baseline, "/s")
    rate = len(many) / seconds(partial(tagger.predict, many), 3)
    report(f"{model.config.base.name}: {tagger.runtime.description}", rate, "/s", baseline)

    text_only = Tagger(model, runtime=_Replayed(tagger))
    text_only.predict(texts)
    report(
        "One process's text work alone",
        len(texts) / seconds(partial(text_only.predict, texts), 3),
        "/s",
    )


def _base_size() -> Artefact:
    """Its heads are untrained. With this bias it marks little, as a trained model does."""
    model = untrained_model(BASE_SIZE, seed=0)
    model.weights["tag_head.bias"][0] = 3
    return model


class _Replayed:
    """A runtime that takes no time, the second time."""

    description, batch_tokens, text_workers = "replayed", 32_000, 0

    def __init__(self, tagger: Tagger) -> None:
        self._runtime = tagger.runtime
        self._outputs: dict[tuple[int, ...], Outputs] = {}

    def __call__(self, rows: Sequence[Sequence[int]]) -> Outputs:
        if (key := (len(rows), *rows[0], *rows[-1])) not in self._outputs:
            self._outputs[key] = self._runtime(rows)
        return self._outputs[key]
