"""One run: train a candidate, compare it with the live model, and keep the better."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from django.db import connection

from moderation.learning import runs
from moderation.learning.gate import Showing, judge, too_few_reviews
from moderation.learning.models import Run
from moderation.reviews.gold import Labelled, split_gold
from spans_model import Tagger
from spans_model.artefact import Artefact
from spans_model.errors import UnusableEncoder
from spans_model.metrics import span_f1, span_quality
from spans_model.probes import probe_sentences
from workers.model_store import live_version, read_version, save_version
from workers.run_reporter import RunReporter

# Mostly the export of the candidate, in the units of `teaching`.
COMPARING_WORK = 200_000
MOST_DIFFERENCES = 30

logger = logging.getLogger(__name__)


def perform_run(run_id: int) -> None:
    reporter = RunReporter(run_id)
    with reporter.beating():
        try:
            _retrain(Run.objects.get(pk=run_id), reporter)
        except UnusableEncoder as error:
            runs.fail_run(run_id, str(error))
        except Exception as error:
            logger.exception("Run %s failed.", run_id)
            connection.close()
            runs.interrupt_run(run_id, f"Training failed: {str(error).rstrip('.')}.")


def _retrain(run: Run, reporter: RunReporter) -> None:
    reporter.phase("Reading the reviews.")
    training, held_out = split_gold(run.last_review)
    if shortage := too_few_reviews(training, held_out):
        return runs.give_up_run(run.pk, shortage)
    # Importing torch takes seconds, which a run without enough reviews need not wait for.
    from workers.teaching import teach

    rival = live_version()
    live = read_version(rival)
    candidate = teach(run, live, training, reporter, COMPARING_WORK)

    reporter.phase(f"Comparing both models on {len(held_out):,} other reviews.", COMPARING_WORK)
    probes = probe_sentences() if "en" in candidate.config.text.languages else {}
    showings = {
        "live": _show(live, held_out, probes),
        "candidate": _show(candidate, held_out, probes),
    }
    gold = [each.spans for each in held_out]
    verdict = judge(gold, **showings)
    result: dict[str, Any] = {
        "trained_on": len(training),
        "held_out": len(held_out),
        "rival": rival.pk,
        "checks": [asdict(check) for check in verdict.checks],
        **_differences(held_out, **showings),
    }
    for name, showing in showings.items():
        result[name] = asdict(span_quality([p.spans for p in showing.held_out], gold))

    connection.close()  # The database may have restarted during all this.
    if reporter.report():
        version = save_version(
            candidate,
            name=f"{_verb(run)} on {len(training):,} reviews",
            parent=None if run.encoder else rival,
            last_review=run.last_review,
            scores=result["candidate"],
        )
        runs.conclude_run(run.pk, version, rival.pk, verdict, result)


def _verb(run: Run) -> str:
    if run.kind == Run.Kind.SELF_TRAIN:
        return "Self-trained"
    return "Trained" if run.encoder else "Retrained"


def _show(
    model: Artefact, held_out: Sequence[Labelled], probes: Mapping[str, Sequence[str]]
) -> Showing:
    """Through the runtime that would serve the model."""
    tagger = Tagger(model)
    on_probes = {sort: tagger.predict(texts) for sort, texts in probes.items()}
    return Showing(tagger.predict(each.text for each in held_out), on_probes)


def _differences(held_out: Sequence[Labelled], live: Showing, candidate: Showing) -> dict[str, Any]:
    """The comments that the two models mark differently, by id. Losses come first."""
    found: list[dict[str, Any]] = [
        {
            "comment": each.comment_id,
            "gain": round(span_f1(new.spans, each.spans) - span_f1(old.spans, each.spans), 3),
            "spans": {
                "live": old.as_dict()["spans"],
                "candidate": new.as_dict()["spans"],
                "review": [span.as_dict() for span in each.spans],
            },
        }
        for each, old, new in zip(held_out, live.held_out, candidate.held_out, strict=True)
        if span_f1(old.spans, new.spans) < 1
    ]
    found.sort(key=lambda difference: difference["gain"])
    half = MOST_DIFFERENCES // 2
    listed = found if len(found) <= MOST_DIFFERENCES else found[:half] + found[-half:]
    return {"differing": len(found), "differences": listed}
