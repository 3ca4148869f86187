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
from spans_model.training.contrasts import write_rehearsal
from spans_model.training.examples import Example
from spans_model.training.pretraining import Pretraining, pretrain
from spans_model.training.tagging import train_tagger
from spans_model.training.trainer import Progress, Schedule

FOR_AN_ADAPTER = Schedule(1e-3, epochs=4, crf_learning_rate=1e-2, batch_tokens=512)
# An adapter's rate would wreck a whole encoder.
FOR_A_WHOLE_ENCODER = replace(FOR_AN_ADAPTER, learning_rate=2e-5, classifier_learning_rate=5e-4)
FOR_A_NEW_ENCODER = replace(FOR_AN_ADAPTER, epochs=12, batch_tokens=256)
# A model reads a language once it has learned from this many texts in it.
FEWEST_TEXTS_IN_A_LANGUAGE = 30
# Few communities review a threat or an attack on a group every day. Rehearsing some keeps them
# from being forgotten.
REHEARSED_PER_REVIEW = 0.6
FEWEST_REHEARSED, MOST_REHEARSED = 400, 2_000
UNTRAINED = {"recipe": "untrained"}


def untrained_model(encoder: str, seed: int) -> Artefact:
    """A model on a Hugging Face encoder. It will know only what `fine_tune` teaches it."""
    config = ModelConfig(
        BaseEncoder.pin(encoder),
        TextConfig(undo_disguises=True, languages=()),
        NetworkConfig(adapter_rank=16, score_and_kind=True),
        DecodingConfig(),
        UNTRAINED,
    )
    torch.manual_seed(seed)
    return Network(config).to_artefact()


def pretrain_on(
    start: Artefact, texts: Sequence[str], seed: int, on_progress: Progress
) -> Artefact:
    """One pass of masked-language training. The result tags well only after `fine_tune`."""
    settings = Pretraining(-(-len(texts) // 32), 32, _schedule(start).learning_rate / 5)
    torch.manual_seed(seed)
    network = Network.from_artefact(start)
    pretrain(network, texts, settings, seed, on_progress)
    return network.to_artefact()


def fine_tune(
    start: Artefact,
    gold: Sequence[Example],
    on_progress: Progress,
    seed: int = 0,
    silver: Sequence[Example] = (),
) -> Artefact:
    """Gold is seen once per epoch. Silver and rehearsed sentences are seen once in all."""
    text, schedule = start.config.text, replace(_schedule(start), seed=seed)
    rehearsed = min(max(round(REHEARSED_PER_REVIEW * len(gold)), FEWEST_REHEARSED), MOST_REHEARSED)
    rehearsal = write_rehearsal(rehearsed if "en" in text.languages else 0, seed)
    examples = [*gold] * schedule.epochs + [*silver, *rehearsal]
    network = Network.from_artefact(start)
    train_tagger(network, examples, replace(schedule, epochs=1), on_progress)

    learned = common_languages((example.text for example in gold), FEWEST_TEXTS_IN_A_LANGUAGE)
    return network.to_artefact().configured(
        text=replace(text, languages=tuple(sorted({*text.languages, *learned}))),
        training={
            "recipe": "self-train" if silver else "fine-tune",
            "schedule": msgspec.to_builtins(schedule),
            "gold": len(gold),
            "silver": len(silver),
            "rehearsed": len(rehearsal),
        },
    )


def _schedule(start: Artefact) -> Schedule:
    if start.config.training == UNTRAINED:
        return FOR_A_NEW_ENCODER
    return FOR_AN_ADAPTER if start.config.network.adapter_rank else FOR_A_WHOLE_ENCODER
