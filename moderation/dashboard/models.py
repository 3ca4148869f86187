from django.db import models


class Tally(models.Model):
    """A day's totals, stored once it is over so that the dashboard need not read every review."""

    day = models.DateField(primary_key=True)
    reviews = models.JSONField(help_text="A row of sums for each model version.")
    posted = models.PositiveIntegerField(help_text="Comments that came through the API.")
    last_posted = models.BigIntegerField(help_text="The id of the last, up to this day.")
