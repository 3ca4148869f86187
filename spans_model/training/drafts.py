"""Predict with a model that is used once, and so is not worth exporting."""

import torch

from spans_model.artefact import Artefact
from spans_model.runtimes.gpu import TorchRuntime
from spans_model.tagger import Tagger
from spans_model.training.trainer import has_bfloat16, training_device


def draft_tagger(model: Artefact) -> Tagger:
    device = training_device()
    dtype = torch.bfloat16 if has_bfloat16(device) else torch.float32
    runtime = TorchRuntime(model, device.type, dtype)
    runtime.batch_tokens = 2_048
    return Tagger(model, runtime=runtime)
