from django.core.validators import MaxValueValidator, RegexValidator
from django.db import models
from django.db.models import ExpressionWrapper, Q
from django.utils import timezone

UNFINISHED = Q(finished_at__isnull=True)
NOT_AN_ENCODER = "Give an encoder’s name on Hugging Face, such as FacebookAI/xlm-roberta-base."


class ModelVersion(models.Model):
    """A trained model. Its files never change."""

    name = models.CharField(max_length=100)
    live = models.BooleanField(default=False)
    parent = models.ForeignKey("self", models.PROTECT, null=True)
    replaced = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="Where a rollback leads."
    )
    pruned = models.BooleanField(default=False, help_text="Its files are gone or going.")
    folder = models.CharField(max_length=200, help_text="In the file storage.")
    base_folder = models.CharField(max_length=200, help_text="The base encoder, kept with it.")
    base_checksum = models.CharField(max_length=64)
    encoder = models.CharField(max_length=200, blank=True, help_text="Its name on Hugging Face.")
    languages = models.JSONField(default=list, help_text="ISO 639 codes of what it reads.")
    recipe = models.JSONField()
    last_review = models.BigIntegerField(null=True, help_text="Its data: reviews up to this id.")
    scores = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["live"], condition=Q(live=True), name="one_live_model")
        ]


class Run(models.Model):
    class Kind(models.TextChoices):
        RETRAIN = "retrain"
        SELF_TRAIN = "self_train", "Self-train"

    class Trigger(models.TextChoices):
        MANUAL = "manual"
        SCHEDULE = "schedule"
        REVIEWS = "reviews", "New reviews"
        REPEAT = "repeat", "Second try"

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        PROMOTED = "promoted"
        REJECTED = "rejected"
        AWAITING_APPROVAL = "awaiting_approval", "Awaiting approval"
        SKIPPED = "skipped"
        FAILED = "failed"
        CANCELLED = "cancelled"

    kind = models.CharField(max_length=16, choices=Kind)
    encoder = models.CharField(
        max_length=200,
        blank=True,
        validators=[RegexValidator(r"\A\w[\w.-]*(/\w[\w.-]*)?\Z", NOT_AN_ENCODER)],
        help_text="Start from this Hugging Face encoder instead of the live model.",
    )
    pretrain = models.BooleanField(default=False, help_text="On the site's own comments first.")
    seed = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(32_767)])
    last_review = models.BigIntegerField(default=0, help_text="It trains on reviews up to this id.")
    trigger = models.CharField(max_length=16, choices=Trigger, default=Trigger.MANUAL)
    started_by = models.ForeignKey("moderation.User", models.PROTECT, null=True)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED)
    to_repeat = models.BooleanField(default=False, help_text="What failed it may have passed.")
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True, help_text="What it is doing, or how it ended.")
    log = models.JSONField(default=list)
    losses = models.JSONField(default=list)
    result = models.JSONField(null=True, help_text="Both models' scores on held-out reviews.")
    candidate = models.OneToOneField(ModelVersion, models.PROTECT, null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                ExpressionWrapper(UNFINISHED, models.BooleanField()),
                condition=UNFINISHED,
                name="one_unfinished_run",
            )
        ]

    @property
    def loss_curve(self) -> list[tuple[str, float]]:
        return [("", loss) for loss in self.losses]

    @property
    def seconds_left(self) -> int | None:
        """An estimate from the pace so far, once there is enough of it."""
        if self.finished_at or not self.started_at or self.progress < 0.05:
            return None
        elapsed = (timezone.now() - self.started_at).total_seconds()
        return round(elapsed * (1 - self.progress) / self.progress)
