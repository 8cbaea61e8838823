"""Knowledge bases, their immutable versions, and the drafts that become versions."""

import json
from typing import Any, NoReturn

from django.db import models
from django.dispatch import receiver
from django.urls import reverse

from tewa.core.engines import engine_type
from tewa.core.engines.base import Json
from tewa.site.database import storable


class HoldsDocument(models.Model):
    # Text, because PostgreSQL's jsonb would reorder the rows of a table that is keyed by name.
    text = models.TextField()
    # Copied from the document, so that lists need not read it.
    name = models.CharField(max_length=200)
    engine = models.CharField(max_length=64)

    class Meta:
        abstract = True

    @property
    def method(self) -> str:
        return engine_type({"engine": self.engine}).title

    @property
    def document(self) -> Json:
        """A fresh copy each time."""
        document: Json = json.loads(self.text)
        return document

    @document.setter
    def document(self, document: Json) -> None:
        self.text = json.dumps(document, allow_nan=False)
        self.name = storable(str(document.get("name") or ""))[:200]
        self.engine = document["engine"]


class KnowledgeBase(models.Model):
    slug = models.SlugField(max_length=64, unique=True)
    retired = models.BooleanField(default=False)
    # Empty only inside the transaction that makes the first version.
    current = models.OneToOneField("Version", models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["slug"]

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return reverse("knowledge:detail", args=[self.slug])


def _never_changes(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("a published version never changes")


class Published(models.QuerySet["Version"]):
    update = delete = _never_changes


class Version(HoldsDocument):
    knowledge_base = models.ForeignKey(KnowledgeBase, models.PROTECT, related_name="versions")
    number = models.PositiveIntegerField()
    reason = models.TextField()
    author = models.CharField(max_length=200)
    publisher = models.CharField(max_length=200)
    published_at = models.DateTimeField(auto_now_add=True)
    # The checksum of the shipped document that it was loaded from; blank for a version of an admin.
    shipped_as = models.CharField(max_length=64, blank=True)
    overridden_checks = models.JSONField(default=list)

    objects = Published.as_manager()

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(
                fields=["knowledge_base", "number"], name="one_version_a_number"
            )
        ]

    def __str__(self) -> str:
        return f"{self.slug} v{self.number}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            _never_changes()
        # Or a new instance with an old id would overwrite that row.
        super().save(*args, **{**kwargs, "force_insert": True})

    delete = _never_changes

    def get_absolute_url(self) -> str:
        return reverse("knowledge:version", args=[self.slug, self.number])

    @property
    def slug(self) -> str:
        return self.knowledge_base.slug

    @property
    def is_current(self) -> bool:
        return self.knowledge_base.current_id == self.pk


class Draft(HoldsDocument):
    """Work towards a version. Its document is kept as typed, valid or not."""

    class State(models.TextChoices):
        OPEN = "open"
        PROPOSED = "proposed"
        REJECTED = "rejected"
        PUBLISHED = "published"
        DISCARDED = "discarded"

    slug = models.CharField(max_length=64)
    # Empty for the first version of a new knowledge base.
    base = models.ForeignKey(Version, models.PROTECT, null=True, related_name="+")
    author = models.CharField(max_length=200)
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    # Counts changes of the document, so that nobody saves over or approves one they have not seen.
    revision = models.PositiveIntegerField(default=1)
    reason = models.TextField(blank=True)
    reviewer = models.CharField(max_length=200, blank=True)
    verdict = models.TextField(blank=True)
    published_as = models.OneToOneField(Version, models.PROTECT, null=True, related_name="draft")
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-changed_at", "-pk"]

    def __str__(self) -> str:
        return f"draft {self.pk} of {self.slug}"

    def get_absolute_url(self) -> str:
        return reverse("knowledge:draft", args=[self.pk])

    @property
    def is_closed(self) -> bool:
        return self.state in (self.State.PUBLISHED, self.State.DISCARDED)

    @property
    def is_stale(self) -> bool:
        return not self.is_closed and self.base is not None and not self.base.is_current


class Trial(HoldsDocument):
    """A draft, as it was at one revision, scored on a scenario beside a published version."""

    draft = models.ForeignKey(Draft, models.CASCADE, related_name="trials")
    revision = models.PositiveIntegerField()
    against = models.ForeignKey(Version, models.PROTECT, related_name="+")
    data = models.ForeignKey("scenarios.TrackData", models.CASCADE, related_name="+")
    climate = models.CharField(max_length=16)
    job = models.OneToOneField("jobs.Job", models.PROTECT, related_name="+")
    result = models.JSONField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"trial {self.pk} of {self.draft}"

    def get_absolute_url(self) -> str:
        return reverse("knowledge:trial", args=[self.pk])


@receiver(models.signals.post_delete, sender=Trial)
def _stop_with_its_scenario(instance: Trial, **_: Any) -> None:
    instance.job.delete()
