"""The two ways in which a recipe can turn the public files into training and development data."""

import random
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from spans_model.config import Count, Section, Share
from spans_model.evaluation import CLEAN_TOXICITY
from spans_model.spans import Span, from_offsets, to_offsets
from spans_model.training.contrasts import fill_in_written, write_contrasts
from spans_model.training.examples import Example
from spans_model.training.group_swaps import swap_in_groups
from spans_model.training.public_files import CivilComment, PublicFiles, identity

SPANS_HELD_OUT_ONE_IN = 16
# Telling 2% from 4% takes several hundred clean comments.
RATED_HELD_OUT_ONE_IN = 5
# A comment's score target rises from 0 to 1 between these shares of raters.
SCORE_RAMP = (0.2, 0.7)
# With no span to learn from, a short comment shows best which words are to blame.
LONGEST_IMPLIED = 200


@dataclass(frozen=True)
class Split:
    training: list[Example]
    development_spans: dict[str, tuple[Span, ...]]
    development_rated: list[CivilComment] = field(default_factory=list)


class OfficialData(Section, frozen=True, tag_field="source", tag="official"):
    """The task's own training file: toxic comments only."""

    development_share: Share = 0.2
    # Longer comments are left out of training. 0 keeps all.
    longest_words: Count = 0

    def split(self, files: PublicFiles, seed: int) -> Split:
        labelled = list(files.official_spans("train").items())
        random.Random(seed).shuffle(labelled)
        held_out = max(round(self.development_share * len(labelled)), 1)
        training = [
            Example(text, (spans,))
            for text, spans in labelled[held_out:]
            if not self.longest_words or len(text.split()) <= self.longest_words
        ]
        return Split(training, dict(labelled[:held_out]))


class TrafficData(Section, frozen=True, tag_field="source", tag="traffic"):
    """Each rater's own spans, clean comments, and sentences that cure known biases."""

    # How many raters a comment's agreed spans count for, beside each rater's own.
    consensus_votes: Count = 3
    # Agreed spans are the task's official ones where it has any, or always the majority's.
    consensus: Literal["official", "majority"] = "official"
    # The share of the labelled Civil Comments to train on.
    civil_share: Share = 1
    # Also take a comment for toxic if most raters marked a span or a kind of abuse in it, and
    # take none for free of spans unless its toxicity is known.
    implied_scores: bool = False
    group_swaps: Count = 0
    contrasts: Count = 0
    written: Count = 0

    def split(self, files: PublicFiles, seed: int) -> Split:
        official = files.official_spans("train") if self.consensus == "official" else {}
        chooser = random.Random(seed)
        trial = set(map(identity, files.official_spans("trial")))
        data = Split([], {})
        for text, labellings in files.raters_spans.items():
            majority = _majority(labellings)
            if identity(text) in trial or _is_held_out(text, SPANS_HELD_OUT_ONE_IN):
                # Official labels often rest on one rater, and reward marking too much.
                data.development_spans[text] = majority
            else:
                consensus = [official.get(text, majority)] * self.consensus_votes
                toxic = True if self.implied_scores and majority else None
                data.training.append(Example(text, (*labellings, *consensus), toxic))

        for comment in files.civil_comments:
            if comment.toxicity is not None and _is_held_out(comment.text, RATED_HELD_OUT_ONE_IN):
                data.development_rated.append(comment)
            elif (example := self._scored(comment)) and chooser.random() < self.civil_share:
                data.training.append(example)

        data.training.extend(swap_in_groups(data.training, self.group_swaps, seed))
        data.training.extend(write_contrasts(self.contrasts, seed))
        data.training.extend(fill_in_written(self.written, seed))
        return data

    def _scored(self, comment: CivilComment) -> Example | None:
        text, toxic, toxicity = comment.text, comment.toxic, comment.toxicity
        if toxicity is not None:
            low, high = SCORE_RAMP
            score = min(max((toxicity - low) / (high - low), 0), 1)
            return Example(text, ((),) if toxicity <= 2 * CLEAN_TOXICITY else (), score)
        if toxic is not None:
            return Example(text, () if toxic or self.implied_scores else ((),), toxic)
        is_implied = self.implied_scores and comment.abusive and len(text) <= LONGEST_IMPLIED
        return Example(text, (), True) if is_implied else None


def _majority(labellings: Sequence[tuple[Span, ...]]) -> tuple[Span, ...]:
    votes = Counter(offset for spans in labellings for offset in to_offsets(spans))
    return from_offsets(offset for offset, count in votes.items() if 2 * count > len(labellings))


def _is_held_out(text: str, one_in: int) -> bool:
    return zlib.crc32(identity(text).encode()) % one_in == 0
