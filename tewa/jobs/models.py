from django.db import models
from django.db.models.functions import Now

from tewa.accounts.models import User
from tewa.accounts.roles import Actor, System


class Status(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    NEEDS_INPUT = "needs_input"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


ACTIVE = (Status.QUEUED, Status.RUNNING)
UNFINISHED = (*ACTIVE, Status.NEEDS_INPUT)


class Job(models.Model):
    """A piece of background work, or one part of it. Only this app's code writes these rows."""

    kind = models.CharField(max_length=100, help_text="The name of its handler.")
    title = models.TextField()
    payload = models.JSONField(default=dict)
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    actor_name = models.CharField(max_length=200)

    status = models.CharField(max_length=12, choices=Status, default=Status.QUEUED, db_index=True)
    progress = models.FloatField(default=0, help_text="From 0 to 1.")
    stage = models.TextField(blank=True)
    result = models.JSONField(null=True)
    question = models.JSONField(null=True, help_text="What a job that needs input asks.")
    error = models.TextField(blank=True)

    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    then = models.CharField(max_length=100, blank=True, help_text="What follows its parts.")

    attempts = models.PositiveIntegerField(default=0)
    attempt = models.CharField(max_length=32, blank=True, help_text="The attempt that owns it.")
    worker = models.CharField(max_length=300, blank=True)
    # Times are the database's, so that the machines' clocks need not agree.
    heartbeat = models.DateTimeField(null=True)
    turn = models.DateTimeField(db_default=Now(), help_text="Since when it has been waiting.")
    created = models.DateTimeField(db_default=Now())
    finished = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def actor(self) -> Actor:
        return self.started_by or System(self.actor_name)

    @property
    def active(self) -> bool:
        return self.status in ACTIVE


class Worker(models.Model):
    """A worker process that has been heard from lately."""

    name = models.CharField(max_length=300, primary_key=True)
    heartbeat = models.DateTimeField()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name
