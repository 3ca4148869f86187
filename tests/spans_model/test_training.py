import csv
import json

import numpy as np
import pytest
import torch

from spans_model import Span, Tagger
from spans_model.artefact import Artefact
from spans_model.network import Network
from spans_model.training import trainer
from spans_model.training.examples import Example, build_targets
from spans_model.training.group_swaps import GROUPS, swap_in_groups
from spans_model.training.public_data import read_public_data
from spans_model.training.recipe import RECIPES, train_recipe
from spans_model.windows import Windower

TOXIC = [f"You are a moron, number {number}." for number in range(40)]
CLEAN = [f"Many people enjoyed part {number}." for number in range(40)]
SCORED_ONLY = [f"You are a moron, part {number}." for number in range(20)]
MORON = json.dumps(list(range(10, 15)))


@pytest.fixture
def data(tmp_path):
    files = {
        "toxic_spans/tsd_train.csv": [("spans", "text"), *((MORON, t) for t in TOXIC[2:])],
        "toxic_spans/tsd_trial.csv": [("spans", "text"), (MORON, TOXIC[0])],
        "toxic_spans/tsd_test.csv": [("spans", "text"), (MORON, TOXIC[1])],
        "toxic_spans/raters/comments.csv": [("comment_id", "comment_text"), *enumerate(TOXIC)],
        "toxic_spans/raters/annotations.csv": [
            ("annotation", "comment_id"),
            *((number, number) for number in range(len(TOXIC))),
        ],
        "toxic_spans/raters/spans.csv": [
            ("annotation", "type", "start", "end"),
            *((number, "Insult", 10, 15) for number in range(len(TOXIC))),
        ],
        "civil_comments/train.csv": [
            ("text", "toxic", "toxicity"),
            ("Nobody rated this.", "", ""),
            *((text, 0, 0) for text in CLEAN),
            *((text, 1, 1) for text in SCORED_ONLY),
        ],
        "civil_comments/eval.csv": [("text", "toxic", "toxicity"), (CLEAN[0], 0, 0)],
    }
    for name, rows in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        with (tmp_path / name).open("w", newline="") as stream:
            csv.writer(stream).writerows(rows)
    return tmp_path


@pytest.fixture(scope="module")
def model():
    return Artefact.read("fast")


def test_test_and_development_texts_stay_out_of_training(data):
    public = read_public_data(data, consensus_votes=1)
    training = {example.text for example in public.training}
    development = {*public.development_spans, *public.development_clean}
    assert not training & development
    assert training | development == {*TOXIC, *CLEAN, *SCORED_ONLY} - {TOXIC[1], CLEAN[0]}


def test_each_opinion_is_a_share_of_the_target(model):
    idiot = (Span(4, 9, "insult"),)
    example = Example("You idiot", (idiot, idiot, idiot, ()))
    [target] = build_targets([example], Windower(model.config.base.fetch(), 256))
    assert target.taggings == {(0, 0, 1, 0): 0.75, (0, 0, 0, 0): 0.25}


def test_calm_windows_of_a_toxic_comment_are_not_called_toxic(model):
    example = Example("idiot " + "cat " * 30, ((Span(0, 5),),), toxic=True)
    targets = build_targets([example], Windower(model.config.base.fetch(), 16))
    assert [target.toxic for target in targets] == [True, None, None]


def test_groups_are_swapped_into_clean_sentences_only():
    examples = [Example("Hi. Some people sing.", ((),), False), Example("Vile people.", (), True)]
    [swapped] = swap_in_groups(examples, count=5, seed=0)
    assert swapped.text in {f"Some {group} sing." for group in GROUPS}


def test_a_resumed_run_ends_where_an_unbroken_one_does(model, tmp_path, monkeypatch):
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    examples = [Example(text, ((Span(0, 3),),), True) for text in TOXIC[:12]]
    targets = build_targets(examples, Windower(model.config.base.fetch(), 256))
    schedule = trainer.Schedule(epochs=1, learning_rate=1e-3, batch_tokens=40)

    def run(on_progress, checkpoint):
        network = Network.from_artefact(model)
        trainer.train(network, targets, schedule, on_progress, checkpoint)
        return network.to_artefact(model.config).weights

    def interrupt(step, steps, loss):
        if step == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(interrupt, tmp_path / "checkpoint.pt")
    steps_taken = []
    resumed = run(lambda step, *_: steps_taken.append(step), tmp_path / "checkpoint.pt")
    unbroken = run(lambda *_: None, None)

    assert steps_taken[0] == 3
    assert not np.array_equal(unbroken["tag_head.weight"], model.weights["tag_head.weight"])
    torch.testing.assert_close(resumed, unbroken)


def test_a_recipe_trains_a_model_that_loads(data, tmp_path):
    recipe = tmp_path / "small.toml"
    fast = (RECIPES / "fast.toml").read_text()
    small = fast.replace("batch_tokens = 2048", "batch_tokens = 128")
    recipe.write_text(small.replace("epochs = 2", "epochs = 5"))
    train_recipe(str(recipe), data, tmp_path / "trained", lambda *_: None)
    [prediction] = Tagger.load(tmp_path / "trained").predict(["You are a moron, number 99."])
    assert prediction.spans[0].start == 10
    assert prediction.spans[0].end == 15
