"""One pass over the same comments: as a retrain does it, and in a plain loop."""

import json
from functools import partial

from msgspec.structs import replace

from benchmarks.bench import Bench, report, seconds
from benchmarks.plain import Plain
from moderation.files.reader import read_rows
from spans_model.artefact import Artefact
from spans_model.network import Network
from spans_model.spans import from_offsets
from spans_model.training.examples import Example
from spans_model.training.fine_tuning import FOR_AN_ADAPTER
from spans_model.training.tagging import train_tagger
from spans_model.training.trainer import training_device


def measure(bench: Bench) -> None:
    model, device = Artefact.read("fast"), training_device().type
    for name in ("toxic_spans/tsd_trial.csv", "code_review/stream.csv"):
        rows = read_rows((bench.data / name).read_bytes())[: 320 if device == "cpu" else None]
        examples = [Example(r.text, (from_offsets(json.loads(r.columns["spans"])),)) for r in rows]
        plain, network = Plain(model), Network.from_artefact(model)
        plain.train(examples[:2])
        baseline = len(examples) / seconds(partial(plain.train, examples))
        report(f"{name}, {device}: plain loop", baseline, "/s")
        schedule = replace(FOR_AN_ADAPTER, epochs=1)
        own = partial(train_tagger, network, examples, schedule, lambda *_: None)
        report(f"{name}, {device}: train_tagger", len(examples) / seconds(own), "/s", baseline)
