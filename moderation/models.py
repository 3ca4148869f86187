"""Django looks for models here. Each lives with its feature."""

from moderation.accounts.models import User
from moderation.comments.models import Comment, Prediction
from moderation.learning.models import ModelVersion, Run
from moderation.learning.policy import Policy
from moderation.queue.models import QueueEntry
from moderation.reviews.models import Review
from moderation.scoring.models import Heartbeat
from moderation.uploads.models import Upload

__all__ = [
    "Comment",
    "Heartbeat",
    "ModelVersion",
    "Policy",
    "Prediction",
    "QueueEntry",
    "Review",
    "Run",
    "Upload",
    "User",
]
