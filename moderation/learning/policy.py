from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from moderation.prepared import Prepared


def _between(least: float, most: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def _count(label: str, default: int, least: int = 0, most: int = 10**6) -> models.IntegerField:
    return models.IntegerField(label, default=default, validators=_between(least, most))


class Order(models.TextChoices):
    RISK = "risk", "Riskiest first"
    UNCERTAINTY = "uncertainty", "Least certain first"
    AGE = "age", "Oldest first"


class Policy(models.Model):
    """How the site learns. There is one row. For an interval or a count, 0 is never."""

    retrain_every_hours = _count("Retrain every (hours)", 24)
    retrain_after_reviews = _count("Retrain after (new reviews)", 500)
    self_train_every_hours = _count("Self-train every (hours)", 7 * 24)
    self_train_after_reviews = _count("Self-train after (new reviews)", 2_500)

    silver_least_score = models.FloatField(
        "Lowest toxicity score", default=0.8, validators=_between(0.5, 1)
    )
    silver_comments = _count("Most toxic comments a round", 10_000, 1, 100_000)
    silver_rounds = _count("Rounds", 2, 1, 5)

    needs_approval = models.BooleanField("A new model waits for an admin’s approval", default=False)

    queue_order = models.CharField("Order", max_length=16, choices=Order, default=Order.RISK)
    random_percent = _count("Drawn at random (%)", 4, most=100)
    unassisted_percent = _count("Shown without highlights (%)", 3, most=100)
    second_review_percent = _count("Reviewed a second time (%)", 5, most=100)

    created_at = models.DateTimeField(auto_now_add=True)

    @classmethod
    def current(cls) -> "Policy":
        return _STORED.first() or cls.objects.get_or_create(pk=1)[0]


_STORED = Prepared(Policy.objects.all())

SECTIONS = {
    "Automatic runs": [
        "retrain_every_hours",
        "retrain_after_reviews",
        "self_train_every_hours",
        "self_train_after_reviews",
        "needs_approval",
    ],
    "Self-training": ["silver_least_score", "silver_comments", "silver_rounds"],
    "The queue": ["queue_order", "random_percent", "unassisted_percent", "second_review_percent"],
}
EDITABLE = [name for names in SECTIONS.values() for name in names]
