"""Train a model from public data, as a recipe file describes."""

import hashlib
import tomllib
from dataclasses import replace
from pathlib import Path

import torch

from spans_model.artefact import Artefact, ModelConfig
from spans_model.base_encoder import BaseEncoder
from spans_model.errors import ModelError
from spans_model.network import Network
from spans_model.tagger import Tagger
from spans_model.training.examples import build_targets
from spans_model.training.group_swaps import swap_in_groups
from spans_model.training.public_data import read_public_data
from spans_model.training.thresholds import choose_thresholds
from spans_model.training.trainer import Progress, Schedule, train
from spans_model.windows import Windower

RECIPES = Path(__file__).parent.parent / "recipes"


def train_recipe(recipe: str, data_folder: Path, output: Path, on_progress: Progress) -> Artefact:
    """Train into `output`. Run again after an interruption, it goes on from its checkpoint."""
    file = _locate(recipe)
    try:
        fields = tomllib.loads(file.read_text(encoding="utf-8"))
        config = ModelConfig(BaseEncoder(**fields["base"]), **fields["network"])
        schedule = Schedule(**fields["schedule"])
        votes, swaps = fields["data"]["consensus_votes"], fields["data"]["group_swaps"]
        clean_limit = fields["thresholds"]["clean_limit"]
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"The recipe {file} has a wrong or missing entry: {error}") from error

    data = read_public_data(data_folder, votes)
    examples = data.training + swap_in_groups(data.training, swaps, schedule.seed)
    targets = build_targets(examples, Windower(config.base.fetch(), config.window_tokens))

    # A checkpoint of another recipe or other data must not be resumed.
    run = hashlib.sha256(repr((fields, examples)).encode()).hexdigest()[:12]
    checkpoint = output / f"checkpoint-{run}.pt"
    output.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(schedule.seed)
    network = Network(config)
    train(network, targets, schedule, on_progress, checkpoint)

    artefact = network.to_artefact(config)
    thresholds, figures = choose_thresholds(Tagger(artefact), data, clean_limit)
    record = {"recipe": file.stem, **fields, "examples": len(examples), "development": figures}
    artefact = replace(artefact, config=replace(config, thresholds=thresholds, training=record))
    artefact.write(output)
    checkpoint.unlink(missing_ok=True)
    return artefact


def _locate(recipe: str) -> Path:
    named = {file.stem: file for file in sorted(RECIPES.glob("*.toml"))}
    file = named.get(recipe, Path(recipe))
    if not file.is_file():
        raise ModelError(f"There is no recipe '{recipe}'. Give {', '.join(named)} or a TOML file.")
    return file
