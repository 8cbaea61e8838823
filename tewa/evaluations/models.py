from typing import Any

from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from tewa.accounts.models import User
from tewa.core.tracks.base import Asset
from tewa.jobs.models import Job
from tewa.knowledge.models import Version
from tewa.scenarios.models import ASSET_FIELDS, Scenario, TrackData
from tewa.site import storage
from tewa.site.errors import Conflict

NOTE_LENGTH = 4000
MAX_RANKED = 100
SHEET_JOB = "evaluations.write_sheet"


class Evaluation(models.Model):
    """It pins all that its scores rest on, so nothing that changes later can change them."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="evaluations")
    data = models.ForeignKey(TrackData, models.CASCADE, related_name="+")
    assets = models.JSONField(help_text="Copies from the library, each with its id there.")
    annotations = models.JSONField()
    climate = models.CharField(max_length=20)
    program_version = models.CharField(max_length=50)

    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    archived = models.BooleanField(default=False)
    job = models.OneToOneField(Job, models.PROTECT, related_name="evaluation")

    # Both are set together, once every part has been scored.
    parts = models.JSONField(default=list, help_text="Each part's range of tracks and its file.")
    summary = models.JSONField(null=True, help_text="Of its first knowledge base.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"evaluation {self.pk} of {self.scenario}"

    def get_absolute_url(self) -> str:
        return reverse("evaluations:detail", args=[self.pk])

    @property
    def status(self) -> str:
        return self.job.status

    @property
    def folder(self) -> str:
        return f"evaluations/{self.pk}"

    @property
    def versions(self) -> list[Version]:
        fetched = "pins" in getattr(self, "_prefetched_objects_cache", {})
        pins = self.pins.all() if fetched else self.pins.select_related("version__knowledge_base")
        return [pin.version for pin in pins]

    @property
    def slugs(self) -> list[str]:
        return [version.slug for version in self.versions]

    @property
    def sheets(self) -> models.QuerySet[Job]:
        """The jobs that write its scores as xlsx. The result of each is its file."""
        return Job.objects.filter(kind=SHEET_JOB, payload__evaluation=self.pk)

    def require_scores(self) -> None:
        if not self.parts:
            raise Conflict(f"This evaluation has no scores: its status is {self.status}.")

    def core_assets(self) -> list[Asset]:
        return [Asset(**{name: asset[name] for name in ASSET_FIELDS}) for asset in self.assets]


class Pin(models.Model):
    """One of an evaluation's knowledge bases, at the version that was current then."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="pins")
    version = models.ForeignKey(Version, models.PROTECT, related_name="+")
    position = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return str(self.version)


class Remark(models.Model):
    """What a person says of a moment."""

    time = models.FloatField(help_text="Unix time, or seconds from the start if there is no date.")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    author_name = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["time", "id"]


class AnalystRanking(Remark):
    """A person's own order. It is of the tracks, so all their evaluations share it."""

    data = models.ForeignKey(TrackData, models.CASCADE, related_name="+")
    tracks = models.JSONField(help_text="Targets' ids, the most threatening first.")

    def __str__(self) -> str:
        return f"ranking {self.pk} by {self.author_name}"


class Note(Remark):
    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="notes")
    track = models.TextField(blank=True, help_text="Blank for a note on the whole picture.")
    text = models.TextField()

    def __str__(self) -> str:
        return f"note {self.pk} on evaluation {self.evaluation_id}"


class Recomputation(models.Model):
    """A check of the stored scores against fresh ones. The verdict is its job's result."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="recomputations")
    job = models.OneToOneField(Job, models.PROTECT, related_name="recomputation")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"recomputation {self.pk} of evaluation {self.evaluation_id}"


# Signals, because purging a scenario takes its evaluations with it.
@receiver(post_delete, sender=Evaluation)
@receiver(post_delete, sender=Recomputation)
def _delete_job(instance: Evaluation | Recomputation, **_: Any) -> None:
    Job.objects.filter(pk=instance.job_id).delete()


@receiver(post_delete, sender=Evaluation)
def _free_files(instance: Evaluation, **_: Any) -> None:
    from tewa.evaluations.reading import close_all

    instance.sheets.delete()
    storage.remove(instance.folder)
    close_all()
