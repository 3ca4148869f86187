"""A recipe: everything about a training run from public data, as a TOML file."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from spans_model.base_encoder import BaseEncoder
from spans_model.config import DecodingConfig, NetworkConfig, Section, Share, TextConfig
from spans_model.errors import ModelError
from spans_model.training.pretraining import Pretraining
from spans_model.training.public_data import OfficialData, TrafficData
from spans_model.training.self_training import SelfTraining
from spans_model.training.thresholds import Limits
from spans_model.training.trainer import Schedule

RECIPES = Path(__file__).parent.parent / "recipes"


class Refinement(Section, frozen=True):
    """A last phase, which goes on from the trained model with another mix of data."""

    data: TrafficData
    schedule: Schedule
    # The result lies this far from the weights before to those after, and so forgets less.
    blend: Share = 1


class Recipe(Section, frozen=True):
    name: str
    # A name on Hugging Face, or a table that also pins its revision and checksum.
    base: str | BaseEncoder
    data: OfficialData | TrafficData
    schedule: Schedule
    text: TextConfig = TextConfig()
    network: NetworkConfig = NetworkConfig()
    decoding: DecodingConfig = DecodingConfig()
    pretraining: Pretraining = Pretraining()
    self_training: SelfTraining = SelfTraining()
    refinement: Refinement | None = None
    # If given, the score is calibrated and the thresholds are chosen on development data.
    limits: Limits | None = None

    def __post_init__(self) -> None:
        is_tunable = isinstance(self.data, TrafficData) and self.network.score_and_kind
        if self.refinement and not isinstance(self.data, TrafficData):
            raise ValueError("[refinement] needs traffic data, whose development set it shares")
        if self.limits and (self.decoding.viterbi or not is_tunable):
            raise ValueError("[limits] needs traffic data, score_and_kind, and viterbi off")


def read_recipe(recipe: str, settings: Sequence[str] = ()) -> Recipe:
    """A recipe by name or path. Each of `settings` is a line of TOML that overrides it."""
    file = _locate(recipe)
    try:
        fields = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        if "extends" in fields:
            parent = read_recipe(fields.pop("extends"))
            fields = _overlaid(msgspec.to_builtins(parent), fields)
        for setting in settings:
            fields = _overlaid(fields, _parse(setting))
        return msgspec.convert(fields | {"name": file.stem}, Recipe)
    except (ValueError, TypeError, RecursionError) as error:
        raise ModelError(f"The recipe {file} has a wrong or missing entry: {error}") from error


def _parse(setting: str) -> dict[str, Any]:
    try:
        return tomllib.loads(setting)
    except tomllib.TOMLDecodeError:
        # The shell takes the quotes off a word.
        key, _, word = setting.partition("=")
        return tomllib.loads(f"{key} = '{word}'")


def _overlaid(fields: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    merged = fields | changes
    for key, change in changes.items():
        if isinstance(change, dict) and isinstance(fields.get(key), dict):
            merged[key] = _overlaid(fields[key], change)
    return merged


def _locate(recipe: str) -> Path:
    named = {file.stem: file for file in sorted(RECIPES.glob("*.toml"))}
    file = named.get(recipe, Path(recipe))
    if not file.is_file():
        raise ModelError(f"There is no recipe '{recipe}'. Give {', '.join(named)} or a TOML file.")
    return file
