import hashlib
import json
from datetime import UTC
from typing import Any, NoReturn

from django.db import models

FIRST_LINK = "0" * 64


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise TypeError("The audit history can only be added to.")


class AppendOnly(models.QuerySet["Event"]):
    update = delete = _refuse


class Event(models.Model):
    """Names people and objects in plain text, with no foreign key, so that it outlives them."""

    id = models.BigIntegerField(primary_key=True, help_text="Its place in the chain, from 1.")
    time = models.DateTimeField(db_index=True)
    actor = models.CharField(max_length=200, db_index=True)
    action = models.CharField(max_length=100, db_index=True)
    object_type = models.CharField(max_length=100, blank=True)
    object_id = models.CharField(max_length=100, blank=True)
    object_name = models.TextField(blank=True)
    # JSON as text: PostgreSQL's jsonb rewrites numbers and key order, which would break the hash.
    before_json = models.TextField()
    after_json = models.TextField()
    reason = models.TextField(blank=True)
    hash = models.CharField(max_length=64)

    objects = AppendOnly.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["object_type", "object_id"])]

    def __str__(self) -> str:
        return f"event {self.id} ({self.action} by {self.who})"

    def save(self, **options: Any) -> None:
        options["force_insert"] = True
        super().save(**options)

    delete = _refuse

    @property
    def who(self) -> str:
        return self.actor or "somebody not signed in"

    @property
    def before(self) -> Any:
        return json.loads(self.before_json, parse_constant=str)

    @property
    def after(self) -> Any:
        return json.loads(self.after_json, parse_constant=str)


def digest(event: Any, previous: str) -> str:
    """Of an `Event`, or of a plain row with its fields."""
    content = [
        previous,
        event.id,
        event.time.astimezone(UTC).isoformat(timespec="microseconds"),
        event.actor,
        event.action,
        event.object_type,
        event.object_id,
        event.object_name,
        event.before_json,
        event.after_json,
        event.reason,
    ]
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
