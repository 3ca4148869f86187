"""Django looks for models here. Each lives with its feature."""

from moderation.accounts.models import Token, User
from moderation.audit.models import Event
from moderation.comments.models import Comment, Prediction, Source
from moderation.dashboard.models import Tally
from moderation.erasure.models import Erased
from moderation.learning.models import ModelVersion, Run
from moderation.learning.policy import Policy
from moderation.queue.models import QueueEntry, Skip
from moderation.reviews.models import Review
from moderation.scoring.models import Heartbeat
from moderation.team.models import Rule, Team
from moderation.uploads.models import Match, Upload
from moderation.webhooks.models import Delivery, Webhook

__all__ = [
    "Comment",
    "Delivery",
    "Erased",
    "Event",
    "Heartbeat",
    "Match",
    "ModelVersion",
    "Policy",
    "Prediction",
    "QueueEntry",
    "Review",
    "Rule",
    "Run",
    "Skip",
    "Source",
    "Tally",
    "Team",
    "Token",
    "Upload",
    "User",
    "Webhook",
]
