from django.db import models

from tewa.accounts.models import User
from tewa.scenarios.models import TrackData

MAX_RANKED = 100


class AnalystRanking(models.Model):
    """A person's own order at a moment. It is of the tracks, so all their evaluations share it."""

    data = models.ForeignKey(TrackData, models.CASCADE, related_name="+")
    time = models.FloatField(help_text="Unix time, or seconds from the start if there is no date.")
    tracks = models.JSONField(help_text="Targets' ids, the most threatening first.")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    author_name = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["time", "id"]

    def __str__(self) -> str:
        return f"ranking {self.pk} by {self.author_name}"
