import pytest

from moderation.learning.gate import Showing, judge, too_few_reviews
from spans_model import Prediction, Span

WORD = (Span(0, 5),)
GOLD = [WORD] * 20 + [()] * 80
MARKED, UNMARKED = Prediction(0.95, WORD), Prediction(0.05)


def showing(missed=0, false_alarms=0, unmarked=UNMARKED, **probes_wrong):
    held_out = [unmarked] * missed + [MARKED] * (20 - missed + false_alarms)
    held_out += [unmarked] * (80 - false_alarms)
    probes = {}
    for sort in ("abuse", "threat", "group_attack", "harmless_group"):
        right, wrong = (UNMARKED, MARKED) if sort == "harmless_group" else (MARKED, UNMARKED)
        probes[sort] = [wrong] * (count := probes_wrong.get(sort, 0)) + [right] * (10 - count)
    return Showing(held_out, probes)


def failed(candidate, live=None):
    verdict = judge(GOLD, live or showing(missed=5, false_alarms=30), candidate)
    names = [check.name for check in verdict.checks if not check.passed]
    assert verdict.promote is not bool(names)
    return names


@pytest.mark.parametrize(
    ("candidate", "names"),
    [
        (showing(missed=5, false_alarms=10), []),
        (showing(missed=5, false_alarms=29), ["A clear gain in F1"]),
        (showing(missed=9), ["F1 on toxic comments"]),
        (showing(missed=20), ["F1 on toxic comments"]),
        (showing(unmarked=Prediction(0.6)), ["Calibration error of the score"]),
        (showing(abuse=3), ["Plain abuse highlighted"]),
        (showing(threat=5), ["Threats highlighted"]),
        (showing(group_attack=5), ["Attacks on a group highlighted"]),
        (showing(harmless_group=2), ["Harmless mentions of a group left alone"]),
    ],
)
def test_each_check_alone_stops_a_candidate(candidate, names):
    assert failed(candidate) == names


def test_a_gain_on_toxic_comments_cannot_buy_false_alarms():
    assert failed(showing(false_alarms=5), live=showing(missed=20)) == ["F1 on clean comments"]


def test_marking_nothing_fails_even_against_a_model_that_finds_nothing():
    assert failed(showing(missed=20), showing(20, 40)) == ["F1 on toxic comments"]


def test_a_candidate_need_not_beat_a_floor_that_the_live_model_misses():
    assert failed(showing(threat=6), showing(missed=10, threat=6)) == []


def test_nothing_passes_without_a_toxic_review_held_out():
    assert not judge([()] * 100, showing(), showing(missed=20)).promote


def test_a_shortage_says_how_many_reviews_are_missing():
    assert "review 60 more" in too_few_reviews(range(30), range(10))
