"""The rows of the RoBERTa + CRF paper's Table 1, each trained and then scored on the test file."""

import argparse
from pathlib import Path

from benchmarks.quality import TEST_FILES, evaluate
from spans_model.training.pipeline import Pipeline
from spans_model.training.recipe import read_recipe

# Each row has one switch more than the one before: the setting here turns that switch off.
ROWS = {
    "Encoder alone, IO": None,
    "+ pre-training": "pretraining.steps=0",
    "+ pre-processing": "text.simplify=false",
    "+ CRF": "network.crf=false",
    "+ BIO": "network.scheme=IO",
    "+ self-training, round 1": "self_training.rounds=0",
    "+ self-training, round 2": "self_training.rounds=1",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The public data's folder.")
    parser.add_argument("work", type=Path, help="Keeps the models. Give it again to resume.")
    parser.add_argument("--set", action="append", default=[], help="As for toxmark train.")
    arguments = parser.parse_args()
    for number, row in enumerate(ROWS):
        off = [setting for setting in list(ROWS.values())[:number:-1] if setting]
        recipe = read_recipe("roberta-crf", [*arguments.set, *off])
        model = Pipeline(recipe, arguments.data, arguments.work, lambda *_: None).run()
        model.write(folder := arguments.work / f"row-{number + 1}")
        figures = evaluate(arguments.data / TEST_FILES[0], folder)
        print(row, {name: figures[name] for name in ("f1", "precision", "recall")}, flush=True)


if __name__ == "__main__":
    main()
