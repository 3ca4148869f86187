from collections.abc import Sequence
from hashlib import sha256

from django.db import models


class Erased(models.Model):
    """Enough to recognise an erased comment when an old file brings it again.

    There is none for an author, whose later comments must still be moderated.
    """

    digest = models.CharField(max_length=64, primary_key=True)


def digest_of(text: str, author: str, outside_id: str) -> str:
    return sha256(f"{author or outside_id}\0{text}".encode()).hexdigest()


def were_erased(comments: Sequence[tuple[str, str, str]]) -> list[bool]:
    """For each text, author and outside id."""
    if not Erased.objects.exists():
        return [False] * len(comments)
    digests = [digest_of(*comment) for comment in comments]
    found = set(Erased.objects.filter(pk__in=digests).values_list("pk", flat=True))
    return [digest in found for digest in digests]
