"""A model's figures on the public test files, through `toxmark evaluate`."""

import argparse
from pathlib import Path
from subprocess import run

from benchmarks.site import TOXMARK

TEST_FILES = ("toxic_spans/tsd_test.csv", "civil_comments/eval.csv")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="The public data's folder.")
    parser.add_argument("--model", default="fast")
    arguments = parser.parse_args()
    for file in TEST_FILES:
        print(file, flush=True)
        run([TOXMARK, "evaluate", arguments.data / file, "--model", arguments.model], check=True)


if __name__ == "__main__":
    main()
