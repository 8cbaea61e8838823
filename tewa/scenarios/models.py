import secrets
from dataclasses import fields

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse

from tewa.accounts.models import User
from tewa.core.tracks import base
from tewa.jobs.models import Job
from tewa.site.errors import Conflict

NAME_LENGTH = 200
ASSET_FIELDS = tuple(field.name for field in fields(base.Asset))


def _between(least: float, most: float) -> list[MinValueValidator | MaxValueValidator]:
    return [MinValueValidator(least), MaxValueValidator(most)]


def new_folder() -> str:
    """Not named by the id, because an upload is stored before its scenario has one."""
    return f"scenarios/{secrets.token_hex(8)}"


class Asset(models.Model):
    """An entry in the team's library. An evaluation keeps a copy, so it may change or go."""

    name = models.CharField(max_length=NAME_LENGTH)
    lat = models.FloatField("latitude", null=True, blank=True, validators=_between(-90, 90))
    lon = models.FloatField("longitude", null=True, blank=True, validators=_between(-180, 180))
    x_m = models.FloatField("east (m)", null=True, blank=True, validators=_between(-1e8, 1e8))
    y_m = models.FloatField("north (m)", null=True, blank=True, validators=_between(-1e8, 1e8))
    altitude_m = models.FloatField("altitude (m)", default=0, validators=_between(-500, 1e5))
    priority = models.FloatField(default=base.DEFAULT_PRIORITY, validators=_between(0, 1))
    radius_m = models.FloatField(
        "radius (m)", default=base.DEFAULT_RADIUS_M, validators=_between(0, 2e6)
    )

    class Meta:
        ordering = ["name", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def geographic(self) -> bool:
        return self.lat is not None

    def as_core(self) -> base.Asset:
        return base.Asset(**{name: getattr(self, name) for name in ASSET_FIELDS})


class Scenario(models.Model):
    class Source(models.TextChoices):
        UPLOAD = "upload", "Uploaded"
        BUILDER = "builder", "Built"
        EXERCISE = "exercise", "Generated"
        DEMO = "demo", "Demo"

    name = models.CharField(max_length=NAME_LENGTH)
    description = models.TextField(blank=True)
    source = models.CharField(max_length=10, choices=Source, default=Source.UPLOAD)
    recipe = models.JSONField(null=True, help_text="The builder's plan or the exercise's settings.")
    demo = models.CharField(max_length=50, blank=True, help_text="The slug of a shipped demo.")
    owner = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    archived = models.BooleanField(default=False)

    folder = models.CharField(max_length=100, default=new_folder, editable=False)
    job = models.OneToOneField(Job, models.PROTECT, related_name="scenario")
    options = models.JSONField(default=dict, help_text="How its files were last asked to be read.")
    data = models.ForeignKey("TrackData", models.SET_NULL, null=True, related_name="+")
    assets = models.ManyToManyField(Asset, related_name="scenarios")

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("scenarios:detail", args=[self.pk])

    @property
    def status(self) -> str:
        """That of its latest import. Should that fail, `data` stays what it was."""
        return self.job.status

    def imported(self) -> "TrackData":
        if self.data is None:
            raise Conflict(f"“{self}” has no tracks yet: its status is {self.status}.")
        return self.data


class Original(models.Model):
    """A file as it was uploaded."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="originals")
    name = models.TextField()
    file = models.JSONField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class TrackData(models.Model):
    """A scenario's cleaned reports, as one import left them. Never changed: evaluations pin it."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="imports")
    number = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)
    format_version = models.PositiveSmallIntegerField()
    file = models.JSONField()
    set_aside_file = models.JSONField(null=True)
    options = models.JSONField()
    report = models.JSONField()

    dated = models.BooleanField(help_text="Whether times are Unix times, not seconds from a start.")
    geographic = models.BooleanField()
    gap_s = models.FloatField()
    first_time = models.FloatField()
    last_time = models.FloatField()
    report_count = models.BigIntegerField()
    track_count = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("scenario", "number", name="one_import_a_number")]

    def __str__(self) -> str:
        return f"{self.scenario}, import {self.number}"


class Target(models.Model):
    """One track of the stored reports, with the last that the files say of it."""

    data = models.ForeignKey(TrackData, models.CASCADE, related_name="targets", db_index=False)
    position = models.PositiveIntegerField(help_text="Its place among the stored tracks, from 0.")
    first_row = models.BigIntegerField()
    report_count = models.BigIntegerField()
    track = models.TextField()
    first_time = models.FloatField()
    last_time = models.FloatField()
    max_altitude_m = models.FloatField(null=True)
    max_speed_mps = models.FloatField(null=True)
    label = models.TextField(blank=True)
    type = models.TextField(blank=True)
    identity = models.TextField(blank=True)
    side = models.TextField(blank=True)
    truth = models.SmallIntegerField(null=True)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("data", "position", name="one_target_a_position")]

    def __str__(self) -> str:
        return self.track


class Annotation(models.Model):
    """What an analyst says of a target. It names the track, so it outlives a new import."""

    scenario = models.ForeignKey(Scenario, models.CASCADE, related_name="annotations")
    track = models.TextField()
    field = models.CharField(max_length=30)
    value = models.JSONField(null=True, help_text="Null makes it unknown.")
    start = models.FloatField(null=True, help_text="Null is the track's start.")
    author = models.CharField(max_length=200)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.field} of {self.track}"


class Mapping(models.Model):
    """Answers about one file's layout, kept for the next file like it."""

    name = models.CharField(max_length=NAME_LENGTH, unique=True)
    answers = models.JSONField()
    columns = models.JSONField(help_text="The header of the file that it was made for.")

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class LoadedDemo(models.Model):
    """Outlives the demo's scenario, so that a purged demo does not come back."""

    slug = models.CharField(max_length=50, primary_key=True)

    def __str__(self) -> str:
        return self.slug
