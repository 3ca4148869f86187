"""Teach an existing model a community's own standard."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from spans_model.artefact import Artefact
from spans_model.network import Network
from spans_model.training.examples import Example, build_targets
from spans_model.training.trainer import Progress, Schedule, train
from spans_model.windows import Windower

SCHEDULE = Schedule(epochs=3, learning_rate=5e-4, batch_tokens=512)


def fine_tune(parent: Artefact, examples: Sequence[Example], on_progress: Progress) -> Artefact:
    config = parent.config
    targets = build_targets(examples, Windower(config.base.fetch(), config.window_tokens))
    network = Network.from_artefact(parent)
    train(network, targets, SCHEDULE, on_progress)
    record = {"recipe": "fine-tune", "schedule": asdict(SCHEDULE), "examples": len(examples)}
    return network.to_artefact(replace(config, training=record))
