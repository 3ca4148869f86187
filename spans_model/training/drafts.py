"""Predict with a model that is used once, and so is not worth exporting."""

from spans_model.artefact import Artefact
from spans_model.runtimes.gpu import TorchRuntime
from spans_model.tagger import Tagger
from spans_model.training.trainer import training_device


def draft_tagger(model: Artefact) -> Tagger:
    return Tagger(model, runtime=TorchRuntime(model, training_device(), batch_tokens=2_048))
