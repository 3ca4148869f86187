import csv
import json

import msgspec
import numpy as np
import pytest

from spans_model import ModelError, Span, Tagger
from spans_model.artefact import Artefact
from spans_model.training.examples import Example
from spans_model.training.fine_tuning import fine_tune
from spans_model.training.pipeline import Pipeline
from spans_model.training.public_data import OfficialData, TrafficData
from spans_model.training.public_files import PublicFiles
from spans_model.training.recipe import read_recipe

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
            *((copy, 1, "") for text in TOXIC[:2] for copy in (f"Comment: {text}", text.upper())),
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


def small(name, *changes):
    """The recipe on the encoder that the other tests have already fetched."""
    base = Artefact.read("fast").config.base
    pinned = [f"base.{field}='{getattr(base, field)}'" for field in base.__struct_fields__]
    return read_recipe(name, [*pinned, *changes])


def marked(tagger, text):
    [prediction] = tagger.predict([text])
    return [text[span.start : span.end] for span in prediction.spans]


def test_test_and_development_texts_stay_out_of_training_in_any_spelling(data):
    files = PublicFiles(data)
    split = TrafficData().split(files, seed=0)
    training = {example.text for example in split.training}
    development = {*split.development_spans, *(c.text for c in split.development_rated)}
    assert not training & development
    assert training | development == {*TOXIC, *CLEAN, *SCORED_ONLY} - {TOXIC[1], CLEAN[0]}
    assert {e.text for e in files.silver_pool(0.8, seed=0)} == {*SCORED_ONLY, "Nobody rated this."}


def test_the_word_limit_applies_to_training_only(data):
    split = OfficialData(longest_words=5).split(PublicFiles(data), seed=0)
    assert (len(split.training), len(split.development_spans)) == (0, 8)


def test_a_recipe_file_extends_another_and_settings_override_both(tmp_path):
    (file := tmp_path / "mine.toml").write_text('extends = "roberta-crf"\nnetwork.crf = false')
    recipe = read_recipe(str(file), ["network.scheme=IO", "schedule.epochs=1"])
    assert (recipe.name, recipe.network.crf, recipe.network.scheme) == ("mine", False, "IO")
    assert (recipe.network.dense, recipe.schedule.epochs) == ((512, 128), 1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("network.crff=true", "unknown field `crff`"),
        ("schedule.epochs=0", "schedule.epochs"),
        ("network.scheme=XYZ", "network.scheme"),
        ("decoding.viterbi=true", "viterbi off"),
    ],
)
def test_a_wrong_entry_is_named(change, cause):
    with pytest.raises(ModelError, match=cause):
        read_recipe("fast", [change])


@pytest.mark.parametrize("name", ["fast", "accurate"])
def test_a_shipped_model_was_trained_by_its_recipe_as_it_stands(name):
    recipe, config = read_recipe(name), Artefact.read(name).config
    assert (config.base, config.text, config.network) == (recipe.base, recipe.text, recipe.network)
    for section in ("data", "schedule", "refinement", "limits"):
        own = getattr(recipe, section)
        assert msgspec.convert(config.training[section], type(own)) == own


def test_the_shipped_recipe_trains_a_calibrated_model(data, tmp_path):
    changes = ["schedule.batch_tokens=128", "schedule.epochs=4", "data.contrasts=20"]
    changes += ["data.written=40", "refinement.data.contrasts=0", "refinement.data.written=20"]
    recipe = small("fast", *changes, "limits.harmless_groups_highlighted=1")
    Pipeline(recipe, data, tmp_path / "work", lambda *_: None).run().write(tmp_path / "model")
    tagger = Tagger.load(tmp_path / "model")
    assert marked(tagger, "You are a moron, number 99.") == ["moron"]
    toxic, clean = tagger.predict(["You are a moron, part 99.", "Many people enjoyed part 99."])
    assert toxic.score > 0.9 > 0.1 > clean.score


def test_the_roberta_recipe_runs_every_phase_once(data, tmp_path):
    changes = ["pretraining.steps=2", "schedule.epochs=2", "self_training.comments=4"]
    recipe = small("roberta-crf", *changes, "schedule.batch_size=2", "schedule.learning_rate=2e-4")
    phases = []

    def run():
        return Pipeline(recipe, data, tmp_path / "work", lambda name, *_: phases.append(name)).run()

    model = run()
    rounds = ["Self-training round 1", "Self-training round 2"]
    assert list(dict.fromkeys(phases)) == ["Pre-training", "Training", *rounds]
    assert model.config.training["examples"] == 30 + 4
    assert marked(Tagger(model), "Well. You are a MORON, number 99.")[-1] == "MORON"

    phases.clear()
    assert run().fingerprint() == model.fingerprint()
    assert phases == []


def test_the_albert_recipe_scores_any_length_and_can_be_retrained(data, tmp_path, capfd):
    rates = [f"schedule.{part}learning_rate=1e-3" for part in ("", "classifier_", "crf_")]
    recipe = small("albert-bilstm-crf", "schedule.epochs=3", "schedule.batch_size=2", *rates)
    model = Pipeline(recipe, data, tmp_path / "work", lambda *_: None).run()
    tagger = Tagger(model)
    assert marked(tagger, TOXIC[5]) == ["moron"]
    long = " ".join(TOXIC * 2)
    assert tagger.predict([long])[0].spans[-1].start > len(long) - 200
    assert "onnxruntime" not in capfd.readouterr().err

    examples = [Example(text, ((Span(0, 3),),), True) for text in TOXIC]
    tuned = fine_tune(model, examples, lambda *_: None)
    assert not np.array_equal(tuned.weights["tag_head.weight"], model.weights["tag_head.weight"])
