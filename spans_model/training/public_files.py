"""The files of SemEval-2021 Task 5 and Civil Comments, with every test text left out."""

import csv
import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from spans_model.errors import ModelError
from spans_model.spans import Span, from_offsets
from spans_model.training.examples import Example

TEST_FILES = ("toxic_spans/tsd_test.csv", "civil_comments/eval.csv")
RATER_KINDS = {
    "Insult": "insult",
    "Threat": "threat",
    "Identity based Attack": "identity_attack",
    "Profane/Obscene": "profanity",
    "Other Toxicity": "other",
}
# Not threats: Civil Comments gives that label to much mere talk of violence.
ABUSE_COLUMNS = ("insult", "obscene", "identity_attack")
# One public sample of Civil Comments puts this before each text.
_SAMPLE_PREFIX = "Comment: "
_NOT_A_WORD = re.compile(r"[\W_]+")


def identity(text: str) -> str:
    """Equal for copies of a comment that differ in case, spacing, punctuation or a cut-off end."""
    return _NOT_A_WORD.sub("", text.removeprefix(_SAMPLE_PREFIX).casefold())[:80]


@dataclass(frozen=True)
class CivilComment:
    text: str
    toxic: bool | None
    # The share of raters who found it toxic.
    toxicity: float | None
    # Most raters found an insult, an obscenity or an attack on a group in it.
    abusive: bool = False


class PublicFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        # Test files are opened only to keep their texts out: the other files repeat them.
        self._test = {identity(row["text"]) for file in TEST_FILES for row in self._rows(file)}

    def official_spans(self, part: str) -> dict[str, tuple[Span, ...]]:
        return {
            row["text"]: from_offsets(json.loads(row["spans"]))
            for row in self._rows(f"toxic_spans/tsd_{part}.csv")
            if identity(row["text"]) not in self._test
        }

    @cached_property
    def raters_spans(self) -> dict[str, list[tuple[Span, ...]]]:
        spans = defaultdict(list)
        for row in self._rows("toxic_spans/raters/spans.csv"):
            span = Span(int(row["start"]), int(row["end"]), RATER_KINDS.get(row["type"]))
            spans[row["annotation"]].append(span)
        comments = self._rows("toxic_spans/raters/comments.csv")
        texts = {row["comment_id"]: row["comment_text"] for row in comments}
        labellings = defaultdict(list)
        for row in self._rows("toxic_spans/raters/annotations.csv"):
            labellings[texts[row["comment_id"]]].append(tuple(spans[row["annotation"]]))
        return {text: each for text, each in labellings.items() if identity(text) not in self._test}

    @cached_property
    def civil_comments(self) -> list[CivilComment]:
        """Each comment once, and none that has span labels."""
        seen = self._test | set(map(identity, self.raters_spans))
        comments = []
        rows = self._rows("civil_comments/train.csv")
        # Of two copies, the one with more known about it stays.
        for row in sorted(rows, key=lambda row: (not row["toxicity"], not row["toxic"])):
            if (key := identity(row["text"])) not in seen:
                seen.add(key)
                toxic = float(row["toxic"]) == 1 if row["toxic"] else None
                toxicity = float(row["toxicity"]) if row["toxicity"] else None
                text = row["text"].removeprefix(_SAMPLE_PREFIX)
                abusive = any(float(row.get(kind) or 0) >= 0.5 for kind in ABUSE_COLUMNS)
                comments.append(CivilComment(text, toxic, toxicity, abusive))
        return comments

    def silver_pool(self, least_toxicity: float, seed: int) -> list[Example]:
        """Comments rated at least this toxic, then the other toxic ones, then unrated ones."""
        pool = [comment for comment in self.civil_comments if comment.toxic is not False]
        random.Random(seed).shuffle(pool)
        pool.sort(key=lambda c: ((c.toxicity or 0) < least_toxicity, not c.toxic))
        return [Example(comment.text, toxic=comment.toxic) for comment in pool]

    def _rows(self, name: str) -> list[dict[str, str]]:
        if not (file := self._folder / name).is_file():
            raise ModelError(f"{file} is missing. docs/training.md lists the files a recipe needs.")
        with file.open(encoding="utf-8", newline="") as stream:
            return list(csv.DictReader(stream))
