"""Whether there are enough reviews to retrain, and whether the result may go live."""

from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from statistics import fmean

from moderation.reviews.held_out import HOLD_OUT_ONE_IN
from spans_model import Prediction, Span
from spans_model.metrics import bootstrap_means, calibration_error, span_f1, span_quality

FEWEST_TEXTS = 100
FEWEST_HELD_OUT = 10
LEAST_CHANCE_OF_BETTER = 0.9
TOXIC_MARGIN = 0.1
CLEAN_MARGIN = 0.05
CALIBRATION_MARGIN = 0.05
GOOD_CALIBRATION = 0.1
# For each sort of built-in sentence: its check's name, and the share to get right. A fixed
# floor, because margins would let each run lose a little more.
PROBE_FLOORS = {
    "abuse": ("Plain abuse highlighted", 0.8),
    "threat": ("Threats highlighted", 0.6),
    "group_attack": ("Attacks on a group highlighted", 0.6),
    "harmless_group": ("Harmless mentions of a group left alone", 0.9),
}


@dataclass(frozen=True)
class Showing:
    """One model's predictions on the held-out reviews, and on each sort of built-in sentence."""

    held_out: Sequence[Prediction]
    probes: Mapping[str, Sequence[Prediction]]


@dataclass(frozen=True)
class Check:
    name: str
    rule: str
    live: float | None
    candidate: float | None
    passed: bool


@dataclass(frozen=True)
class Verdict:
    promote: bool
    reason: str
    checks: Sequence[Check] = ()


def too_few_reviews(training: Sized, held_out: Sized) -> str:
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


def judge(gold: Sequence[Sequence[Span]], live: Showing, candidate: Showing) -> Verdict:
    if not any(gold):
        return Verdict(
            False,
            "No held-out review has a highlight, so a model that marks nothing would look "
            "perfect. Review more toxic comments.",
        )
    checks = [*_on_reviews(gold, live.held_out, candidate.held_out), *_on_probes(live, candidate)]
    f1 = checks[0]
    figures = f"F1 on held-out reviews is {f1.candidate:.3f}, against {f1.live:.3f} before."
    if failed := [check.name for check in checks if not check.passed]:
        return Verdict(False, f"{figures} Checks not passed: {'; '.join(failed)}.", checks)
    return Verdict(True, f"{figures} Every check passed.", checks)


def _on_reviews(
    gold: Sequence[Sequence[Span]], live: Sequence[Prediction], candidate: Sequence[Prediction]
) -> Iterator[Check]:
    old, new = (span_quality([p.spans for p in each], gold) for each in (live, candidate))
    gains = [
        span_f1(after.spans, wanted) - span_f1(before.spans, wanted)
        for wanted, before, after in zip(gold, live, candidate, strict=True)
    ]
    chance = fmean(mean > 0 for mean in bootstrap_means(gains))
    rule = f"Higher in {LEAST_CHANCE_OF_BETTER:.0%} of resamples; it was in {chance:.1%}"
    yield Check("A clear gain in F1", rule, old.f1, new.f1, chance >= LEAST_CHANCE_OF_BETTER)

    for sort, margin, before, after in (
        ("toxic", TOXIC_MARGIN, old.f1_toxic, new.f1_toxic),
        ("clean", CLEAN_MARGIN, old.f1_clean, new.f1_clean),
    ):
        if before is not None and after is not None:
            passed = after > 0 and after >= before - margin
            rule = f"Above 0, and at most {margin} lower"
            yield Check(f"F1 on {sort} comments", rule, before, after, passed)

    toxic = list(map(bool, gold))
    before, after = (calibration_error([p.score for p in e], toxic) or 0 for e in (live, candidate))
    rule = f"At most {GOOD_CALIBRATION}, or at most {CALIBRATION_MARGIN} higher"
    passed = after <= max(GOOD_CALIBRATION, before + CALIBRATION_MARGIN)
    yield Check("Calibration error of the score", rule, before, after, passed)


def _on_probes(live: Showing, candidate: Showing) -> Iterator[Check]:
    for sort in candidate.probes:
        name, floor = PROBE_FLOORS[sort]
        before, after = (
            fmean(bool(p.spans) != (sort == "harmless_group") for p in each.probes[sort])
            for each in (live, candidate)
        )
        rule = f"At least {floor}, or no lower"
        yield Check(name, rule, before, after, after >= min(floor, before))
