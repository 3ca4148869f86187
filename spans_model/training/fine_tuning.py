"""Teach a community's own standard to an existing model, or to a new encoder."""

from collections.abc import Sequence

import msgspec
import torch
from msgspec.structs import replace

from spans_model.artefact import Artefact
from spans_model.base_encoder import BaseEncoder
from spans_model.config import DecodingConfig, ModelConfig, NetworkConfig, TextConfig
from spans_model.network import Network
from spans_model.text.language import common_languages
from spans_model.training.examples import Example
from spans_model.training.tagging import train_tagger
from spans_model.training.trainer import Progress, Schedule

FOR_AN_ADAPTER = Schedule(5e-4, epochs=3, crf_learning_rate=1e-2, batch_tokens=512)
# An adapter's rate would wreck a whole encoder.
FOR_A_WHOLE_ENCODER = replace(FOR_AN_ADAPTER, learning_rate=2e-5, classifier_learning_rate=5e-4)
FOR_A_NEW_ENCODER = replace(FOR_AN_ADAPTER, learning_rate=1e-3, epochs=8)
# A model reads a language once it has learned from this many texts in it.
FEWEST_TEXTS_IN_A_LANGUAGE = 30


def fine_tune(parent: Artefact, examples: Sequence[Example], on_progress: Progress) -> Artefact:
    schedule = FOR_AN_ADAPTER if parent.config.network.adapter_rank else FOR_A_WHOLE_ENCODER
    return _train("fine-tune", Network.from_artefact(parent), examples, schedule, on_progress)


def train_on_encoder(name: str, examples: Sequence[Example], on_progress: Progress) -> Artefact:
    """Start afresh from an encoder on Hugging Face. It knows only what the examples teach."""
    config = ModelConfig(
        BaseEncoder.pin(name),
        TextConfig(undo_disguises=True, languages=()),
        NetworkConfig(adapter_rank=16, score_and_kind=True),
        DecodingConfig(score=0.5, peak=0.4),
    )
    torch.manual_seed(FOR_A_NEW_ENCODER.seed)
    return _train("new-encoder", Network(config), examples, FOR_A_NEW_ENCODER, on_progress)


def _train(
    recipe: str,
    network: Network,
    examples: Sequence[Example],
    schedule: Schedule,
    on_progress: Progress,
) -> Artefact:
    train_tagger(network, examples, schedule, on_progress)
    text = network.config.text
    learned = common_languages((example.text for example in examples), FEWEST_TEXTS_IN_A_LANGUAGE)
    return network.to_artefact().configured(
        text=replace(text, languages=tuple(sorted({*text.languages, *learned}))),
        training={
            "recipe": recipe,
            "schedule": msgspec.to_builtins(schedule),
            "examples": len(examples),
        },
    )
