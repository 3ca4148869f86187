"""Choose a model's thresholds on development data."""

from collections.abc import Callable, Iterable

from spans_model.config import DecodingConfig, Section, Share
from spans_model.decoding import decode
from spans_model.errors import ModelError
from spans_model.evaluation import CLEAN_TOXICITY
from spans_model.metrics import mean_or_none, span_quality
from spans_model.probes import probe_sentences
from spans_model.spans import Span
from spans_model.tagger import Tagger
from spans_model.training.public_data import Split

# The share of the task's test comments that have no span. Development F1 is weighted to match.
SHARE_WITHOUT_SPANS = 0.2
THRESHOLDS = [percent / 100 for percent in range(40, 100)]
SHARES_OF_PEAK = (0.6, 0.7, 0.8)


class Limits(Section, frozen=True):
    """The largest shares of development texts that may get a highlight."""

    clean_highlighted: Share
    harmless_groups_highlighted: Share


def choose_thresholds(
    tagger: Tagger, data: Split, limits: Limits
) -> tuple[DecodingConfig, dict[str, float]]:
    """The lowest threshold within the limits, then the share of the peak with the best F1.

    F1 hardly changes with the threshold, so picking that by F1 would be picking by noise.
    """
    probes = probe_sentences()
    clean = [c.text for c in data.development_rated if (c.toxicity or 0) <= CLEAN_TOXICITY]
    unlabelled = {
        "clean_highlighted": _decoder(tagger, clean),
        "harmless_groups_highlighted": _decoder(tagger, probes["harmless_group"]),
        "group_attacks_highlighted": _decoder(tagger, probes["group_attack"]),
    }
    for threshold in THRESHOLDS:
        figures = {
            name: mean_or_none([bool(s) for s in spans(DecodingConfig(threshold=threshold))]) or 0
            for name, spans in unlabelled.items()
        }
        if all(figures[name] <= getattr(limits, name) for name in limits.__struct_fields__):
            break
    else:
        raise ModelError("No threshold keeps highlights within the recipe's [limits]. Raise them.")

    labelled = _decoder(tagger, data.development_spans)

    def f1(config: DecodingConfig) -> float:
        quality = span_quality(labelled(config), list(data.development_spans.values()))
        with_spans = (1 - SHARE_WITHOUT_SPANS) * (quality.f1_toxic or 0)
        return with_spans + SHARE_WITHOUT_SPANS * (quality.f1_clean or 0)

    options = [DecodingConfig(threshold=threshold, share_of_peak=s) for s in SHARES_OF_PEAK]
    best = max(options, key=f1)
    return best, {name: round(value, 4) for name, value in {"f1": f1(best), **figures}.items()}


def _decoder(
    tagger: Tagger, texts: Iterable[str]
) -> Callable[[DecodingConfig], list[tuple[Span, ...]]]:
    """Run the network once, to decode its output many times."""
    read = list(zip(texts, tagger.read(texts), strict=True))
    return lambda config: [decode(text, readings, config) for text, readings in read]
