"""SemEval-2021 Task 5 and Civil Comments, as training and development examples."""

import csv
import json
import zlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

from spans_model.errors import ModelError
from spans_model.evaluation import CLEAN_TOXICITY
from spans_model.spans import Span, from_offsets, to_offsets
from spans_model.training.examples import Example

SPANS_HELD_OUT_ONE_IN = 16
# Telling 2% from 4% takes several hundred clean comments.
CLEAN_HELD_OUT_ONE_IN = 4
RATER_KINDS = {
    "Insult": "insult",
    "Threat": "threat",
    "Identity based Attack": "identity_attack",
    "Profane/Obscene": "profanity",
    "Other Toxicity": "other",
}


@dataclass(frozen=True)
class PublicData:
    training: list[Example]
    # Toxic comments with the spans most raters marked (possibly none), and comments that nobody minded.
    development_spans: dict[str, tuple[Span, ...]]
    development_clean: list[str]


def read_public_data(folder: Path, consensus_votes: int) -> PublicData:
    """`consensus_votes` is how many raters the agreed spans of a comment count for."""
    official = _official_spans(folder / "toxic_spans/tsd_train.csv")
    trial = {row["text"] for row in _rows(folder / "toxic_spans/tsd_trial.csv")}
    # Test files are opened only to keep their texts out: the raters' files repeat them.
    excluded = {
        row["text"]
        for file in ("toxic_spans/tsd_test.csv", "civil_comments/eval.csv")
        for row in _rows(folder / file)
    }

    training, development, development_clean = [], {}, []
    for text, labellings in _raters_spans(folder / "toxic_spans/raters").items():
        if text in excluded:
            continue
        majority = _majority(labellings)
        if text in trial or _is_held_out(text, SPANS_HELD_OUT_ONE_IN):
            # Official labels often rest on one rater, and reward marking too much.
            development[text] = majority
        else:
            consensus = official.get(text, majority)
            training.append(Example(text, (*labellings, *[consensus] * consensus_votes)))

    for row in _rows(folder / "civil_comments/train.csv"):
        if not row["toxic"] or row["text"] in excluded or row["text"] in trial:
            continue
        toxic = float(row["toxic"]) == 1
        toxicity = float(row["toxicity"]) if row["toxicity"] else None
        is_rated_clean = toxicity is not None and toxicity <= CLEAN_TOXICITY
        if is_rated_clean and _is_held_out(row["text"], CLEAN_HELD_OUT_ONE_IN):
            development_clean.append(row["text"])
        else:
            has_no_spans = not toxic and (toxicity is None or toxicity <= 2 * CLEAN_TOXICITY)
            training.append(Example(row["text"], ((),) if has_no_spans else (), toxic))
    return PublicData(training, development, development_clean)


def _official_spans(file: Path) -> dict[str, tuple[Span, ...]]:
    return {row["text"]: from_offsets(json.loads(row["spans"])) for row in _rows(file)}


def _raters_spans(folder: Path) -> dict[str, list[tuple[Span, ...]]]:
    spans = defaultdict(list)
    for row in _rows(folder / "spans.csv"):
        span = Span(int(row["start"]), int(row["end"]), RATER_KINDS.get(row["type"]))
        spans[row["annotation"]].append(span)
    texts = {row["comment_id"]: row["comment_text"] for row in _rows(folder / "comments.csv")}
    labellings = defaultdict(list)
    for row in _rows(folder / "annotations.csv"):
        labellings[texts[row["comment_id"]]].append(tuple(spans[row["annotation"]]))
    return labellings


def _majority(labellings: list[tuple[Span, ...]]) -> tuple[Span, ...]:
    votes = Counter(offset for spans in labellings for offset in to_offsets(spans))
    return from_offsets(offset for offset, count in votes.items() if 2 * count > len(labellings))


def _is_held_out(text: str, one_in: int) -> bool:
    return zlib.crc32(text.encode()) % one_in == 0


def _rows(file: Path) -> list[dict[str, str]]:
    if not file.is_file():
        raise ModelError(f"{file} is missing. docs/models.md lists the files a recipe needs.")
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))
