from django.db import models


class Heartbeat(models.Model):
    """The last word from a worker."""

    worker = models.CharField(max_length=300, primary_key=True)
    queue = models.CharField(max_length=16, default="scoring")
    device = models.CharField(max_length=100, blank=True)
    seen_at = models.DateTimeField()
    problem = models.TextField(blank=True, help_text="Why it cannot score; empty when it can.")
