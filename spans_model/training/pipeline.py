"""Carry out a recipe: pre-train, train, self-train, refine, calibrate, choose thresholds."""

import hashlib
import json
import shutil
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import msgspec
import torch

from spans_model.artefact import Artefact
from spans_model.base_encoder import BaseEncoder
from spans_model.config import ModelConfig
from spans_model.folders import build_once
from spans_model.metrics import span_quality
from spans_model.network import Network
from spans_model.tagger import Tagger
from spans_model.training.calibration import calibrate
from spans_model.training.drafts import draft_tagger
from spans_model.training.examples import Example
from spans_model.training.pretraining import pretrain
from spans_model.training.public_files import PublicFiles
from spans_model.training.recipe import Recipe
from spans_model.training.self_training import label_silver
from spans_model.training.tagging import train_tagger
from spans_model.training.thresholds import choose_thresholds
from spans_model.training.trainer import Schedule

# As the trainer's `Progress`, after the name of the phase.
PhaseProgress = Callable[[str, int, int, float], None]


class Pipeline:
    """Each phase leaves its result in `work` under a digest of its inputs, so a run resumes, and
    recipes that begin alike share their beginning."""

    def __init__(self, recipe: Recipe, data: Path, work: Path, on_progress: PhaseProgress) -> None:
        self._recipe, self._work, self._on_progress = recipe, work, on_progress
        self._seed = recipe.schedule.seed
        self._files = PublicFiles(data)
        self._data = recipe.data.split(self._files, self._seed)
        base = BaseEncoder.pin(recipe.base) if isinstance(recipe.base, str) else recipe.base
        self._config = ModelConfig(base, recipe.text, recipe.network, recipe.decoding)

    def run(self) -> Artefact:
        recipe = self._recipe
        start = self._pretrained() if recipe.pretraining.steps else None
        model = self._trained("Training", start, self._data.training, recipe.schedule)
        for number in range(recipe.self_training.rounds):
            examples = self._data.training + self._silver(model, number)
            name = f"Self-training round {number + 1}"
            model = self._trained(name, start, examples, recipe.schedule)
        if last := recipe.refinement:
            examples = last.data.split(self._files, last.schedule.seed).training
            refined = self._trained("Refinement", model, examples, last.schedule)
            model = _blended(model, refined, last.blend)

        record = model.config.training
        if recipe.limits:
            model = calibrate(model, draft_tagger(model), self._data.development_rated)
            decoding, figures = choose_thresholds(Tagger(model), self._data, recipe.limits)
            model, record = model.configured(decoding=decoding), record | {"development": figures}
        settings = msgspec.to_builtins(recipe)
        for section in ("name", "base", "text", "network", "decoding"):
            del settings[section]
        return model.configured(training={"recipe": recipe.name, **settings, **record})

    def _pretrained(self) -> Artefact:
        settings, config = self._recipe.pretraining, self._config
        texts = [comment.text for comment in self._files.civil_comments]

        def train(scratch: Path) -> Artefact:
            network = self._new_network(None)
            progress = partial(self._on_progress, "Pre-training")
            pretrain(network, texts, settings, self._seed, progress, scratch / "checkpoint.pt")
            weights = network.to_artefact().weights
            return Artefact(config, {k: v for k, v in weights.items() if k.startswith("encoder.")})

        shape = (config.base, config.network.adapter_rank, config.text.window_tokens)
        return self._phase((shape, settings, self._seed, texts), train)

    def _trained(
        self, name: str, start: Artefact | None, examples: Sequence[Example], schedule: Schedule
    ) -> Artefact:
        def train(scratch: Path) -> Artefact:
            network = self._new_network(start)

            def keep_epoch() -> None:
                model = network.to_artefact()
                f1 = self._development_f1(model)
                record = {"examples": len(examples), "development": {"f1": f1}}
                build_once(scratch / f"epoch-{f1:.4f}", model.configured(training=record).write)
                for worse in sorted(scratch.glob("epoch-*/"))[:-1]:
                    shutil.rmtree(worse)

            progress = partial(self._on_progress, name)
            after_epoch = keep_epoch if schedule.keep_best_epoch else None
            checkpoint = scratch / "checkpoint.pt"
            train_tagger(network, examples, schedule, progress, checkpoint, after_epoch)
            if not after_epoch:
                keep_epoch()
            return Artefact.read(max(scratch.glob("epoch-*/")))

        return self._phase((self._config, start and start.fingerprint(), schedule, examples), train)

    def _silver(self, teacher: Artefact, number: int) -> list[Example]:
        settings = self._recipe.self_training
        held_out = {comment.text for comment in self._data.development_rated}
        pool = self._files.silver_pool(settings.least_toxicity, self._seed)
        pool = [example for example in pool if example.text not in held_out]
        # Each round has its own half of the pool, or a smaller part if there are more rounds.
        own = pool[number :: max(settings.rounds, 2)]
        return label_silver(draft_tagger(teacher), own, settings)

    def _new_network(self, start: Artefact | None) -> Network:
        torch.manual_seed(self._seed)
        network = Network(self._config)
        if start:
            network.load_weights(start.weights)
        return network

    def _development_f1(self, model: Artefact) -> float:
        gold = self._data.development_spans
        found = [prediction.spans for prediction in draft_tagger(model).predict(gold)]
        return round(span_quality(found, list(gold.values())).f1, 4)

    def _phase(self, inputs: object, train: Callable[[Path], Artefact]) -> Artefact:
        name = hashlib.sha256(json.dumps(msgspec.to_builtins(inputs)).encode()).hexdigest()[:16]
        scratch = self._work / f"{name}-unfinished"
        scratch.mkdir(parents=True, exist_ok=True)
        model = Artefact.read(build_once(self._work / name, lambda to: train(scratch).write(to)))
        shutil.rmtree(scratch)
        return model


def _blended(before: Artefact, after: Artefact, share: float) -> Artefact:
    weights = {
        name: (1 - share) * before.weights[name] + share * values
        for name, values in after.weights.items()
    }
    return Artefact(after.config, weights)
