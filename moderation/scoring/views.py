from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse

from moderation.errors import Unavailable
from moderation.scoring.health import scoring_problem
from moderation.scoring.live import score_now


def healthz(request: HttpRequest) -> JsonResponse:
    """Open to all, so it names the part that is not ready and leaves the cause to the log."""
    try:
        waiting_for = "scoring worker" if scoring_problem() else None
        if not waiting_for:
            score_now([], deadline=2)
    except DatabaseError:
        waiting_for = "database"
    except Unavailable:
        waiting_for = "live scorer"
    body = {"ready": not waiting_for, "waiting_for": waiting_for}
    return JsonResponse(body, status=503 if waiting_for else 200)
