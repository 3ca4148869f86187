"""Train a run's candidate: pre-training if asked for, gold, then any rounds of self-training."""

import random
from collections.abc import Sequence

from moderation.learning import unlabelled
from moderation.learning.models import Run
from moderation.learning.policy import Policy
from moderation.reviews.gold import Labelled
from spans_model.artefact import Artefact
from spans_model.training import fine_tuning
from spans_model.training.drafts import draft_tagger
from spans_model.training.examples import Example
from spans_model.training.self_training import label_traffic
from workers.run_reporter import RunReporter

MOST_PRETRAINING_TEXTS = 10_000
# Work is counted in characters trained on once. These weigh the rest against that.
GOLD_WORK = 4.3
LABELLING_WORK = 0.4
PRETRAINING_WORK = 1.5


def teach(
    run: Run, live: Artefact, reviews: Sequence[Labelled], reporter: RunReporter, work_after: float
) -> Artefact:
    policy, chooser = Policy.current(), random.Random(run.seed)
    gold = [Example(each.text, (each.spans,), bool(each.spans)) for each in reviews]
    gold_texts = [each.text for each in gold]
    corpus = unlabelled.any_texts(MOST_PRETRAINING_TEXTS, chooser) if run.pretrain else []
    pools = [
        unlabelled.silver_candidates(
            policy.silver_least_score, policy.silver_comments, gold_texts, chooser
        )
        for _ in range(policy.silver_rounds if run.kind == Run.Kind.SELF_TRAIN else 0)
    ]
    gold_work = GOLD_WORK * _characters(gold_texts)
    corpus_work = PRETRAINING_WORK * _characters(corpus)
    rounds_work = sum(gold_work + (1 + LABELLING_WORK) * _characters(p) for p in pools if p)
    reporter.expect(corpus_work + gold_work + rounds_work + work_after)

    start = live
    if run.encoder:
        reporter.phase(f"Downloading {run.encoder}.")
        start = fine_tuning.untrained_model(run.encoder, run.seed)
    if corpus:
        reporter.phase(f"Pre-training on {len(corpus):,} comments.", corpus_work)
        start = fine_tuning.pretrain_on(start, corpus, run.seed, reporter.step)

    reporter.phase(f"Training on {len(gold):,} reviews.", gold_work)
    model = fine_tuning.fine_tune(start, gold, reporter.step, run.seed)

    for number, pool in enumerate(pools, start=1):
        size = _characters(pool)
        message = f"Round {number}: labelling {len(pool):,} unreviewed comments."
        reporter.phase(message, LABELLING_WORK * size)
        silver = label_traffic(draft_tagger(model), pool, policy.silver_least_score)
        if not silver:
            reporter.phase("The model is sure of no unreviewed comment, so self-training stops.")
            break
        toxic = sum(any(example.labellings) for example in silver)
        reporter.phase(
            f"Round {number}: training on the reviews, with {toxic:,} toxic and "
            f"{len(silver) - toxic:,} clean model-labelled comments.",
            gold_work + size,
        )
        model = fine_tuning.fine_tune(start, gold, reporter.step, run.seed, silver)
    return model.configured(training=model.config.training | {"pretrained_on": len(corpus)})


def _characters(texts: Sequence[str]) -> int:
    return sum(map(len, texts))
