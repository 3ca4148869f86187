"""Choose a model's thresholds on development data."""

import csv
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path

from spans_model.config import DecodingConfig, Section, Share
from spans_model.decoding import decode
from spans_model.errors import ModelError
from spans_model.evaluation import CLEAN_TOXICITY
from spans_model.metrics import mean_or_none, span_quality
from spans_model.spans import Span
from spans_model.tagger import Tagger
from spans_model.training.public_data import Split

GROUP_SENTENCES = Path(__file__).parent.parent / "sentences" / "groups_development.csv"
# The share of the task's test comments that have no span. Development F1 is weighted to match.
SHARE_WITHOUT_SPANS = 0.2
GRID = tuple(
    DecodingConfig(score=score, peak=peak / 100, share_of_peak=share)
    for score, peak, share in product((0.3, 0.4, 0.5, 0.6, 0.7), range(15, 55, 5), (0.6, 0.7, 0.8))
)


class Limits(Section, frozen=True):
    """The largest shares of development texts that may get a highlight."""

    clean_highlighted: Share
    harmless_groups_highlighted: Share


def choose_thresholds(
    tagger: Tagger, data: Split, limits: Limits
) -> tuple[DecodingConfig, dict[str, float]]:
    """The thresholds with the best F1 among those that keep within the limits."""
    with GROUP_SENTENCES.open(encoding="utf-8", newline="") as stream:
        groups = list(csv.DictReader(stream))
    unlabelled = {
        "clean_highlighted": [
            c.text for c in data.development_rated if (c.toxicity or 0) <= CLEAN_TOXICITY
        ],
        "harmless_groups_highlighted": [row["text"] for row in groups if row["toxic"] == "0"],
        "group_attacks_highlighted": [row["text"] for row in groups if row["toxic"] == "1"],
    }
    decoders = {name: _decoder(tagger, texts) for name, texts in unlabelled.items()}
    labelled = _decoder(tagger, data.development_spans)

    allowed = []
    for config in GRID:
        quality = span_quality(labelled(config), list(data.development_spans.values()))
        f1 = (1 - SHARE_WITHOUT_SPANS) * (quality.f1_toxic or 0)
        figures = {"f1": round(f1 + SHARE_WITHOUT_SPANS * (quality.f1_clean or 0), 4)}
        for name, spans_under in decoders.items():
            figures[name] = round(mean_or_none(list(map(bool, spans_under(config)))) or 0, 4)
        if all(figures[name] <= getattr(limits, name) for name in limits.__struct_fields__):
            allowed.append((config, figures))
    if not allowed:
        raise ModelError("No thresholds keep highlights within the recipe's [limits]. Raise them.")
    return max(allowed, key=lambda option: option[1]["f1"])


def _decoder(
    tagger: Tagger, texts: Iterable[str]
) -> Callable[[DecodingConfig], list[tuple[Span, ...]]]:
    """Run the network once, to decode its output many times."""
    read = list(zip(texts, tagger.read(texts), strict=True))
    return lambda config: [decode(text, readings, config) for text, readings in read]
