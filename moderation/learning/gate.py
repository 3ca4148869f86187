"""Whether there are enough reviews to retrain, and whether the result may go live."""

from dataclasses import dataclass
from statistics import fmean

from moderation.reviews.gold import HOLD_OUT_ONE_IN, Gold
from spans_model.metrics import SpanQuality

FEWEST_TEXTS = 100
FEWEST_HELD_OUT = 10


@dataclass(frozen=True)
class Verdict:
    promote: bool
    reason: str


def too_few_reviews(training: Gold, held_out: Gold) -> str:
    """Why a run on this data would prove nothing, or "" if it can go ahead."""
    texts = len(training) + len(held_out)
    if texts < FEWEST_TEXTS:
        return (
            f"Retraining needs {FEWEST_TEXTS} reviewed comments and there are {texts}: "
            f"review {FEWEST_TEXTS - texts} more. Identical texts count once, and a comment "
            "removed with nothing highlighted does not count."
        )
    if len(held_out) < FEWEST_HELD_OUT or not training:
        return (
            f"Too few reviews are held out. Review about {FEWEST_HELD_OUT * HOLD_OUT_ONE_IN} more."
        )
    return ""


def judge(live: SpanQuality, candidate: SpanQuality) -> Verdict:
    figures = (
        f"F1 on held-out reviews is {candidate.f1:.3f}, against the live model's {live.f1:.3f}"
    )
    if candidate.f1_toxic is None:
        return Verdict(
            False,
            "No held-out review has a highlight, so a model that marks nothing would look "
            "perfect. Review more toxic comments.",
        )
    if candidate.f1 <= live.f1:
        return Verdict(False, f"The new model is no better: its {figures}.")
    # Where most comments are clean, marking nothing beats a good model on plain F1.
    if not candidate.f1_toxic or _balanced(candidate) < _balanced(live):
        return Verdict(
            False,
            f"The new model's {figures}, but it is worse when toxic and clean comments "
            "count equally.",
        )
    return Verdict(True, f"The new model went live: its {figures}.")


def _balanced(quality: SpanQuality) -> float:
    return fmean(f1 for f1 in (quality.f1_toxic, quality.f1_clean) if f1 is not None)
