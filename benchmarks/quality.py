"""A model's figures on the public test files and our own sentences, through `toxmark evaluate`."""

import argparse
import json
from pathlib import Path
from subprocess import check_output
from typing import Any

from benchmarks.site import TOXMARK

TEST_FILES = ("toxic_spans/tsd_test.csv", "civil_comments/eval.csv")
SENTENCES = Path(__file__).parent / "sentences"


def evaluate(file: Path, model: str | Path) -> dict[str, Any]:
    return json.loads(check_output([TOXMARK, "evaluate", file, "--model", model, "--worst", "0"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The public data's folder.")
    parser.add_argument("--model", default="fast")
    arguments = parser.parse_args()
    for file in [*(arguments.data / name for name in TEST_FILES), *sorted(SENTENCES.iterdir())]:
        print(file.name, json.dumps(evaluate(file, arguments.model)), flush=True)


if __name__ == "__main__":
    main()
