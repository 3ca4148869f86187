from moderation.queue.models import QueueEntry
from moderation.reviews.models import Review
from moderation.reviews.second_opinions import second_review_of

DISPUTED = QueueEntry.objects.filter(disputed=True)
LISTED = 20


def oldest_disputes() -> list[tuple[QueueEntry, list[Review]]]:
    """Each with the review that stands, then the second."""
    entries = DISPUTED.select_related("comment", "review__moderator").order_by("pk")[:LISTED]
    return [(each, [*filter(None, [each.review, second_review_of(each.pk)])]) for each in entries]
