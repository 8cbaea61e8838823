from typing import Any, TypedDict

from django.db import models
from django.urls import reverse

from tewa.accounts.models import User
from tewa.jobs.models import Job
from tewa.site.storage import Stored

NAME_LENGTH = 200


class Source(TypedDict, total=False):
    """An uploaded table, or a pinned scenario whose rows the job saves as `file`."""

    name: str
    file: Stored
    answers: dict[str, str]
    scenario: dict[str, Any]


class Study(models.Model):
    class Kind(models.TextChoices):
        RULES = "rules", "Rule learning"
        PROFILE = "profile", "Doddington profile"

    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=NAME_LENGTH)
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    archived = models.BooleanField(default=False)
    columns = models.JSONField(default=list, help_text="Those of its first table, once read.")
    latest = models.ForeignKey("Revision", models.SET_NULL, null=True, related_name="+")
    current = models.ForeignKey(
        "Revision",
        models.SET_NULL,
        null=True,
        related_name="+",
        help_text="The last with a result.",
    )

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("studies:detail", args=[self.pk])

    @property
    def job(self) -> Job:
        assert self.latest is not None
        return self.latest.job

    @property
    def folder(self) -> str:
        return f"studies/{self.pk}"


class Revision(models.Model):
    """One analysis of a study's data. Once it has a result it has a number, and never changes."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField(null=True)
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    change = models.TextField(help_text="What set it apart from the one before.")
    sources = models.JSONField()
    settings = models.JSONField()
    headline = models.TextField(blank=True)
    format_version = models.PositiveSmallIntegerField(null=True)
    files = models.JSONField(default=dict)

    class Meta:
        ordering = ["-id"]
        constraints = [models.UniqueConstraint("study", "number", name="one_revision_a_number")]

    def __str__(self) -> str:
        return f"{self.study}, revision {self.number}"

    def get_absolute_url(self) -> str:
        return f"{reverse('studies:detail', args=[self.study_id])}?revision={self.number}"


class Prediction(models.Model):
    """A new table, scored with one revision's rule list."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="predictions")
    job = models.OneToOneField(Job, models.PROTECT, related_name="+")
    source = models.JSONField()
    file = models.JSONField(null=True)
    rows = models.PositiveBigIntegerField(null=True)
    positives = models.PositiveBigIntegerField(null=True, help_text="Rows from probability 0.5.")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return str(self.source["name"])

    def get_absolute_url(self) -> str:
        return reverse("studies:prediction", args=[self.pk])
